import gymnasium as gym
import numpy as np
import pytest
import torch
from gymnasium.utils.env_checker import check_env
from tensordict import TensorDict
from torchrl.envs.utils import check_env_specs

from radzoo import Task
from radzoo.envs import LetterWorld, Product, TokenWorld
from radzoo.envs.torchrl_env import ProductEnv
from radzoo.nn import RadEncoder
from radzoo.tasks import RADSampler, TaskBatch


@pytest.mark.parametrize("name", ["radzoo/TokenEnv-v0", "radzoo/LetterWorld-v0"])
def test_passes_gymnasiums_checker(name):
    check_env(gym.make(name).unwrapped)


@pytest.mark.parametrize("encoder", [None, RadEncoder(), RadEncoder().requires_grad_(False)])
def test_passes_torchrls_checker(encoder):
    check_env_specs(ProductEnv(TokenWorld(), RADSampler(), 3, encoder, seed=0))


def test_token_env_is_the_papers():
    env, rng = gym.make("radzoo/TokenEnv-v0"), np.random.default_rng(0)
    before, info = env.reset(seed=0)
    assert (before.shape, before.dtype, info["symbol"]) == ((11, 7, 7), np.uint8, None)
    assert before.sum((1, 2)).tolist() == [1] + [2] * 10
    assert before[0, 0, 0] == before.sum(0).max() == 1
    for step in range(1, 101):
        action = rng.integers(5)
        after, _, terminated, truncated, info = env.step(action)
        down, right = [(1, 0), (0, 1), (-1, 0), (0, -1), (0, 0)][action]
        assert (after[1:] == np.roll(before[1:], (-down, -right), (1, 2))).all()
        assert info["symbol"] == next(map(str, np.flatnonzero(after[1:, 0, 0])), None)
        assert (terminated, truncated) == (False, step == 100)
        before = after


def test_letter_world_is_deepltls():
    env = gym.make("radzoo/LetterWorld-v0")
    for seed in range(30):
        before, _ = env.reset(seed=seed)
        assert before.sum((0, 1)).tolist() == [2] * 12 + [1]
        assert before[3, 3].tolist() == [0] * 12 + [1]
        reached = np.zeros((7, 7), bool)
        reached[3, 3] = True
        for _ in range(49):
            open_cells = reached & ~before[..., :12].any(-1)
            reached |= np.any([np.roll(open_cells, s, a) for s in (1, -1) for a in (0, 1)], axis=0)
        assert reached.all()
        down, right = [(-1, 0), (1, 0), (0, -1), (0, 1)][seed % 4]
        after = env.step(seed % 4)[0]
        assert (after[..., :12] == np.roll(before[..., :12], (-down, -right), (0, 1))).all()


def test_a_map_seed_fixes_the_map_and_the_start():
    fixed, fresh = gym.make("radzoo/TokenEnv-v0", map_seed=3), gym.make("radzoo/TokenEnv-v0")
    assert len({fixed.reset(seed=seed)[0].tobytes() for seed in range(5)}) == 1
    assert len({fresh.reset(seed=seed)[0].tobytes() for seed in range(5)}) == 5


@pytest.mark.parametrize("map_seed", [None, 7])
def test_batched_and_gymnasium_environments_agree_through_partial_resets(map_seed):
    settings, count, rng = {"map_seed": map_seed, "max_steps": 12}, 6, np.random.default_rng(0)
    encoder = RadEncoder(width=16).requires_grad_(False)
    batched = ProductEnv(TokenWorld(**settings), RADSampler(max_stages=2), count, encoder, seed=0)
    singles = [gym.make("radzoo/TokenEnv-v0", **settings).unwrapped for _ in range(count)]
    views, tasks, endings = [None] * count, [None] * count, set()
    state, done = batched.reset(), torch.ones(count, 1, dtype=torch.bool)
    for _ in range(700):
        for i in np.flatnonzero(done):
            singles[i].reset()
            if map_seed is None:  # the two draw their maps from different streams
                singles[i].copies.cells[0] = batched.product.copies.cells[i]
                singles[i].copies.positions[0] = batched.product.copies.positions[i]
            views[i], tasks[i] = singles[i].copies.observe()[0], batched.remaining()[i]
        assert (state["observation"].numpy() == np.array(views)).all()
        assert batched.remaining() == tasks
        if done.any():
            torch.testing.assert_close(state["task"], encoder(tasks), atol=1e-4, rtol=0)
        actions = rng.integers(5, size=count)
        stepped, state = batched.step_and_maybe_reset(state.set("action", torch.tensor(actions)))
        after, done = stepped["next"], stepped["next", "done"]
        for i, single in enumerate(singles):
            views[i], _, _, out_of_time, info = single.step(actions[i])
            tasks[i] = tasks[i].advance(info["symbol"])
            ending = (
                tasks[i].achieved - tasks[i].failed,
                tasks[i].trivial,
                out_of_time and not tasks[i].trivial,
            )
            assert (
                tuple(after[key][i].item() for key in ("reward", "terminated", "truncated"))
                == ending
            )
            assert (after["observation"][i].numpy() == views[i]).all()
            endings.add(ending)
    assert len(endings) == 4


def test_a_reset_leaves_unmasked_copies_alone():
    env = ProductEnv(TokenWorld(), RADSampler(), 2, seed=0)
    before = env.reset()["observation"]
    after = env._reset(TensorDict({"_reset": torch.tensor([[True], [False]])}, [2]))["observation"]
    assert [bool((a == b).all()) for a, b in zip(before, after, strict=True)] == [False, True]


def test_trivial_tasks_never_start_an_episode():
    task = Task.from_formula("!1 U 2", alphabet=10)
    product = Product(TokenWorld(), TaskBatch.of(task.remainders()), 50, seed=0)
    assert set(product.remaining()) == {task}


def test_bad_settings_and_actions_are_refused():
    with pytest.raises(ValueError, match="wrong alphabet"):
        Product(LetterWorld(), TaskBatch.of(RADSampler().sample(1)), 1)
    with pytest.raises(ValueError, match="do not fit"):
        TokenWorld(size=4)
    env = gym.make("radzoo/TokenEnv-v0").unwrapped
    env.reset()
    for action in (-1, 5, 1.5):
        with pytest.raises(ValueError, match="action"):
            env.step(action)
