import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from minigrid.minigrid_env import MiniGridEnv

from radzoo.envs.babyai.missions import (
    GOAL_MASKS,
    GOALS,
    MISSIONS,
    goal_mask,
    mission_number,
    mission_tasks,
    split_missions,
)
from radzoo.envs.babyai.rooms import Action, Rooms, lay_out
from radzoo.envs.babyai.tiles import FIRST_ARROW, FIRST_GOAL, FLOOR, draw
from radzoo.envs.babyai.world import RoomWorld
from radzoo.envs.product import Product
from radzoo.rl.optimum import exact_optima


def holding(tiles):
    rooms = Rooms(len(tiles))
    rooms.tiles = tiles.copy()
    return rooms


@pytest.fixture
def env():
    return gymnasium.make("radzoo/BabyAIPickup-v0")


def test_the_batched_rooms_equal_minigrid_pixel_for_pixel_and_step_for_step(env):
    rng, endings, opened = np.random.default_rng(0), set(), 0
    for number, mission in list(enumerate(MISSIONS))[::3]:
        observation, _ = env.reset(seed=number, options={"mission": mission})
        product = Product(RoomWorld(), mission_tasks([mission]), 1, number, first=np.array([0]))
        rooms, over = product.copies, False
        while not over:
            np.testing.assert_array_equal(draw(rooms.tiles)[0], observation["image"])
            action, floor = rng.integers(7), (rooms.tiles == FLOOR).sum()
            observation, reward, terminated, truncated, info = env.step(action)
            step, over = product.step(np.array([action])), terminated or truncated
            assert (step.success[0], rooms.goals[0]) == (reward == 2, info["goal"])
            assert (step.terminated[0], step.truncated[0]) == (terminated, truncated)
            assert step.violation[0] == (terminated and reward < 0)
            np.testing.assert_array_equal(rooms.tiles[0], env.unwrapped.tiles)
            opened += action == Action.TOGGLE and (rooms.tiles == FLOOR).sum() > floor
        np.testing.assert_array_equal(draw(rooms.tiles)[0], observation["image"])
        endings.add((reward, terminated))
    assert endings == {(2, True), (-0.1, True), (-0.1, False)}
    assert opened


def test_rooms_stepped_together_do_as_each_does_alone():
    rng = np.random.default_rng(0)
    together = holding(lay_out(GOAL_MASKS[:40], rng))
    alone = [holding(tiles[None]) for tiles in together.tiles]
    for actions in rng.integers(7, size=(20, 40)):
        labels = [room.step(actions[[n]])[0].tolist() for n, room in enumerate(alone)]
        assert together.step(actions).tolist() == labels
    assert np.array_equal(together.tiles, np.concatenate([room.tiles for room in alone]))


def test_it_is_a_sound_minigrid_environment(env):
    assert isinstance(env.unwrapped, MiniGridEnv)
    check_env(env.unwrapped, skip_render_check=True)
    assert all(mission in env.observation_space["mission"] for mission in MISSIONS)
    assert pickle.loads(pickle.dumps(env.observation_space)) == env.observation_space
    assert len({env.reset(seed=seed)[0]["mission"] for seed in range(20)}) > 15


@pytest.mark.parametrize(
    ("mission", "fits"),
    [
        ("Pick up the GRAY box.", lambda c, t: (c, t) == ("grey", "box")),
        ("pick up a key that is not red", lambda c, t: t == "key" and c != "red"),
        ("pick up a blue object that is not a ball", lambda c, t: c == "blue" and t != "ball"),
        ("pick up an object that is not red and not a box", lambda c, t: c != "red" and t != "box"),
        ("pick up a ball or a green object", lambda c, t: t == "ball" or c == "green"),
        ("pick up a key or an object that is not red", lambda c, t: t == "key" or c != "red"),
        ("pick up a yellow object or not a key", lambda c, t: c == "yellow" or t != "key"),
        ("pick up an object that is not red or not a box", lambda c, t: (c, t) != ("red", "box")),
        ("pick up an object that is not a key", lambda c, t: t != "key"),
        ("pick up a purple object", lambda c, t: c == "purple"),
    ],
)
def test_a_mission_pays_for_what_it_says(mission, fits):
    assert GOAL_MASKS[mission_number(mission)].tolist() == [fits(*goal) for goal in GOALS]


def test_a_missions_task_is_achieved_by_just_the_right_objects():
    assert np.array_equal([goal_mask(task) for task in mission_tasks(MISSIONS)], GOAL_MASKS)


def test_the_missions_differ_and_split_in_halves():
    assert len(np.unique(GOAL_MASKS, axis=0)) == len(MISSIONS) == 162
    train, held_out = split_missions(1)
    assert len(train) == len(held_out)
    assert sorted(train + held_out) == sorted(MISSIONS)
    assert split_missions(2)[0] != train


def test_every_room_has_five_objects_of_which_one_at_least_pays():
    rooms = lay_out(GOAL_MASKS, np.random.default_rng(0)).astype(int)
    for room, pays in zip(rooms, GOAL_MASKS, strict=True):
        goals = room[(room >= FIRST_GOAL) & (room < FIRST_ARROW)] - FIRST_GOAL
        assert len(goals) == 5
        assert pays[goals].any()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"mission": "pick up a banana"}, "not one of the 162"),
        ({"mission": 3}, "is text"),
        ({"mision": MISSIONS[0]}, "unknown option 'mision'"),
        ({"pays": [False] * 18}, "an object must fit"),
    ],
)
def test_bad_options_are_refused(env, options, cause):
    with pytest.raises(ValueError, match=cause):
        env.reset(options=options)


def test_the_optimum_is_the_first_step_at_which_any_actions_win():
    rng, useful = np.random.default_rng(0), np.array([0, 1, 2, 3, 5])
    tasks = mission_tasks(MISSIONS[:40])
    for mission in range(40):
        rooms = holding(lay_out(GOAL_MASKS[[mission]], rng))
        (fewest,) = exact_optima([rooms.position_graph(0)], tasks, np.array([mission]), 20).steps
        for step in range(1, 21):  # noqa: B007
            states = np.unique(rooms.tiles[~rooms.terminated], axis=0)
            rooms = holding(states.repeat(len(useful), 0))
            rooms.step(np.tile(useful, len(states)))
            if won := GOAL_MASKS[mission, rooms.goals[rooms.terminated]].any():
                break
        assert fewest == (step if won else -1)
