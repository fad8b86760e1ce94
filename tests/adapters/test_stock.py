"""Environments and labellers as they come."""

import gymnasium as gym
import numpy as np
import pytest
from dial import ALPHABET, NOTHING, TASKS, A, B, Changes, Dial, Summary, dial, label
from gymnasium.vector import SyncVectorEnv
from gymnasium.wrappers.vector import NormalizeObservation, TransformObservation

from radzoo import Task, TaskWrapper
from radzoo.tasks import AllOf, AnyOf

DOOR_KEY = "minigrid:MiniGrid-DoorKey-5x5-v0"
TWICE = Task.from_formula("F (a & X F a)", ALPHABET)


def nothing(observation, info):
    return None


@pytest.mark.parametrize("count", [None, 2])
@pytest.mark.parametrize(
    ("env_id", "settings", "shape"),
    [
        (max(name for name in gym.registry if name.startswith("Taxi-")), {}, ()),
        ("Blackjack-v1", {}, (32 + 11 + 2,)),
        (DOOR_KEY, {"observation_key": "image"}, (7, 7, 3)),
        (DOOR_KEY, {"observation_key": ["direction", "image"]}, (4 + 147,)),
    ],
)
def test_observations_lie_in_a_space_that_is_not_nested(env_id, settings, shape, count):
    base = gym.make_vec(env_id, count, "sync") if count else gym.make(env_id)
    env = TaskWrapper(base, nothing, TASKS, Summary(), **settings)
    assert env.observation_space["observation"].shape == ((count, *shape) if count else shape)
    assert env.reset(seed=0)[0] in env.observation_space
    assert env.step(env.action_space.sample())[0] in env.observation_space


def test_nested_observations_stay_if_asked_or_if_they_hold_text():
    cards = TaskWrapper(gym.make("Blackjack-v1"), nothing, TASKS, Summary(), flatten=False)
    assert len(cards.reset()[0]["observation"]) == 3
    room = TaskWrapper(gym.make(DOOR_KEY), nothing, TASKS, Summary())
    assert "key" in room.reset()[0]["observation"]["mission"]
    with pytest.raises(ValueError, match=r"observation_key.*'direction', 'image'"):
        TaskWrapper(gym.make(DOOR_KEY), nothing, TASKS, Summary(), observation_key="pixels")


def test_normalised_vector_observations_survive_the_end_of_a_task():
    labels = iter([None, None, "b", None, None, None, None])
    normalised = NormalizeObservation(SyncVectorEnv([Dial] * 2))
    doubled = TransformObservation(normalised, lambda observations: 2 * observations)
    env = TaskWrapper(doubled, lambda *_: next(labels), [TASKS[1]], Summary())
    env.reset(seed=0)
    for _ in range(3):
        observations = env.step(np.array([A, A]))[0]["observation"]
    statistics = normalised.obs_rms
    raw = observations / 2 * np.sqrt(statistics.var + 1e-8) + statistics.mean
    assert raw[:, 1] == pytest.approx([0, 3], abs=1e-4)  # the time in each episode
    assert statistics.count == pytest.approx(8, abs=0.01)


def test_a_labeller_may_take_the_environment():
    def late(observation, info, env):
        return "b" if env.unwrapped.time == 2 else None

    env = TaskWrapper(dial(), late, [TASKS[1]], Summary())
    env.reset()
    assert [env.step(A)[1] for _ in range(2)] == [0, 1]
    envs = TaskWrapper(SyncVectorEnv([dial] * 2), late, [TASKS[1]], Summary())
    envs.reset()
    envs.step(np.array([A, A]))
    envs.reset(options={"reset_mask": np.array([True, False])})
    assert envs.step(np.array([A, A]))[1].tolist() == [0, 1]
    with pytest.raises(ValueError, match="around each one"):
        TaskWrapper(SyncVectorEnv([dial], autoreset_mode="SameStep"), late, TASKS, Summary())


def test_an_optional_third_argument_keeps_its_default():
    env = TaskWrapper(dial(), lambda observation, info, env="b": env, [TASKS[1]], Summary())
    env.reset()
    assert env.step(A)[1] == 1


def test_a_labeller_with_a_memory_is_reset():
    env = TaskWrapper(dial(), Changes(), [Task.from_formula("F a", ALPHABET)], Summary())
    for _ in range(2):
        env.reset()
        assert env.step(A)[1] == 1


def test_a_labellers_reset_may_take_the_first_observation():
    class Rise:
        def reset(self, observation, info):
            self.fresh = info["fresh"]

        def __call__(self, observation, info):
            return "b" if self.fresh else None

    env = TaskWrapper(dial(), Rise(), [TASKS[1]], Summary())
    env.reset()
    assert env.step(A)[1] == 1


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_sub_environments_share_no_memory(mode):
    envs = TaskWrapper(SyncVectorEnv([Dial] * 2, autoreset_mode=mode), Changes(), TWICE, Summary())
    envs.reset()
    rewards = [envs.step(np.array(row))[1].tolist() for row in [[A, A], [B, A], [A, A]]]
    assert rewards == [[0, 0], [0, 0], [1, 0]]


def test_the_first_state_counts_if_asked():
    def start(observation, info):
        return "a" if observation[1] == 0 else label(observation, info)

    reach = Task.from_formula("F a", ALPHABET)
    env = TaskWrapper(Dial(), start, [TWICE], Summary(), label_reset=True)
    assert env.reset()[1]["task"] == reach
    assert env.step(A)[1:3] == (1, True)
    assert env.reset(options={"task": reach})[1]["success"]
    assert env.step(NOTHING)[1:3] == (1, True)
    assert TaskWrapper(Dial(), start, [TWICE], Summary()).reset()[1]["task"] == TWICE


@pytest.mark.parametrize("kind", ["alphabet", "propositions"])
def test_declared_names_that_no_task_uses_are_ignored(kind):
    tasks = [Task.from_formula("!lava U key"), Task.from_formula("F door")]
    labels = iter(["wall", {"key", "wall"} if kind == "propositions" else "key", "wlal"])
    names = {kind: ["wall", "key", "lava", "door"]}
    env = TaskWrapper(Dial(), lambda *_: next(labels), tasks, Summary(), **names)
    env.reset(options={"task": tasks[0]})
    assert [env.step(A)[1] for _ in range(2)] == [0, 1]
    env.reset()
    with pytest.raises(ValueError, match="unknown symbol 'wlal'"):
        env.step(A)


@pytest.mark.parametrize("kind, rewards", [(AllOf, [0, 0, 1]), (AnyOf, [0, 1])])
def test_a_compound_over_an_alphabet_takes_declared_propositions(kind, rewards):
    names = ["wall", "key", "door"]
    task = kind(Task.from_formula(f"F {name}", names) for name in ("door", "key"))
    assert task.mentioned == ("key", "door")
    labels = iter([{"wall"}, {"key", "wall"}, {"door", "wall"}])
    env = TaskWrapper(Dial(), lambda *_: next(labels), [task], Summary(), propositions=names)
    env.reset()
    assert [env.step(A)[1] for _ in rewards] == rewards
