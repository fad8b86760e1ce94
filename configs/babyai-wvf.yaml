# babyai-wvf-v1: Q_max and Q_min of the BabyAI room, from pixels.
seed_everything: 0
trainer:
  default_root_dir: runs/babyai-wvf
  # On a processor with no bfloat16 instructions, 32-true is faster.
  precision: bf16-mixed
  check_val_every_n_epoch: 50
model:
  class_path: radzoo.cerlla.q_learning.WorldValueLearning
  init_args:
    model:
      class_path: radzoo.cerlla.world_values.WorldValues
    total_steps: 320_000
    anneal_steps: 320_000
data:
  class_path: radzoo.cerlla.data.MissionData
