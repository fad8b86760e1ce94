# rad-guard-encoder-v1: the encoder for every kind of task and reward machine.
seed_everything: 0
trainer:
  default_root_dir: runs/guard-encoder
  check_val_every_n_epoch: 46
model:
  class_path: radzoo.modules.GuardPretraining
  init_args:
    encoder:
      class_path: radzoo.nn.GuardEncoder
    total_steps: 40_000
    anneal_steps: 40_000
data:
  class_path: radzoo.datamodules.TaskData
  init_args:
    pool_size: 288
    # One size of vocabulary is enough: names that a task does not mention play no part.
    sampler:
      class_path: radzoo.tasks.MixedSampler
      init_args:
        weights: [3, 2, 3, 1, 1, 1, 1, 0.5, 2, 1, 2, 2, 1, 1, 1, 0.5, 0.5, 0.4, 0.3]
        samplers:
          - class_path: radzoo.tasks.GuardSampler
            init_args:
              propositions: 10
              deadline_chance: 0.1
              strict_chance: 0.3
              mutation_chance: 0.2
          - class_path: radzoo.tasks.GuardSampler
            init_args:
              alphabet: 10
              max_stages: 6
              max_chains: 3
              deadline_chance: 0.12
              max_deadline: 8
          - class_path: radzoo.tasks.GuardSampler
            init_args:
              propositions: 10
              min_stages: 5
              max_stages: 10
              max_chains: 1
              strict_chance: 0.8
          - class_path: radzoo.tasks.RecurrenceSampler
            init_args: {propositions: 10, max_stages: 8, strict_chance: 0.6}
          - class_path: radzoo.tasks.RecurrenceSampler
            init_args: {alphabet: 10, max_stages: 8, deadline_chance: 0.05}
          - class_path: radzoo.tasks.PersistenceSampler
            init_args: {propositions: 10, response_chance: 0.2}
          - class_path: radzoo.tasks.PersistenceSampler
            init_args: {alphabet: 10, response_chance: 0.2}
          - class_path: radzoo.tasks.SafetySampler
            init_args: {propositions: 10, deadline_chance: 0.3}
          - class_path: radzoo.tasks.RewardMachineSampler
            init_args: {propositions: 10, max_stages: 9, max_chains: 1, mutation_chance: 0.3}
          - class_path: radzoo.tasks.RewardMachineSampler
            init_args: {alphabet: 10, max_stages: 5, mutation_chance: 0.3}
          - class_path: radzoo.tasks.FormulaSampler
            init_args: {propositions: 10}
          - class_path: radzoo.tasks.RADSampler
            init_args: {alphabet: 10}
          - class_path: radzoo.tasks.ReachSampler
            init_args: {alphabet: 10}
          - class_path: radzoo.tasks.ReachAvoidSampler
            init_args: {alphabet: 10}
          - class_path: radzoo.tasks.GuardSampler
            init_args:
              propositions: 10
              max_literals: 6
              or_chance: 0.6
              and_chance: 0.6
              not_chance: 0.5
              strict_chance: 0.7
          - class_path: radzoo.tasks.GuardSampler
            init_args:
              alphabet: 10
              max_stages: 2
              max_chains: 1
              deadline_chance: 0.6
              max_deadline: 30
              strict_chance: 1
          - class_path: radzoo.tasks.RADSampler
            init_args: {alphabet: 10, max_stages: 4, stutter: 0.4}
          - class_path: radzoo.tasks.GuardSampler
            init_args: {propositions: 10, min_stages: 4, max_stages: 5, max_chains: 5}
          - class_path: radzoo.tasks.ReachAvoidSampler
            init_args: {alphabet: 10, min_stages: 10, max_stages: 30}
