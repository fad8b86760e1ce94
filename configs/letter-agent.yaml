# letter-agent-v1: LetterWorld with a new map each episode, on sampled tasks.
seed_everything: 0
trainer:
  default_root_dir: runs/letter-agent
model:
  class_path: radzoo.modules.PPO
  init_args:
    total_steps: 7_500_000
    anneal_steps: 7_500_000
    head:
      class_path: radzoo.zoo.loading.encoder
      init_args:
        name: rad-symbol-encoder-v1
    policy:
      class_path: radzoo.nn.SymbolGridPolicy
    world:
      class_path: radzoo.envs.LetterWorld
    learning_rate: 0.0015
    n_envs: 256
    rollout_steps: 32
    epochs: 3
    minibatches: 8
    gamma: 0.94
    gae_lambda: 0.8
    entropy_coeff: 0.003
data:
  class_path: radzoo.datamodules.TaskData
  init_args:
    pool_size: 64
    # DeepLTL's five benchmark formulas. Training meets none of them, not even as a remainder.
    exclude:
      - "formula:F (a & (!b U c)) & F d"
      - "formula:(F d) & (!f U (d & F b))"
      - "formula:(F ((a | c | j) & F b)) & (F (c & F d)) & F k"
      - "formula:!a U (b & (!c U (d & (!e U f))))"
      - "formula:((a | b | c | d) => F (e & (F (f & F g)))) U (h & F i)"
    sampler:
      class_path: radzoo.tasks.MixedSampler
      init_args:
        weights: [3, 3, 1, 1, 2, 1]
        samplers:
          - class_path: radzoo.tasks.PartiallyOrderedSampler
            init_args: {max_chains: 3, max_stages: 3}
          - class_path: radzoo.tasks.AvoidanceSampler
          - class_path: radzoo.tasks.RedemptionSampler
            init_args: {max_stages: 2}
          - class_path: radzoo.tasks.ParitySampler
            init_args: {max_stages: 2}
          - class_path: radzoo.tasks.RADSampler
            init_args: {alphabet: &letters [a, b, c, d, e, f, g, h, i, j, k, l], max_stages: 5}
          - class_path: radzoo.tasks.RADSampler
            init_args: {alphabet: *letters, max_stages: 4, stutter: 0.6}
