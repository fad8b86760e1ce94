# token-agent-v1: TokenEnv with a new map each episode, on sampled tasks of up to 10 states.
seed_everything: 0
trainer:
  default_root_dir: runs/token-agent
model:
  class_path: radzoo.modules.PPO
  init_args:
    total_steps: 10_000_000
    anneal_steps: 10_000_000
    head:
      class_path: radzoo.nn.LookaheadHead
      init_args:
        encoder:
          class_path: radzoo.zoo.loading.encoder
          init_args:
            name: rad-encoder-v1
    policy:
      class_path: radzoo.nn.SymbolGridPolicy
    world:
      class_path: radzoo.envs.TokenWorld
    learning_rate: 0.0015
    n_envs: 256
    rollout_steps: 32
    epochs: 2
    minibatches: 8
    gamma: 0.95
    gae_lambda: 0.8
    entropy_coeff: 0.003
data:
  class_path: radzoo.datamodules.TaskData
  init_args:
    pool_size: 256
    sampler:
      class_path: radzoo.tasks.MixedSampler
      init_args:
        weights: [5, 2, 1, 2]
        samplers:
          - class_path: radzoo.tasks.RADSampler
          - class_path: radzoo.tasks.ReachAvoidSampler
          - class_path: radzoo.tasks.ReachSampler
          # Crowded stages, where the way round matters.
          - class_path: radzoo.tasks.RADSampler
            init_args: {max_stages: 3, stutter: 0.6}
