from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
import torch
from dial import ALPHABET, TASKS, Summary, dial, label

from radzoo import Task, TaskWrapper
from radzoo.adapters.tables import TaskTables
from radzoo.nn import RadEncoder

sb3 = pytest.importorskip("stable_baselines3", reason="needs the sb3 extra")

from radzoo.adapters.stable_baselines import TaskExtractor  # noqa: E402

TABLES = TaskTables(ALPHABET, max_states=5)


def learner(kind, encoder, fine_tune=False, shown=TABLES, **options):
    arguments = {"encoder": encoder, "tables": TABLES, "fine_tune": fine_tune}
    policy = {"features_extractor_class": TaskExtractor, "features_extractor_kwargs": arguments}
    env = TaskWrapper(dial(), label, TASKS, encoder=shown)
    return kind("MultiInputPolicy", env, policy_kwargs=policy, seed=0, batch_size=16, **options)


def same_weights(first, second):
    return all(map(torch.equal, first.parameters(), second.parameters()))


@pytest.mark.parametrize("fine_tune", [False, True])
def test_pretrained_weights_survive_and_move_only_if_fine_tuned(fine_tune, tmp_path):
    encoder = RadEncoder(3, width=16)
    model = learner(sb3.PPO, encoder, fine_tune, n_steps=32, n_epochs=1)
    extractor = model.policy.features_extractor
    assert same_weights(extractor.encoder, encoder)
    model.learn(32)
    assert same_weights(extractor.encoder, encoder) != fine_tune

    model.save(tmp_path / "model")
    loaded = sb3.PPO.load(tmp_path / "model").policy.features_extractor
    tasks = [*TASKS[0].remainders(), TASKS[0]]
    observations = {"observation": torch.ones(len(tasks), 3), "task": TABLES(tasks)}
    with torch.no_grad():
        for module in (extractor, loaded):
            torch.testing.assert_close(module(observations)[:, 3:], extractor.encoder(tasks))


def test_a_target_network_has_its_own_encoder():
    encoder = Summary()
    model = learner(sb3.DQN, encoder, fine_tune=True, learning_starts=8, buffer_size=100).learn(24)
    assert same_weights(model.q_net_target.features_extractor.encoder, encoder)
    assert not same_weights(model.q_net.features_extractor.encoder, encoder)


def test_the_extractor_follows_its_encoder():
    extractor = learner(sb3.PPO, Summary(), n_steps=32).policy.features_extractor
    observations = {"observation": torch.ones(3, 3), "task": TABLES(TASKS)}

    def new_layer():
        extractor.encoder.linear = torch.nn.Linear(5, 4)

    for change in (list, new_layer, lambda: setattr(extractor, "encoder", Summary())):
        change()
        torch.testing.assert_close(extractor(observations)[:, 3:], extractor.encoder(TASKS))


def test_a_model_saved_by_release_0_2_0_loads():
    model = sb3.PPO.load(Path(__file__).with_name("ppo-0.2.0.zip"))
    observations = {"observation": torch.ones(3, 3), "task": TABLES(TASKS)}
    values = model.policy.predict_values(observations).flatten().tolist()
    assert values == pytest.approx([0.13843, -0.30984, -0.70633], abs=1e-4)


@pytest.mark.parametrize(
    ("env_id", "settings"),
    [
        ("FrozenLake-v1", {}),
        ("Blackjack-v1", {}),
        ("minigrid:MiniGrid-Empty-5x5-v0", {"observation_key": "image"}),
        ("minigrid:MiniGrid-Empty-5x5-v0", {"observation_key": ["image", "direction"]}),
    ],
)
def test_stock_environments_train(env_id, settings):
    env = TaskWrapper(gym.make(env_id), lambda *_: None, TASKS, Summary(), **settings)
    if "image" in str(settings.get("observation_key")):
        assert env.reset()[0]["observation"].shape in ((7, 7, 3), (7 * 7 * 3 + 4,))
    model = sb3.PPO("MultiInputPolicy", env, n_steps=16, batch_size=16, n_epochs=1).learn(16)
    assert model.num_timesteps == 16


def test_mistakes_are_named():
    with pytest.raises(ValueError, match="encoder=tables"):
        learner(sb3.PPO, Summary(), shown=Summary())
    with pytest.raises(ValueError, match="max_states is 2"):
        TaskTables(ALPHABET, 2)(TASKS)
    with pytest.raises(ValueError, match="only finite tasks over an alphabet"):
        TaskWrapper(dial(), label, [*TASKS, Task.from_formula("G F a", ALPHABET)], TABLES)
    with pytest.raises(ValueError, match="normalisation"):
        TABLES.read(TABLES(TASKS)[0].numpy() / np.float32(3))
