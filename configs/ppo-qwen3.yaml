# ppo-qwen3-v1: the paper's agent over text vectors, on one map. PPO's defaults are Table 2.
# A task set's own vectors are used. The default set has none, so Qwen3-Embedding-4B is run.
seed_everything: 0
trainer:
  default_root_dir: runs/ppo-qwen3
model:
  class_path: radzoo.modules.PPO
  init_args:
    total_steps: 1_000_000
    head:
      class_path: radzoo.nn.TextHead
      init_args:
        embedder: null  # the one that the training rows name
        dim: 32
        whiten: true
    world:
      class_path: radzoo.envs.TokenWorld
      init_args:
        map_seed: ${seed_everything}  # null draws a new map for each episode
data:
  class_path: radzoo.datamodules.TaskData
  init_args:
    train: reach-avoid-400/train
