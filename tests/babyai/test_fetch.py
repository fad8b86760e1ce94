import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from minigrid.minigrid_env import MiniGridEnv

import radzoo
from radzoo.envs import FetchWorld, Product
from radzoo.envs.babyai.fetch_rooms import FetchRooms
from radzoo.envs.babyai.fetch_tasks import FetchSampler
from radzoo.envs.babyai.missions import ATTRIBUTES, GOALS
from radzoo.envs.babyai.room_env import WholeRoom
from radzoo.envs.babyai.rooms import Action
from radzoo.envs.babyai.tiles import FIRST_ARROW, FIRST_GOAL, draw
from radzoo.envs.gymnasium_env import propositions_in_info
from radzoo.rl.optimum import exact_optima
from radzoo.tasks import Task, TaskBatch
from radzoo.tasks.tracker import Tracker


def formula(text):
    return Task.from_formula(text, propositions=ATTRIBUTES)


def in_a_row(guard, count):
    return formula(f"F ({guard} & X " * (count - 1) + f"F ({guard})" + ")" * (count - 1))


def objects(tiles):
    return [GOALS[tile - FIRST_GOAL] for tile in tiles if FIRST_GOAL <= tile < FIRST_ARROW]


@pytest.fixture
def env():
    return gymnasium.make("radzoo/BabyAIFetch-v0")


def test_it_is_a_sound_minigrid_environment(env):
    assert isinstance(env.unwrapped, MiniGridEnv)
    check_env(env.unwrapped, skip_render_check=True)


def test_play_goes_on_after_a_pick_up_as_in_the_arrays(env):
    rng = np.random.default_rng(0)
    most_picked = 0
    for seed in range(6):
        observation, info = env.reset(seed=seed)
        assert info["propositions"] == set()
        rooms = FetchRooms(1, 5, 100)
        rooms.tiles[0] = env.unwrapped.tiles
        picked = 0
        for step in range(1, 101):
            before = objects(rooms.tiles[0])
            action = rng.choice(7, p=[0.15, 0.15, 0.3, 0.3, 0.03, 0.04, 0.03])
            observation, reward, terminated, truncated, info = env.step(action)
            (label,) = rooms.step(np.array([action]))
            assert info["propositions"] == set(np.array(ATTRIBUTES)[label])
            assert (reward, terminated, truncated) == (0, False, step == 100)
            np.testing.assert_array_equal(draw(rooms.tiles)[0], observation["image"])
            if label.any():
                picked += 1
                assert sorted([*objects(rooms.tiles[0]), GOALS[info["goal"]]]) == sorted(before)
        most_picked = max(most_picked, picked)
    assert most_picked >= 3


def test_the_world_is_the_same_in_minigrid_and_after_a_restore():
    tasks = FetchSampler().sample(4, 0)
    arrays, real, restored = (Product(FetchWorld(kind), tasks, 4, 0) for kind in (0, 1, 1))
    for actions in np.random.default_rng(0).integers(4, size=(25, 4)):
        restored.load_state_dict(real.state_dict())
        labels = arrays.step(actions).labels
        for other in (real, restored):
            assert np.array_equal(other.step(actions).labels, labels)
            assert np.array_equal(other.copies.observe(), arrays.copies.observe())


def test_a_room_can_be_won_and_its_optimum_is_the_first_step_at_which_any_actions_win():
    tasks = [*FetchSampler().sample(12, 1), formula("F (red & X X blue)"), formula("X X X key")]
    product = Product(FetchWorld(), tasks, len(tasks), 0, first=np.arange(len(tasks)))
    graphs = [product.copies.position_graph(copy) for copy in range(len(tasks))]
    optima = exact_optima(graphs, TaskBatch.of(tasks), np.arange(len(tasks)), 100).steps
    for task, tiles, fewest in zip(tasks, product.copies.tiles, optima, strict=True):
        tracker = Tracker(ATTRIBUTES)
        frontier = np.append(tiles, tracker.add([task]))[None]
        assert fewest > 0
        for step in range(1, fewest + 1):
            rows = np.unique(frontier, axis=0).repeat(len(Action), 0)
            rooms = FetchRooms(len(rows), 5, 100)
            rooms.tiles[:] = rows[:, :-1]
            labels = rooms.step(np.arange(len(rows)) % len(Action))
            progress = tracker.step(rows[:, -1].copy(), labels)
            assert progress.success.any() == (step == fewest)
            frontier = np.column_stack([rooms.tiles, progress.states])[~progress.terminal]


def test_a_room_has_five_objects_unless_the_task_needs_more(env):
    for count, expected in [(3, 5), (7, 7)]:
        env.reset(seed=0, options={"task": in_a_row("red & key", count)})
        found = objects(env.unwrapped.tiles)
        assert len(found) == expected
        assert found.count(("red", "key")) >= count


def test_the_task_wrapper_has_rooms_laid_out_for_its_tasks(env):
    task = formula("F (grey & box & F (green & key))")
    wrapped = radzoo.TaskWrapper(env, propositions_in_info, [task], observation_key="image")
    for seed in range(5):
        wrapped.reset(seed=seed)
        assert {("grey", "box"), ("green", "key")} <= set(objects(env.unwrapped.tiles))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"task": formula("F (red & blue)")}, "in no room"),
        ({"task": formula("F (red & X blue)")}, "in no room"),
        ({"task": in_a_row("key", 11)}, "needs 11 objects"),
        ({"task": formula("G F red")}, "not an endless task"),
        ({"task": Task.from_formula("F door")}, "'door' is none of the known attributes"),
        ({"task": Task.from_formula("F (red & F key)", ATTRIBUTES)}, "propositions="),
        ({"mission": "pick up a key"}, "unknown option 'mission'"),
    ],
)
def test_a_task_that_no_room_suits_is_refused(env, options, cause):
    with pytest.raises(ValueError, match=cause):
        env.reset(options=options)


def test_the_wrapper_draws_a_stock_level_as_these_rooms_are_drawn(env):
    stock = WholeRoom(gymnasium.make("BabyAI-PickupDist-v0"))
    observation, _ = stock.reset(seed=0)
    assert observation in stock.observation_space
    ours = env.unwrapped
    ours.reset()
    for name in ("grid", "agent_pos", "agent_dir"):
        setattr(ours, name, getattr(stock.unwrapped, name))
    np.testing.assert_array_equal(observation["image"], draw(ours.tiles[None])[0])
    with pytest.raises(ValueError, match="must be 7x7, not 8x8"):
        WholeRoom(gymnasium.make("BabyAI-GoToLocal-v0"))
