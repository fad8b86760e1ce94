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
  class_path: radzoo.modules.Bisimulation
  init_args:
    encoder:
      class_path: radzoo.nn.SymbolEncoder
      init_args:
        dim: 8
        width: 8
        heads: 2
        attention_width: 2
        gain: 2.0
    total_steps: 32
    init_from: null
    learning_rate: 0.003
    anneal_steps: 160
    batch_size: 8
    updates: 2
    discount: 0.3
    value_scale: 0.6
    margin: 0.01
    value_weight: 0.5
    separation_weight: 0.05
    symbol_weight: 0.02
    rest_weight: 0.03
    compounds: 2
data:
  class_path: radzoo.datamodules.TaskData
  init_args:
    train: null
    val: null
    test: null
    vectors: null
    sampler:
      class_path: radzoo.tasks.ReachAvoidSampler
      init_args:
        alphabet: 3
        min_stages: 1
        max_stages: 2
        length_decay: 1.0
        stutter: 0.9
    pool_size: 8
    exclude: []
ckpt_path: null
