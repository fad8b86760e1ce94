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
  class_path: radzoo.modules.formalizer.FormalizerModule
  init_args:
    model:
      class_path: radzoo.nn.formalizer.Formalizer
      init_args:
        base: tiny-t5
        base_widths:
        - 16
        - 8
        - 32
        adapted_layers: 1
        rank: 4
        head_width: 8
        min_confidence: 0.8
    total_steps: 16
    learning_rate: 0.0015
    warmup_steps: 12
    anneal_steps: 160
    init_from: null
data:
  class_path: radzoo.datamodules.instructions.InstructionData
  init_args:
    batch_size: 4
    batches: 2
    per_family: 1
ckpt_path: null
