# zones-agent-v1: Zones with any colours, on sampled finite and endless tasks.
seed_everything: 0
trainer:
  default_root_dir: runs/zones-agent
  check_val_every_n_epoch: 200
model:
  class_path: radzoo.modules.PPO
  init_args:
    total_steps: 45_000_000
    anneal_steps: 45_000_000
    head:
      class_path: radzoo.zoo.loading.encoder
      init_args: {name: rad-guard-encoder-v1}
    policy: radzoo.nn.ZonesPolicy
    world: radzoo.envs.ZonesWorld
    # Its likeliest action can be to stand still between two ways round, which a sample resolves.
    greedy: false
    learning_rate: 0.0015
    n_envs: 512
    rollout_steps: 32
    action_repeat: 4
    episode_steps: 400
    epochs: 2
    minibatches: 16
    # At 0.995, saving 20 steps is worth a risk of a few percent.
    gamma: 0.998
    gae_lambda: 0.9
    entropy_coeff: 0.002
    shaping: 0.5
    visit_reward: 1.0
    stay_reward: 0.005
    failed_reward: -4.0
    ended_reward: -4.0
    evaluation_episodes: 300
data:
  class_path: radzoo.datamodules.TaskData
  init_args:
    pool_size: 512
    pool_iterations: 50
    exclude: [zones-finite, zones-recurrence, zones-persistence]
    sampler:
      class_path: radzoo.tasks.MixedSampler
      init_args:
        # An endless task's episode is several times as long as a finite one's.
        weights: [42, 48, 5, 5]
        samplers:
          - class_path: radzoo.tasks.GuardSampler
            init_args: {alphabet: &colours [red, green, purple, yellow], max_chains: 3}
          - class_path: radzoo.tasks.GuardSampler
            init_args: {alphabet: *colours, max_stages: 3, avoid_chance: 0.9, ban_chance: 0.4}
          - class_path: radzoo.tasks.RecurrenceSampler
            init_args: {alphabet: *colours, min_stages: 2, or_chance: 0.1}
          - class_path: radzoo.tasks.PersistenceSampler
            init_args: {alphabet: *colours, max_stages: 3, ban_chance: 0.7}
