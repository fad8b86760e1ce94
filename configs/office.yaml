# One agent for the four tasks of the Office, which are reward machines.
seed_everything: 0
trainer:
  default_root_dir: runs/office
model:
  class_path: radzoo.modules.novelty.NoveltyPPO
  init_args:
    total_steps: 600_000
    anneal_steps: 600_000
    head:
      class_path: radzoo.zoo.loading.encoder
      init_args:
        name: rad-guard-encoder-v1
    policy:
      class_path: radzoo.nn.GeneralPolicy
    world:
      class_path: radzoo.envs.OfficeWorld
      init_args:
        one_hot: true
    learning_rate: 0.002
    n_envs: 64
    rollout_steps: 32
    epochs: 3
    minibatches: 4
    gamma: 0.97
    gae_lambda: 0.9
    entropy_coeff: 0.03
    novelty: 0.1  # in training alone: scores are the machines' own rewards
    evaluation_episodes: 400
data:
  class_path: radzoo.datamodules.TaskData
  init_args:
    train: office
