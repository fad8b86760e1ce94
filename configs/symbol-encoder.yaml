# rad-symbol-encoder-v1: the encoder for any alphabet, trained on the bisimulation game.
seed_everything: 0
trainer:
  default_root_dir: runs/symbol-encoder
  check_val_every_n_epoch: 300
model:
  class_path: radzoo.modules.Bisimulation
  init_args:
    encoder:
      class_path: radzoo.nn.SymbolEncoder
    total_steps: 120_000
    anneal_steps: 120_000
    learning_rate: 0.005
    batch_size: 24
    updates: 2
    compounds: 4
    discount: 0.4
    rest_weight: 0.01
    margin: 0.015
data:
  class_path: radzoo.datamodules.TaskData
  init_args:
    pool_size: 48
    sampler:
      - class_path: radzoo.tasks.RADSampler
        init_args: {alphabet: 12}
      - class_path: radzoo.tasks.ReachAvoidSampler
        init_args: {alphabet: 3, length_decay: 1.5, stutter: 0.6}
      - class_path: radzoo.tasks.MixedSampler
        init_args:
          samplers:
            - class_path: radzoo.tasks.PartiallyOrderedSampler
              init_args: {max_chains: 2, max_stages: 3}
            - class_path: radzoo.tasks.AvoidanceSampler
              init_args: {max_stages: 2}
            - class_path: radzoo.tasks.RedemptionSampler
              init_args: {max_chains: 1}
      - class_path: radzoo.tasks.ReachAvoidSampler
        init_args: {alphabet: 16, length_decay: 1.5}
      - class_path: radzoo.tasks.RADSampler
        init_args: {alphabet: 5, stutter: 0.6}
