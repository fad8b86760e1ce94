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
  class_path: radzoo.modules.PPO
  init_args:
    head:
      class_path: radzoo.nn.TextHead
      init_args:
        dim: 4
        embedder: random-vectors
        whiten: true
        scale: 1.0
        live: false
        server: null
    world:
      class_path: radzoo.envs.TokenWorld
      init_args:
        map_seed: 0
        n_tokens: 3
        size: 4
        copies: 1
        max_steps: 100
    policy:
      class_path: radzoo.nn.ConvPolicy
      init_args:
        channels:
        - 4
        - 4
        width: 8
    total_steps: 128
    init_from: null
    learning_rate: 0.0003
    n_envs: 4
    rollout_steps: 16
    epochs: 2
    minibatches: 2
    gamma: 0.99
    gae_lambda: 0.95
    clip: 0.2
    entropy_coeff: 0.01
    value_coeff: 0.5
    max_grad_norm: 0.5
    failed_reward: -1.0
    anneal_steps: 640
    greedy: false
    evaluation_episodes: 8
data:
  class_path: radzoo.datamodules.TaskData
  init_args:
    train: train.jsonl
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
    pool_size: 128
    exclude: []
ckpt_path: null
