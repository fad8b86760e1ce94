import json
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from PIL import Image

import radzoo
import radzoo.envs
from radzoo.envs.babyai.missions import GOAL_MASKS, GOALS, MISSIONS, mission_tasks
from radzoo.envs.babyai.rooms import Rooms, lay_out
from radzoo.envs.babyai.tiles import draw
from radzoo.rl.optimum import exact_optima


@pytest.mark.parametrize("name", ["babyai-wvf-v1", "cerlla-v1"])
def test_a_release_follows_all_the_missions_in_minigrid(radzoo_cli, name):
    command = ["evaluate", name, "--tasks=missions", "--episodes=324", "--json"]
    scores = json.loads(radzoo_cli(*command, "--seed=77"))
    assert scores["success"] >= 0.98
    assert (scores["equivalent"], scores["refused"]) == (1, 0)
    assert scores["optimal_steps"] <= scores["mean_steps"] + 0.1 < scores["optimal_steps"] + 0.3


def test_the_released_values_are_close_to_the_exact_ones():
    rooms = lay_out(GOAL_MASKS[::8], np.random.default_rng(77))
    copies = Rooms(len(rooms))
    copies.tiles = rooms
    graphs = [copies.position_graph(copy) for copy in range(len(rooms)) for _ in GOALS]
    tasks = mission_tasks(f"pick up a {colour} {kind}" for colour, kind in GOALS)
    steps = exact_optima(graphs, tasks, np.arange(len(graphs)) % 18, 50).steps.reshape(-1, 18)
    values = radzoo.load("babyai-wvf-v1")
    for expression, reward in (("red | ~red", 2), ("red & ~red", -0.1)):
        exact = np.where(steps > 0, (reward + 2) * 0.95 ** (steps - 1) - 2, -2)
        errors = abs(values.world_values(draw(rooms), expression).amax(2).numpy() - exact)
        assert max(errors[steps > 0].mean(), errors[steps < 0].mean()) < 0.1  # a step's cost


def test_act_drives_the_gymnasium_environment():
    agent, env = radzoo.load("cerlla-v1"), gymnasium.make("radzoo/BabyAIPickup-v0")
    for seed, mission in enumerate(MISSIONS[::18]):
        (observation, _), over = env.reset(seed=seed, options={"mission": mission}), False
        while not over:
            action = agent.act(observation["image"][None], [mission.upper() + "."])[0]
            observation, reward, terminated, truncated, _ = env.step(action)
            over = terminated or truncated
        assert reward == 2


def test_play_shows_the_reading_and_saves_a_gif(radzoo_cli):
    shown = radzoo_cli("play", "pick up a key that is not red", "--model=cerlla-v1", "--gif=a.gif")
    assert "(key & ~red)" in shown
    assert "key fits the mission" in shown
    with Image.open("a.gif") as gif:
        assert gif.n_frames > 1
    assert "fits its reading" in radzoo_cli("play", "pick up a key or a box", "--model=cerlla-v1")
    assert "fits its reading" in radzoo_cli("play", "red | blue", "--model=babyai-wvf-v1")


@pytest.mark.parametrize(
    ("mission", "cause"),
    [("pick up a banana", "has not learned 'banana'"), ("pick up a key ball", "no object fits")],
)
def test_play_refuses_what_it_cannot_parse(radzoo_cli, mission, cause):
    assert cause in radzoo_cli("play", mission, "--model=cerlla-v1", fails=True)


def test_a_file_of_missions_is_read_as_people_save_it(radzoo_cli):
    Path("clean.txt").write_text("pick up a key\npick up a grey ball\n")
    Path("as saved.txt").write_bytes(b"\xef\xbb\xbfPick up a key.\r\n\r\n pick up a gray ball")
    Path("wrong.txt").write_text("pick up a key\n\npick up a pear\n")
    command = ["evaluate", "cerlla-v1", "--episodes=10", "--tasks"]
    clean, saved = (radzoo_cli(*command, name) for name in ("clean.txt", "as saved.txt"))
    assert clean.splitlines()[1:] == saved.splitlines()[1:]
    assert "wrong.txt, line 3" in radzoo_cli(*command, "wrong.txt", fails=True)
