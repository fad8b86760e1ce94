# A baseline for CERLLA: one DQN over the picture and the mission's frozen sentence embedding.
seed_everything: 0
trainer:
  default_root_dir: runs/babyai-mpnet
  # On a processor with no bfloat16 instructions, 32-true is faster.
  precision: bf16-mixed
  check_val_every_n_epoch: 50
model:
  class_path: radzoo.cerlla.q_learning.BaselineLearning
  init_args:
    model:
      class_path: radzoo.cerlla.mission_dqn.SentenceDQN
    total_steps: 320_000
    anneal_steps: 320_000
data:
  class_path: radzoo.cerlla.data.MissionData
