# zones-nm-agent-v1: Zones in which purple removes green, on sampled tasks.
seed_everything: 0
trainer:
  default_root_dir: runs/zones-nm-agent
  check_val_every_n_epoch: 400
model:
  class_path: radzoo.modules.PPO
  init_args:
    total_steps: 20_000_000
    anneal_steps: 20_000_000
    head:
      class_path: radzoo.zoo.loading.encoder
      init_args: {name: rad-guard-encoder-v1}
    policy:
      class_path: radzoo.nn.ZonesPolicy
      init_args: {named: true}
    world: radzoo.envs.ZonesNMWorld
    greedy: false
    learning_rate: 0.0015
    n_envs: 512
    rollout_steps: 32
    action_repeat: 4
    episode_steps: 400
    # Otherwise the loss of green shows only in a reward that never comes, hundreds of steps later.
    end_lost: true
    epochs: 2
    minibatches: 16
    gamma: 0.996
    gae_lambda: 0.9
    entropy_coeff: 0.002
    shaping: 0.5
    visit_reward: 1.0
    stay_reward: 0.008
    # Most tasks here are long, and with harsher penalties the agent is slow to start moving.
    failed_reward: -1.0
    ended_reward: -0.5
    evaluation_episodes: 300
data:
  class_path: radzoo.datamodules.TaskData
  init_args:
    pool_size: 512
    pool_iterations: 50
    exclude: [zones-nm-finite]
    sampler:
      class_path: radzoo.tasks.MixedSampler
      init_args:
        # An endless task's episode is several times as long as a finite one's.
        weights: [25, 22, 1, 1, 55]
        samplers:
          - class_path: radzoo.tasks.GuardSampler
            init_args: {alphabet: &colours [red, green, purple, yellow], max_chains: 3}
          - class_path: radzoo.tasks.GuardSampler
            init_args: {alphabet: *colours, max_stages: 3, avoid_chance: 0.9, ban_chance: 0.4}
          - class_path: radzoo.tasks.RecurrenceSampler
            init_args: {alphabet: *colours, min_stages: 2, or_chance: 0.1}
          - class_path: radzoo.tasks.PersistenceSampler
            init_args: {alphabet: *colours, max_stages: 3, ban_chance: 0.7}
          # Several goals in any order, where the agent must choose one that keeps green alive.
          - class_path: radzoo.tasks.GuardSampler
            init_args:
              alphabet: *colours
              min_stages: 3
              max_chains: 4
              branch_chance: 0
              avoid_chance: 0.25
              or_chance: 0.1
              ban_chance: 0.05
