# rad-encoder-v1: the graph encoder, trained on the bisimulation game.
seed_everything: 0
trainer:
  default_root_dir: runs/encoder
model:
  class_path: radzoo.modules.Bisimulation
  init_args:
    encoder:
      class_path: radzoo.nn.RadEncoder
    total_steps: 600_000
    anneal_steps: 600_000
data:
  class_path: radzoo.datamodules.TaskData
  init_args:
    pool_size: 1024
    sampler:
      class_path: radzoo.tasks.MixedSampler
      init_args:
        weights: [8, 4, 2, 2, 1]
        samplers:
          - class_path: radzoo.tasks.RADSampler
          - class_path: radzoo.tasks.ReachAvoidSampler
            init_args: {length_decay: 1.3}
          - class_path: radzoo.tasks.ReachSampler
            init_args: {max_stages: 9, stutter: 0.85}
          # Stages with many goals and many fatal symbols, as formulas give.
          - class_path: radzoo.tasks.RADSampler
            init_args: {max_stages: 4, stutter: 0.7}
          - class_path: radzoo.tasks.RADSampler
            init_args: {max_stages: 4, stutter: 0.2}
