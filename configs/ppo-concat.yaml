# ppo-concat-v1: the paper's agent over RAD and text vectors together, on one map.
# A task set's own vectors are used. The default set has none, so Qwen3-Embedding-4B is run.
seed_everything: 0
trainer:
  default_root_dir: runs/ppo-concat
model:
  class_path: radzoo.modules.PPO
  init_args:
    total_steps: 1_000_000
    head:
      class_path: radzoo.nn.ConcatHead
      init_args:
        parts:
          - class_path: radzoo.zoo.loading.encoder
            init_args:
              name: rad-encoder-v1
          - class_path: radzoo.nn.TextHead
            init_args:
              embedder: null  # the one that the training rows name
              dim: 32
              whiten: true
              scale: 0.18  # makes them about length 1, as the raw vectors are
    world:
      class_path: radzoo.envs.TokenWorld
      init_args:
        map_seed: ${seed_everything}  # null draws a new map for each episode
data:
  class_path: radzoo.datamodules.TaskData
  init_args:
    train: reach-avoid-400/train
