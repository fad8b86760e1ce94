import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import radzoo
from radzoo.cerlla.agent import Cerlla
from radzoo.cerlla.world_values import WorldValues
from radzoo.envs import FetchWorld
from radzoo.envs.babyai.fetch_rooms import FetchRooms
from radzoo.envs.babyai.fetch_tasks import FetchSampler
from radzoo.envs.babyai.missions import ATTRIBUTES, GOALS
from radzoo.envs.babyai.rooms import INSIDE
from radzoo.envs.babyai.tiles import FIRST_ARROW, FIRST_GOAL, FLOOR
from radzoo.rl.evaluation import run_episodes
from radzoo.tasks import Task
from radzoo.tasks.compound import AllOf

SENTENCE = "pick up a red key, then a ball that is not blue, and never a box"
OBJECTS = {"k": "red key", "b": "blue ball", "r": "red ball", "x": "green box", "g": "grey key"}


@pytest.fixture(scope="module")
def agent():
    return radzoo.load("cerlla-v1")


def formula(text):
    return Task.from_formula(text, propositions=ATTRIBUTES)


def room(plan):
    tiles = {mark: FIRST_GOAL + GOALS.index(tuple(n.split())) for mark, n in OBJECTS.items()}
    tiles |= {".": FLOOR} | {mark: FIRST_ARROW + way for way, mark in enumerate(">v<^")}
    rooms = FetchRooms(1, 5, 100)
    rooms.tiles[0, INSIDE] = [tiles[mark] for mark in plan.replace(" ", "")]
    return rooms


def pick_ups(agent, plan, task):
    """The marks of what the agent picks up, once it has achieved the task."""
    rooms = room(plan)
    marks = {name: mark for mark, name in OBJECTS.items()}
    picked = ""
    for _ in range(40):
        (label,) = rooms.step(agent.act(rooms.observe(), [task]))
        names = np.array(ATTRIBUTES)[label].tolist()
        picked += marks.get(" ".join(names), "")
        task = task.advance(set(names).intersection(task.alphabet))
        if task.trivial:
            break
    return picked if task.achieved else None


@pytest.mark.parametrize(
    ("name", "tasks"),
    [("cerlla-v1", "fetch"), ("babyai-wvf-v1", "fetch"), ("cerlla-v1", "fetch/english")],
)
def test_a_release_does_sampled_tasks_in_minigrid(radzoo_cli, name, tasks):
    command = ["evaluate", name, "--tasks", tasks, "--episodes=60", "--seed=77", "--json"]
    scores = json.loads(radzoo_cli(*command))
    assert scores["optimal_success"] == 1
    assert scores["success"] >= 0.98
    assert 1 <= scores["steps_ratio"] <= 1.3


def test_untrained_skills_do_not():
    episodes = run_episodes(WorldValues(), FetchSampler().sample(10, 0), 10, 0, FetchWorld())
    assert episodes.scores()["success"] < 0.2


@pytest.mark.parametrize(
    ("plan", "text", "expected"),
    [
        # The nearer red object is the only ball.
        (">r... ..... ..... ..... ....k", "F (red & X F ball)", "kr"),
        # The short way is through a box that is needed later.
        (">x..k .g... ..... ..... .....", "!box U (red & F box) & G !grey", "kx"),
        # Only with two of a kind can the first way be finished.
        ("k>... ..... ..... ..... ...gb", "(F (key & X F red) & G !grey) | F blue", "b"),
        ("k>... k.... ..... ..... ...gb", "(F (key & X F red) & G !grey) | F blue", "kk"),
        # The key is shut in by a banned object and a harmless one.
        ("kb... g.... ..... ...<. .....", "F red & G !blue", "gk"),
        # A banned box can still be opened.
        ("kx... b.... ..... ...<. .....", "F red & G !(blue | box)", "k"),
        # The ball must go while that is allowed.
        (
            "kb... r.... ..... ...>g .....",
            "F (grey & X (!ball U (red & key))) & G !(red & ball)",
            "bgk",
        ),
        # The way round is long.
        ("k.... bbbb. ^.... ..... .....", "F key & G !ball", "k"),
        # It must wait for the sixth step.
        (">.k.. ..... ..... ..... .....", "X X X X X key", "k"),
    ],
)
def test_it_plans_with_the_objects_that_there_are(agent, plan, text, expected):
    assert pick_ups(agent, plan, formula(text)) == expected


def test_it_takes_compounds_and_tasks_over_fewer_names(agent):
    plan = ">.... ..... ..b.. ..... k...x"
    assert pick_ups(agent, plan, AllOf(formula("F box"), formula("!box U ball"))) == "bx"
    assert pick_ups(agent, plan, Task.from_formula("!red U (blue & F red)")) == "bk"


def test_missions_and_tasks_mix_in_one_batch(agent):
    images = room("..b.. .k^r. ..... ..... .....").observe().repeat(4, 0)
    tasks = ["pick up a key", formula("F (red & ball)"), formula("F blue"), formula("F box")]
    assert agent.act(images, tasks).tolist() == [0, 1, 3, 6]


def test_it_goes_by_the_meanings_that_it_learned(agent):
    swap = {"red": "blue", "blue": "red"}
    misled = {" ".join(swap.get(w, w) for w in m.split()): e for m, e in agent.examples.items()}
    images = room("..... .r^b. ..... ..... .....").observe()
    assert agent.act(images, [formula("F red")]).tolist() == [0]
    assert Cerlla(agent.values, agent.order, misled).act(images, [formula("F red")]).tolist() == [1]
    with pytest.raises(ValueError, match="'red' is none of the known attributes"):
        Cerlla(agent.values, agent.order, {}).act(images, [formula("F red")])


@pytest.mark.parametrize(
    ("task", "cause"),
    [
        (formula("G F red"), "not an endless task"),
        (Task.from_formula("F door"), "'door' is none"),
        (Task.from_formula("F (red & F key)", ATTRIBUTES), "propositions="),
        (SENTENCE, r"read\(text\)"),
    ],
)
def test_act_refuses_what_it_cannot_follow(agent, task, cause):
    with pytest.raises(ValueError, match=cause):
        agent.act(room(">.... ..... ..... ..... ....k").observe(), [task])


@pytest.mark.parametrize("name", ["cerlla-v1", "babyai-wvf-v1"])
@pytest.mark.parametrize(
    ("text", "accepted", "refused"),
    [
        (SENTENCE, ["kr", "gkbr"], ["kb", "rk", "xkr", "kxr"]),
        ("Never pick up a box. First pick up a key, and then a ball.", ["gb"], ["xgb", "bg"]),
        ("never a box and never a blue object; pick up a key", ["rk"], ["xk", "bk"]),
        ("pick up a red object, then a ball", ["rb", "kr"], ["r", "bk"]),
        ("pick up an object that is not red, then a box", ["xx", "gx"], ["x", "kx"]),
        ("pick up a key without picking up a ball, then a box", ["kbx"], ["bkx"]),
        ("pick up a key. Then pick up a box while avoiding a ball", ["bkx"], ["kbx", "kbkx"]),
        ("pick up a key, a red object and a box in any order", ["xrg", "kxg"], ["kx"]),
        ("pick up a red ball or a grey key, then a box", ["rx", "gx"], ["kx", "bx"]),
        ("pick up a red object, but never a ball, a box or a grey key", ["k"], ["r", "gk", "xk"]),
    ],
)
def test_an_instruction_means_what_it_says(name, text, accepted, refused):
    task = radzoo.load(name).read(text)
    for marks in accepted + refused:
        steps = [step for mark in marks for step in (set(), set(OBJECTS[mark].split()))]
        assert task.accepts(steps) == (marks in accepted), marks


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("pick up a key, then a banana", "has not learned 'banana'"),
        ("pick up a key, then", "no phrase like"),
        ("pick up a key and a ball, then a box", "no phrase like"),
        ("pick up a key, then a ball while avoiding a box", "one stage or for all"),
        ("pick up a key and never a box, then a ball", "before all the stages"),
        ("pick up a key, then never a box", "no phrase like|before all the stages"),
        ("never pick up a box", "must begin"),
        ("pick up a box, and never a box", "bans every object"),
        ("pick up a key, a key, a key, a key and a key in any order", "at most 24 orders"),
    ],
)
def test_a_doubtful_instruction_is_refused(agent, text, cause):
    with pytest.raises(ValueError, match=cause):
        agent.read(text)


def test_play_takes_english_formulas_and_files(radzoo_cli):
    task = formula("!ball U (red & key & F ball)")
    task.write("task.json")
    for text in (SENTENCE, task.describe(3), "F (key & X F key)", "task.json"):
        assert "Achieved in" in radzoo_cli("play", text, "--model=cerlla-v1", "--gif=a.gif")
    with Image.open("a.gif") as gif:
        assert gif.n_frames > 3


def test_evaluate_takes_a_file_of_formulas_and_other_rooms(radzoo_cli):
    Path("tasks.txt").write_text("# two tasks\nF (red & F ball)\n!key U box\n")
    command = ["evaluate", "cerlla-v1", "--episodes=6", "--json", '--world={"objects": 7}']
    assert json.loads(radzoo_cli(*command, "--tasks=tasks.txt"))["success"] == 1
    assert "not to missions" in radzoo_cli(*command, "--tasks=missions", fails=True)


def test_it_solves_babyais_own_level(radzoo_cli):
    command = ["evaluate", "cerlla-v1", "--tasks=BabyAI-PickupDist-v0", "--episodes=120", "--json"]
    scores = json.loads(radzoo_cli(*command, "--seed=77"))
    assert scores["success"] >= 0.97
    assert 0.85 < scores["return"] < scores["success"]
