# cerlla-v1: the local parser, learned from evidence trials over babyai-wvf-v1's shuffled skills.
seed_everything: 0
trainer:
  default_root_dir: runs/cerlla
  check_val_every_n_epoch: 18
model:
  class_path: radzoo.cerlla.parser_learning.ParserLearning
  init_args:
    init_from: babyai-wvf-v1
    total_steps: 100_000
data:
  class_path: radzoo.cerlla.data.MissionData
