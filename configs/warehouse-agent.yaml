# warehouse-agent-v1: Warehouse, on sampled finite and endless tasks.
seed_everything: 0
trainer:
  default_root_dir: runs/warehouse-agent
  check_val_every_n_epoch: 250
model:
  class_path: radzoo.modules.PPO
  init_args:
    total_steps: 55_000_000
    anneal_steps: 55_000_000
    head:
      class_path: radzoo.zoo.loading.encoder
      init_args: {name: rad-guard-encoder-v1}
    policy: radzoo.nn.WarehousePolicy
    world: radzoo.envs.WarehouseWorld
    learning_rate: 0.001
    n_envs: 512
    rollout_steps: 24
    action_repeat: 4
    epochs: 2
    minibatches: 12
    gamma: 0.995
    gae_lambda: 0.9
    entropy_coeff: 0.003
    visit_reward: 0.6
    stay_reward: 0.008
    failed_reward: -0.05  # a harsher one, or one for the wall, teaches the robot to stand still
    evaluation_episodes: 300
data:
  class_path: radzoo.datamodules.TaskData
  init_args:
    pool_size: 512
    pool_iterations: 60
    exclude: [warehouse-finite, warehouse-recurrence, warehouse-persistence]
    sampler:
      class_path: radzoo.tasks.MixedSampler
      init_args:
        weights: [25, 42, 9, 2, 22]
        samplers:
          - class_path: radzoo.tasks.GuardSampler
            init_args: &world
              propositions: [region_a, region_b, door, vase, crate]
              label_sets: [
                [], [vase], [crate], [vase, crate],
                [region_a], [region_a, vase], [region_a, crate], [region_a, vase, crate],
                [region_b], [region_b, vase], [region_b, crate], [region_b, vase, crate],
                [door], [door, vase], [door, crate], [door, vase, crate],
              ]
              or_chance: 0.1
              release_chance: 0.25
          # Deliveries: carry something to a place, and let go of it there.
          - class_path: radzoo.tasks.GuardSampler
            init_args:
              <<: *world
              min_stages: 2
              and_chance: 0.75
              not_chance: 0.1
              hold_chance: 0.7
              avoid_chance: 0.3
              ban_chance: 0.1
              response_chance: 0.2
          - class_path: radzoo.tasks.RecurrenceSampler
            init_args: {<<: *world, min_stages: 2, hold_chance: 0.15, release_chance: 0.45}
          - class_path: radzoo.tasks.PersistenceSampler
            init_args: {<<: *world, max_stages: 3, hold_chance: 0.3, patrol_chance: 0}
          # Short tasks, from which the first skills are learned.
          - class_path: radzoo.tasks.GuardSampler
            init_args: {<<: *world, max_stages: 2, and_chance: 0.4, avoid_chance: 0.5}
