# lightning.pytorch==2.6.6
seed_everything: 0
trainer:
  accelerator: cpu
  strategy: auto
  devices: 1
  num_nodes: 1
  precision: null
  logger: null
  callbacks: null
  fast_dev_run: false
  max_epochs: -1
  min_epochs: null
  max_steps: -1
  min_steps: null
  max_time: null
  limit_train_batches: null
  limit_val_batches: null
  limit_test_batches: null
  limit_predict_batches: null
  overfit_batches: 0.0
  val_check_interval: null
  check_val_every_n_epoch: 100
  num_sanity_val_steps: 0
  log_every_n_steps: 1
  enable_checkpointing: null
  enable_progress_bar: null
  enable_model_summary: false
  accumulate_grad_batches: 1
  gradient_clip_val: null
  gradient_clip_algorithm: null
  deterministic: null
  benchmark: null
  inference_mode: true
  use_distributed_sampler: true
  profiler: null
  detect_anomaly: false
  barebones: false
  plugins: null
  sync_batchnorm: false
  reload_dataloaders_every_n_epochs: 0
  default_root_dir: runs
  enable_autolog_hparams: true
  model_registry: null
model:
  class_path: radzoo.modules.q_learning.BaselineLearning
  init_args:
    model:
      class_path: radzoo.nn.babyai.mission_dqn.GruDQN
      init_args:
        width: 4
        depth: 1
        hidden: 4
    total_steps: 32
    n_envs: 8
    updates: 2
    batch_size: 8
    capacity: 100
    learning_rate: 0.005
    anneal_steps: 160
    epsilon: 0.3
    explore_steps: 30000
    evaluation_episodes: 4
    init_from: null
data:
  class_path: radzoo.datamodules.missions.MissionData
  init_args:
    split: 1
ckpt_path: null
