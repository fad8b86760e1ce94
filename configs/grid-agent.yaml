# grid-agent-v1: any grid, from small walled maps and sampled finite and endless tasks.
seed_everything: 0
trainer:
  default_root_dir: runs/grid-agent
  check_val_every_n_epoch: 150
model:
  class_path: radzoo.modules.PPO
  init_args:
    total_steps: 900_000
    anneal_steps: 900_000
    head:
      class_path: radzoo.zoo.loading.encoder
      init_args: {name: rad-guard-encoder-v1}
    policy: radzoo.nn.PlanningPolicy
    world:
      class_path: radzoo.envs.WalledGridWorld
      init_args: {height: 10, wall_share: 0.25, border_chance: 0.5, max_steps: 100}
    greedy: false
    learning_rate: 0.004
    n_envs: 128
    rollout_steps: 32
    epochs: 2
    minibatches: 8
    gamma: 0.95
    gae_lambda: 0.8
    entropy_coeff: 0.0
    shaping: 0.3
    visit_reward: 1.0
    stay_reward: 0.1
    evaluation_episodes: 300
data:
  class_path: radzoo.datamodules.TaskData
  init_args:
    pool_size: 384
    pool_iterations: 40
    exclude: [letter-finite, letter-recurrence, letter-recurrence-deepltl]
    sampler:
      class_path: radzoo.tasks.MixedSampler
      init_args:
        weights: [28, 22, 36, 6, 6, 1, 1]
        samplers:
          - class_path: radzoo.tasks.GuardSampler
            init_args: {alphabet: &letters [a, b, c, d, e, f, g, h, i, j, k, l], max_chains: 3}
          - class_path: radzoo.tasks.GuardSampler
            init_args: {alphabet: *letters, max_stages: 3, avoid_chance: 0.9, ban_chance: 0.4}
          - class_path: radzoo.tasks.GuardSampler
            init_args:
              alphabet: *letters
              min_stages: 2
              max_stages: 3
              max_chains: 1
              deadline_chance: 0.6
              max_deadline: 4
          - class_path: radzoo.tasks.RADSampler
            init_args: {alphabet: *letters}
          - class_path: radzoo.tasks.RecurrenceSampler
            init_args: {alphabet: *letters, min_stages: 2, or_chance: 0.1}
          - class_path: radzoo.tasks.PersistenceSampler
            init_args: {alphabet: *letters, max_stages: 2}
          - class_path: radzoo.tasks.SafetySampler
            init_args: {alphabet: *letters}
