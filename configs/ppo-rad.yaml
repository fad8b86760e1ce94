# ppo-rad-v1: the paper's agent over a frozen RAD encoder, on one map. PPO's defaults are Table 2.
# It trains on sampled tasks unless --data.train names a task set.
seed_everything: 0
trainer:
  default_root_dir: runs/ppo-rad
model:
  class_path: radzoo.modules.PPO
  init_args:
    total_steps: 1_000_000
    head:
      class_path: radzoo.zoo.loading.encoder
      init_args:
        name: rad-encoder-v1
        frozen: true  # false fine-tunes it
        pretrained: true  # false keeps only its architecture
    world:
      class_path: radzoo.envs.TokenWorld
      init_args:
        map_seed: ${seed_everything}  # null draws a new map for each episode
data:
  class_path: radzoo.datamodules.TaskData
  init_args:
    sampler:
      class_path: radzoo.tasks.RADSampler
      init_args:
        length_decay: 0.5
