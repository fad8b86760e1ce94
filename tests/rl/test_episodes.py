"""The episode loop and the exact search, on a world small enough to try every run."""

from itertools import product

import numpy as np
import pytest
from gymnasium import spaces
from PIL import Image

from radzoo import RewardMachine, Task
from radzoo.envs import Copies, PositionGraph, Product, World
from radzoo.envs.frames import Film
from radzoo.rl.actors import Actor
from radzoo.rl.episode_loop import EpisodeLoop
from radzoo.rl.evaluation import run_episodes
from radzoo.rl.replay import play
from radzoo.tasks import AllOf, AnyOf

NAMES = ("a", "b", "c")
LEFT, STAY, RIGHT = range(3)
# A pit, then: a, nothing (the start), b, b, c.
SYMBOLS = np.array([3, 0, 3, 1, 1, 2])
MOVES = np.clip(np.arange(6)[:, None] + [-1, 0, 1], 0, 5)
START = 2


class Line(World):
    """A world as its user wrote it for 0.2.0."""

    alphabet = NAMES
    observation_space = spaces.Box(0, 5, (1,), np.int64)
    action_space = spaces.Discrete(3)

    def __init__(self, max_steps=6, copies=None):
        self.max_steps, self.copies_class, self.started = max_steps, copies or Lines, []

    def start(self, count):
        self.started.append(self.copies_class(count))
        return self.started[-1]


class Lines(Copies):
    def __init__(self, count):
        self.places = np.zeros(count, np.int64)

    def reset(self, which, rng):
        self.places[which] = START

    def step(self, actions):
        self.places = MOVES[self.places, actions]
        self.terminated = self.places == 0
        return SYMBOLS[self.places]

    def observe(self):
        return self.places[:, None].copy()

    def state_dict(self):
        return {}

    def load_state_dict(self, state):
        pass


class FullLines(Lines):
    closed = False

    def position_graph(self, copy):
        return PositionGraph(MOVES, SYMBOLS, int(self.places[copy]), np.arange(6) == 0)

    def render(self, copy, roles=None):
        assert not self.closed
        return np.random.default_rng(self.places[copy]).integers(
            256, size=(8, 8, 3), dtype=np.uint8
        )

    def close(self):
        self.closed = True


class Script:
    """Takes the same actions in every episode, all of which run at once."""

    def __init__(self, actions, max_steps=6):
        self.world, self.actions = Line(max_steps, FullLines), iter(actions)

    def act(self, observations, tasks, rng):
        return np.full(len(tasks), next(self.actions))


class Heading:
    """Walks to the first name that changes its task and does not fail it."""

    def __init__(self, world):
        self.world = world

    def act(self, observations, tasks, rng):
        wanted = [
            next(n for n in NAMES if task.advance(n) != task and not task.advance(n).failed)
            for task in tasks
        ]
        places = [SYMBOLS.tolist().index(NAMES.index(name)) for name in wanted]
        return np.sign(places - observations[:, 0]) + 1


def formula(text):
    return Task.from_formula(text, NAMES)


@pytest.fixture
def tolls(tmp_path):
    """Each b costs 1, a pays 0.5 each time, and c pays 6 and ends the episode."""
    (path := tmp_path / "tolls.txt").write_text(
        "0\n[1]\n(0,1,'c',ConstantRewardFunction(6))\n(0,0,'b',ConstantRewardFunction(-1))\n"
        "(0,0,'a',ConstantRewardFunction(0.5))\n(0,0,'True',ConstantRewardFunction(0))\n"
    )
    return RewardMachine.read(path, alphabet=NAMES)


def scores(task, actions, max_steps=6):
    return run_episodes(Script(actions, max_steps), [task], 1).scores()


@pytest.mark.parametrize(
    ("text", "actions", "expected"),
    [
        ("F c", [LEFT, LEFT], {"ended": 1, "timeout": 0, "violation": 0, "optimal_steps": 3}),
        ("F c", [STAY] * 6, {"ended": 0, "timeout": 1}),
        ("!b U c", [RIGHT], {"violation": 1, "optimal_success": 0}),
        ("G F a", [LEFT, STAY, RIGHT, LEFT, LEFT], {"visits": 3, "ended": 1, "optimal_visits": 6}),
        ("G F b & G !c", [RIGHT] * 3, {"visits": 2, "violation": 1, "stay": 0}),
        ("F G b", [RIGHT, LEFT, RIGHT, RIGHT, STAY, STAY], {"visits": 5, "stay": 4}),
        ("F G b", [RIGHT] * 6, {"stay": 0, "violation": 0, "optimal_stay": 6}),
        ("F G a", [LEFT] + [STAY] * 4 + [LEFT], {"visits": 5, "stay": 0, "ended": 1}),
        ("F c & F G b", [RIGHT] * 3 + [LEFT, STAY, STAY], {"stay": 3, "optimal_stay": 3}),
        ("F a | G F c", [LEFT], {"visits": 6, "stay": 6, "optimal_visits": 6}),
    ],
)
def test_an_episode_is_scored_as_it_went(text, actions, expected):
    found = scores(formula(text), actions)
    assert {name: found[name] for name in expected} == expected
    assert ("success" in found) != formula(text).endless


def test_a_reward_machine_is_scored_by_its_return(tolls):
    found = scores(tolls, [RIGHT] * 3)
    assert (found["return"], found["optimal_return"]) == (4, 5)  # a twice, and then to c
    assert scores(tolls, [RIGHT] * 2, max_steps=2)["optimal_return"] == 1


def test_a_computed_reward_is_summed_and_has_no_optimum(tmp_path):
    (path := tmp_path / "machine.txt").write_text("0\n[]\n(0,0,'True',RewardPlace())\n")
    rewards = {"RewardPlace": lambda observation, info: observation[0]}
    found = scores(RewardMachine.read(path, alphabet=NAMES, rewards=rewards), [RIGHT] * 3, 3)
    assert (found["return"], found["optimal_return"]) == (3 + 4 + 5, None)


def test_each_optimum_is_the_best_of_all_possible_runs(tolls):
    texts = [
        "F (c & F a)",
        "F (a & X X b)",
        "G F a & G F b",
        "F G b & F a",
        "G (a -> X !a) & G F a",
    ]
    tasks = [*map(formula, [*texts, "F c | G F a", "F G b & G (b -> X !b) | G !c"]), tolls]
    runs = np.array(list(product(range(3), repeat=6)))

    class EveryRun(Actor):
        def act(self, product, copies):
            return runs[copies, product.steps[copies]]

    for task in tasks:
        with Product(Line(6, FullLines), [task], len(runs)) as copies:
            played = EpisodeLoop(copies, EveryRun(), np.zeros(len(runs), np.int64)).run()
        assert played.fewest[0] == min(played.steps[played.outcomes > 0], default=-1)
        for name in ("returns", "visits", "stays"):
            np.testing.assert_equal(
                getattr(played, f"optimal_{name}")[0], getattr(played, name).max()
            )


def test_kinds_are_mixed_and_each_metric_is_over_its_own(tolls):
    tasks = [formula("F b"), formula("G F c"), tolls, formula("F a").advance("a")]
    episodes = run_episodes(Script([RIGHT] * 6), tasks, 6)
    assert sorted(episodes.tasks) == [0, 0, 1, 1, 2, 2]
    found = episodes.scores()
    assert (found["success"], found["visits"], found["return"]) == (1, 4, 4)
    assert episodes.where(episodes.tasks == 0).scores()["mean_steps"] == 1


def test_compounds_are_played_in_parts_beside_their_products_optimum():
    a, c = formula("F a"), formula("F c")
    episodes = run_episodes(Heading(Line(9, FullLines)), [AllOf(a, c), AnyOf(a, c)], 2)
    order = episodes.tasks.argsort()
    assert episodes.outcomes.tolist() == [1, 1]
    assert episodes.steps[order].tolist() == episodes.fewest[order].tolist() == [5, 1]


def test_a_world_limits_its_copies_which_are_reused_and_closed():
    world = Line(9, FullLines)
    world.max_copies = 4
    episodes = run_episodes(Heading(world), [formula("F a"), formula("F (c & F a)")], 50)
    assert [(len(copies.places), copies.closed) for copies in world.started] == [(4, True)]
    assert episodes.steps.tolist() == episodes.fewest.tolist() == (1 + 6 * episodes.tasks).tolist()


def test_copies_are_closed_after_an_error_and_after_a_play_that_is_left():
    agent = Script([STAY] * 2)
    frames = play(agent, formula("F a"), 0)
    next(frames)
    frames.close()
    with pytest.raises(StopIteration):
        run_episodes(agent, [formula("F a")], 1)
    assert [copies.closed for copies in agent.world.started] == [True, True]


def test_a_world_with_only_the_required_methods_is_scored_and_played():
    agent = Heading(Line())
    found = run_episodes(agent, [formula("F c")], 3).scores()
    assert (found["success"], found["mean_steps"], found["optimal_steps"]) == (1, 3, None)
    *_, last = play(agent, formula("F c"), 0)
    assert last.text().plain.endswith("Achieved in 3 steps.")
    assert last.image().width > 0


@pytest.mark.parametrize(
    ("text", "actions", "verdict"),
    [
        ("F c", [LEFT, LEFT], "The world ended the episode after 2 steps. The optimum is 3."),
        ("!b U c", [RIGHT], "Failed after 1 step. No agent could win on this map."),
        ("G F c", [RIGHT] * 6, "Lasted all 6 steps. Accepting visits: 4, where 4 is possible."),
    ],
)
def test_play_says_how_the_episode_ended(text, actions, verdict):
    *_, last = play(Script(actions), formula(text), 0)
    assert last.verdict.startswith(verdict)


def test_a_long_episode_of_pictures_alone_makes_a_small_gif(tmp_path):
    film = Film()
    for frame in play(Script([LEFT, RIGHT, STAY] * 334, 1000), formula("F c"), 0):
        film.add(frame)
    film.write(path := tmp_path / "long.gif")
    assert frame.step == 1000
    assert "\u2580" in frame.text().plain
    assert "\u2580" not in frame.text(coloured=False).plain
    with Image.open(path) as gif:
        assert 80 <= gif.n_frames <= 161
    assert path.stat().st_size < 2e6
