# flatworld-agent-v1: FlatWorld, on sampled finite and endless tasks.
seed_everything: 0
trainer:
  default_root_dir: runs/flatworld-agent
  check_val_every_n_epoch: 180
model:
  class_path: radzoo.modules.PPO
  init_args:
    total_steps: 4_000_000
    anneal_steps: 4_000_000
    head:
      class_path: radzoo.zoo.loading.encoder
      init_args: {name: rad-guard-encoder-v1}
    policy: radzoo.nn.FlatWorldPolicy
    world: radzoo.envs.FlatWorld
    greedy: false
    learning_rate: 0.002
    n_envs: 512
    rollout_steps: 32
    epochs: 2
    minibatches: 16
    gamma: 0.98
    gae_lambda: 0.9
    entropy_coeff: 0.003
    shaping: 0.3
    visit_reward: 1.0
    stay_reward: 0.03
    evaluation_episodes: 300
data:
  class_path: radzoo.datamodules.TaskData
  init_args:
    pool_size: 512
    pool_iterations: 25
    exclude: [flatworld-finite, flatworld-recurrence]
    sampler:
      class_path: radzoo.tasks.MixedSampler
      init_args:
        weights: [60, 36, 3, 1]
        samplers:
          - class_path: radzoo.tasks.GuardSampler
            init_args: &world
              propositions: [red, magenta, yellow, orange, blue, green, aqua]
              label_sets: [
                [], [red], [magenta], [yellow], [orange], [blue], [green], [aqua], [red, magenta],
                [blue, green], [blue, aqua], [green, aqua], [blue, green, aqua],
              ]
              or_chance: 0.15
              and_chance: 0.45
              not_chance: 0.1
              hold_chance: 0.02
              max_chains: 3
          - class_path: radzoo.tasks.GuardSampler
            init_args: {<<: *world, max_stages: 3, avoid_chance: 0.8, response_chance: 0.25}
          - class_path: radzoo.tasks.RecurrenceSampler
            init_args: {<<: *world, min_stages: 2, ban_chance: 0.4}
          - class_path: radzoo.tasks.PersistenceSampler
            init_args: {<<: *world, max_stages: 2}
