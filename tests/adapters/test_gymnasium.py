import copy
import pickle

import gymnasium as gym
import numpy as np
import pytest
from dial import ALPHABET, NOTHING, QUIT, TASKS, A, B, C, Dial, Summary, dial, label
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AsyncVectorEnv, AutoresetMode, SyncVectorEnv

from radzoo import Task, TaskSet, TaskWrapper
from radzoo.nn import RadEncoder, caches
from radzoo.tasks import RADSampler, tracker
from radzoo.tasks.compound import AllOf
from radzoo.tasks.letter_samplers import ParitySampler


def wrapped(tasks=TASKS, encoder=None, labeller=label, **options):
    return TaskWrapper(dial(), labeller, tasks, encoder=encoder or Summary(), **options)


def play(env, actions, task=TASKS[0]):
    env.reset(options={"task": task})
    return [env.step(action)[1:4] for action in actions]


@pytest.mark.filterwarnings("ignore:.*(unwrapped|infinity)")
def test_passes_the_checker():
    env = gym.make("CartPole-v1")
    env = TaskWrapper(env, lambda o, _: "1" if o[0] > 0 else None, RADSampler(), RadEncoder())
    check_env(env, skip_render_check=True)
    assert env.observation_space["task"].shape == (32,)


def test_rewards_and_endings():
    env, going = wrapped(), (0, False, False)
    assert play(env, [A, B, C]) == [going, going, (1, True, False)]
    assert play(env, [NOTHING, B]) == [going, (-1, True, False)]
    assert play(env, [QUIT]) == [(0, True, False)]
    assert play(env, [NOTHING] * 4)[-1] == (0, False, True)
    assert play(env, [A, A, A, C])[-1] == (1, True, True)
    assert play(env, [NOTHING], Task.from_formula("a U b", ALPHABET)) == [(-1, True, False)]
    env = wrapped(failed_reward=-3, env_reward_weight=2)
    assert [step[0] for step in play(env, [C, B])] == [0.5, -2.5]


def test_observes_the_task_that_remains():
    encoder = RadEncoder(3)
    env = wrapped(encoder=encoder)
    options = {"task": TASKS[0]}
    env.reset(options=options)[0]["task"][:] = 0  # the caller's own copy
    for action, task in [(NOTHING, TASKS[0]), (A, TASKS[0].advance("a"))]:
        observation, *_, info = env.step(action)
        assert info["task"] == task and observation["observation"][0] == action
        assert observation["task"] == pytest.approx(encoder(task).detach().numpy())
    assert options == {"task": TASKS[0]}


@pytest.mark.parametrize(
    "tasks",
    [
        [*TASKS, *TASKS[0].remainders()],
        TaskSet.of([*TASKS, TASKS[1].advance("b")]),
        [task.to_dfa() for task in TASKS],
        [AllOf(TASKS[:2]), AllOf(TASKS[1:])],
        RADSampler(ALPHABET),
        ParitySampler(ALPHABET, max_chains=1, max_stages=1).compound,
    ],
)
def test_tasks_are_seeded_and_never_trivial(tasks):
    env = wrapped(tasks)

    def drawn(seed):
        return [env.reset(seed=seed)[1]["task"], *(env.reset()[1]["task"] for _ in range(20))]

    assert drawn(0) == drawn(0) != drawn(1)
    assert not any(task.trivial for task in drawn(2))


def test_compounds_progress():
    assert play(wrapped(), [A, B, C], AllOf(TASKS[:2]))[-1] == (1, True, False)


@pytest.mark.parametrize("symbol", ["z", 3, -1, True, 1.0, [0, 1], {"a", "z"}, ""])
def test_an_unknown_symbol_is_an_error(symbol):
    labels = iter([np.int64(1), symbol])
    env = wrapped(labeller=lambda *_: next(labels))
    assert play(env, [A], TASKS[2]) == [(0, False, False)]
    with pytest.raises(ValueError, match="the labeller returned an unknown symbol"):
        env.step(A)


def test_bad_tasks_are_refused():
    done, other = TASKS[1].advance("b"), RADSampler()(0)
    for tasks, message in [([], "no tasks"), ([done], "achieved"), ([*TASKS, other], "alphabet")]:
        with pytest.raises(ValueError, match=message):
            wrapped(tasks)
    for task, message in [(done, "achieved"), (other, "alphabet")]:
        with pytest.raises(ValueError, match=message):
            wrapped().reset(options={"task": task})
    with pytest.raises(ValueError, match="alphabet"):
        wrapped(encoder=RadEncoder())


def test_caches_are_bounded(monkeypatch):
    monkeypatch.setattr(caches, "MAX_CACHE_BYTES", 5_000)
    monkeypatch.setattr(tracker, "MAX_BYTES", 50_000)
    env = wrapped(RADSampler(ALPHABET))
    for seed in range(100):
        task = env.reset(seed=seed)[1]["task"]
        assert env.step(A)[4]["task"] == task.advance("a")
    assert len(env._progression._tracker) < 100
    assert len(env._progression.vectors._vectors) < 15


def test_episodes_under_way_outlast_a_full_tracker(monkeypatch):
    monkeypatch.setattr(tracker, "MAX_BYTES", 0)
    env = TaskWrapper(SyncVectorEnv([Dial] * 2), label, RADSampler(ALPHABET), Summary())
    env.reset(options={"task": TASKS[0]})
    env.step(np.array([A, B]))
    env.step(np.array([B, NOTHING]))
    assert env.step(np.array([C, NOTHING]))[4]["success"].tolist() == [True, False]


def test_seeded_copies_go_on_alike():
    env = wrapped()
    env.reset(seed=0)
    copies = [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    expected = env.step(A), env.reset()
    assert all(data_equivalence((c.step(A), c.reset()), expected) for c in copies)


@pytest.mark.parametrize("used", [False, True])
@pytest.mark.parametrize("make", [dial, lambda: SyncVectorEnv([dial] * 2)])
def test_unseeded_copies_draw_independently(make, used):
    env = TaskWrapper(make(), label, RADSampler(ALPHABET), Summary())
    if used:
        env.reset()
    copies = [copy.deepcopy(env) for _ in range(2)]
    first, second = ([np.ravel(c.reset()[1]["task"])[0] for _ in range(8)] for c in copies)
    assert first != second


def test_an_integer_that_names_one_symbol_and_indexes_another_is_refused():
    task = Task.from_formula("!2 U 1", [1, 2, 3])
    env = wrapped([task], labeller=lambda *_: 1)
    with pytest.raises(ValueError, match="the labeller returned an ambiguous symbol 1"):
        play(env, [A], task)


def present(infos):
    """A vector environment's info, without the entries that its masks rule out."""
    return {
        key: present(value) if isinstance(value, dict) else list(value[infos[f"_{key}"]])
        for key, value in infos.items()
        if not key.startswith("_")
    }


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("kind", [SyncVectorEnv, AsyncVectorEnv])
def test_a_wrapped_vector_is_a_vector_of_wrapped_environments(kind, mode):
    def labeller(observation, info):
        assert info["clock"]["time"] == observation[1] and "fresh" not in info
        return label(observation, info)

    def same(first, second):
        assert first[0] in ours.observation_space
        assert data_equivalence(first[:-1], second[:-1])
        mine, theirs = present(first[-1]), present(second[-1])
        for key in ("task", "success", "violation", "visits"):  # ours has them in every row
            assert list(first[-1][key][second[-1][f"_{key}"]]) == theirs.pop(key)
            del mine[key]
        assert data_equivalence(mine, theirs)

    encoder, rng = Summary(), np.random.default_rng(0)
    extra = {"context": "fork"} if kind is AsyncVectorEnv else {}
    ours = TaskWrapper(kind([dial] * 3, autoreset_mode=mode, **extra), labeller, TASKS, encoder)
    reference = SyncVectorEnv([lambda: wrapped(encoder=encoder)] * 3, autoreset_mode=mode)
    assert ours.single_observation_space == reference.single_observation_space
    same(ours.reset(seed=5), reference.reset(seed=5))
    endings = set()
    for _ in range(150):
        actions = rng.choice(5, 3, p=[0.2, 0.2, 0.2, 0.35, 0.05])
        same(step := ours.step(actions), reference.step(actions))
        endings |= set(zip(*step[1:4], strict=True))
        mask = rng.random(3) < 0.05
        if mode == AutoresetMode.DISABLED:
            mask |= step[2] | step[3]
        if mask.any():
            same(*(env.reset(options={"reset_mask": mask}) for env in (ours, reference)))
    ours.close()
    assert {(1, True, False), (-1, True, False), (0, True, False), (0, False, True)} <= endings


def test_a_partial_reset_sets_only_its_own_tasks():
    env = TaskWrapper(SyncVectorEnv([Dial] * 2, autoreset_mode="Disabled"), label, TASKS, Summary())
    env.reset(options={"task": TASKS[:2]})
    assert env.step(np.array([A, B]))[2].tolist() == [False, True]
    with pytest.raises(gym.error.ResetNeeded):
        env.step(np.array([A, B]))
    observations, infos = env.reset(options={"reset_mask": np.array([0, 1]) > 0, "task": TASKS[2]})
    assert list(infos["task"]) == [TASKS[0].advance("a"), TASKS[2]]
    assert observations["observation"][:, 1].tolist() == [1, 0]


def test_a_vector_environment_that_cannot_reset_in_part_is_refused():
    labels = iter(["b", None, None])
    base = gym.make_vec("CartPole-v1", 2, vectorization_mode="vector_entry_point")
    env = TaskWrapper(base, lambda *_: next(labels), [TASKS[1]], Summary())
    env.reset(seed=0)
    env.step(np.zeros(2, int))
    with pytest.raises(ValueError, match="ignores reset_mask"):
        env.step(np.zeros(2, int))
