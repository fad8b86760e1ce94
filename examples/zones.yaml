trainer:
  default_root_dir: runs/zones
model:
  class_path: radzoo.modules.PPO
  init_args:
    total_steps: 1_200_000
    anneal_steps: 1_200_000
    head:
      class_path: radzoo.zoo.loading.encoder
      init_args:
        name: rad-symbol-encoder-v1
    policy:
      class_path: radzoo.nn.GeneralPolicy
    world:
      class_path: radzoo.envs.GymWorld
      init_args:
        env_id: Zones-v0
        labeller: zones.colour_underneath
        alphabet: &colours [red, green, blue, yellow, purple]
    learning_rate: 0.001
    n_envs: 64
    rollout_steps: 64
    epochs: 4
    gamma: 0.93
    gae_lambda: 0.8
    entropy_coeff: 0.001
    failed_reward: -0.1
data:
  class_path: radzoo.datamodules.TaskData
  init_args:
    sampler:
      class_path: radzoo.tasks.ReachAvoidSampler
      init_args: {alphabet: *colours, max_stages: 2}
