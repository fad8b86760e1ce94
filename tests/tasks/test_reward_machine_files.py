import json
import random
import re

import pytest

from radzoo import RewardMachine, Task, TaskSet
from radzoo.bundled import OFFICE
from radzoo.tasks.sources import load_tasks

COFFEE = (OFFICE / "coffee.txt").read_text()
LAPS = """0
[]
(0,1,'c',RewardControl())
(0,0,'True',RewardControl())
(1,0,'d',ConstantRewardFunction(1e3))
(1,1,'!d',RewardForward(2))
"""


def edge(source, target, guard, reward=0):
    return f"({source},{target},'{guard}',ConstantRewardFunction({reward}))\n"


@pytest.fixture
def read(tmp_path):
    def from_text(text, name="machine.txt", **options):
        (tmp_path / name).write_bytes(text.encode())
        return RewardMachine.read(tmp_path / name, **options)

    return from_text


def play(machine, labels):
    """Each step's reward until the machine ends, and whether it has."""
    rewards = []
    for label in labels:
        reward, machine = machine.step(set(label))
        rewards.append(reward)
        if machine.terminal:
            break
    return rewards, machine.terminal


@pytest.mark.parametrize(
    ("name", "way"),
    [("coffee", "gfg"), ("mail", "geg"), ("coffee-and-mail", "fgeg"), ("patrol", "bacbdcd")],
)
def test_the_office_tasks_pay_at_their_end_and_stop_at_a_plant(name, way):
    machine = RewardMachine.read(OFFICE / f"{name}.txt", alphabet=list("abcdefgn"))
    assert play(machine, way) == ([0] * (len(way) - 1) + [1], True)
    for steps in range(len(way)):
        assert play(machine, way[:steps] + "n") == ([0] * (steps + 1), True)


def test_the_first_edge_wins_and_parallel_edges_are_kept(read):
    edges = edge(0, 1, "a&b", 3) + edge(0, 1, "a", -0.5) + edge(0, 0, "a|b", 7)
    machine = read("0\n[1]\n" + edges)
    assert play(machine, ["b", "ab"]) == ([7, 3], True)
    assert play(machine, ["a"]) == ([-0.5], True)


@pytest.mark.parametrize(
    ("waiting", "endings", "achieved"),
    [
        (0, [1, 0], [True, False]),
        (0, [2, 1], [True, True]),
        (-1, [0, -9], [True, False]),
        (-1, [-1, -9], [True, False]),
        (1, [-1, -1], [False, False]),
    ],
)
def test_which_endings_count_as_success(read, waiting, endings, achieved):
    edges = edge(0, 1, "a", endings[0]) + edge(0, 1, "b", endings[1]) + edge(0, 0, "!c", waiting)
    machine = read("0\n[1]\n" + edges)
    steps = [machine.step({name}) for name in "abc"]
    assert [reward for reward, _ in steps] == [*endings, 0]
    assert [rest.achieved for _, rest in steps] == [*achieved, False]
    assert all(rest.terminal for _, rest in steps)


def test_the_older_variant_ends_where_nothing_more_can_happen(read):
    newer = read(COFFEE)
    older = re.sub(r"\[2\].*\n", "", COFFEE)
    assert read(older) == read(older + edge(2, 2, "True")) == newer
    assert play(read(older + edge(2, 2, "True", 5)), "fggg") == ([0, 1, 5, 5], False)
    assert play(read(COFFEE.replace("[2]", "[]") + edge(2, 2, "True")), "fgg") == ([0, 1, 0], False)


def test_minus_one_is_terminal_as_in_the_original(read):
    assert play(read("0\n[]\n" + edge(0, -1, "a", 2)), "aa") == ([2], True)


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text.replace("\n", "  \r\n\r\n"),
        lambda text: text.replace("\n", " # it's (0,0, \"\n\t"),
        lambda text: text.replace("'", '"').replace(",", " , ").replace("&", " & "),
        lambda text: text.replace("(1))", "( +1.0 ),)").replace("(0))", "(-0.))").rstrip(),
        lambda text: text.replace("[2]", "[ 2, 7, ]").replace("!f&!n", "!(f|n)"),
    ],
)
def test_a_machine_reads_alike_however_it_is_saved(read, change):
    assert read(change(COFFEE)) == read(COFFEE)


def test_a_computed_reward_is_refused_by_name_unless_it_is_supplied(read):
    with pytest.raises(ValueError, match=r"line 3: .*RewardControl and RewardForward\(2\)"):
        read(LAPS)
    supplied = {"RewardControl": lambda observation, info: info["cost"], "RewardForward(2)": 0.25}
    machine = read(LAPS, rewards=supplied)
    reward, rest = machine.step({"c"}, None, {"cost": -2})
    assert (reward, rest.step(set())[0], rest.step({"d"})) == (-2, 0.25, (1000, machine))


@pytest.mark.parametrize("suffix", [".txt", ".json"])
def test_machines_round_trip(read, tmp_path, suffix):
    supplied = {"RewardControl": max, "RewardForward(2)": min}
    path = tmp_path / f"written{suffix}"
    odd = "0\n[1]\n" + edge(0, 1, '"True"&!"a #b"', 0.1) + edge(0, 0, "clé|red-key", "-1e-9")
    for text in (LAPS, odd, *(file.read_text() for file in OFFICE.iterdir())):
        machine = read(text, rewards=supplied)
        machine.write(path)
        assert RewardMachine.read(path, rewards=supplied) == machine
        machine.one_at_a_time().write(path)
        again = RewardMachine.read(path, machine.alphabet, rewards=supplied)
        assert again == machine.one_at_a_time()


def test_json_by_hand(read):
    edges = [
        {"from": "empty", "to": "full", "when": "f & !n"},
        {"from": "empty", "to": "empty", "when": "!n"},
        {"from": "full", "to": "done", "when": "g & !n", "reward": 1},
        {"from": "full", "to": "full", "when": "!n"},
    ]
    row = {"reward_machine": {"start": "empty", "terminal": ["done"], "edges": edges}}
    saved = "\ufeff// a note\r\n" + json.dumps(row, indent=2).replace("\n", "\r\n  # more\r\n")
    assert read(saved, "coffee.json") == read(COFFEE)
    with pytest.raises(ValueError, match=r"edge 3: .* no quotation marks"):
        read(saved.replace(": 1", ': "1"'), "coffee.json")


def test_names_are_matched_by_name_to_the_world():
    for exclusive in (True, False):
        (row,) = load_tasks(OFFICE / "coffee.txt", ("x", "n", "g", "f"), exclusive=exclusive)
        assert (row.task.alphabet, row.task.exclusive) == (("x", "n", "g", "f"), exclusive)
        assert play(row.task, "xfg") == ([0, 0, 1], True)
    with pytest.raises(ValueError, match=r"coffee\.txt: line 6: unknown name 'n'"):
        load_tasks(OFFICE / "coffee.txt", ("f", "g", "plant"))


def test_other_names_change_nothing_until_the_worlds_are_declared(read):
    assert play(read(COFFEE), ["a", "ef", "b", "gx"]) == ([0, 0, 0, 1], True)
    with pytest.raises(ValueError, match="unknown symbol 'fg'"):
        read(COFFEE).step("fg")
    with pytest.raises(ValueError, match="unknown symbol 'x'"):
        play(read(COFFEE, propositions=list("afgn")), ["f", "a", "x"])


def test_machines_go_in_task_sets(tmp_path):
    office = load_tasks("office")
    assert [row.title for row in office] == ["coffee", "coffee-and-mail", "mail", "patrol"]
    assert office.tasks == load_tasks(OFFICE).tasks
    names = office.tasks[0].alphabet
    assert load_tasks("office/mail", names, exclusive=False).tasks == office.tasks[2:3]
    mixed = [*office.tasks, Task.from_formula("F a", names)]
    TaskSet.of(mixed).write(tmp_path / "set.jsonl")
    assert TaskSet.read(tmp_path / "set.jsonl").tasks == mixed
    assert len(TaskSet.read(tmp_path / "set.jsonl").playable()) == 5


def test_tasks_and_machines_are_not_taken_for_each_other(read, tmp_path):
    read(COFFEE).write(tmp_path / "machine.json")
    with pytest.raises(ValueError, match=r"RewardMachine\.read"):
        Task.read(tmp_path / "machine.json")
    with pytest.raises(ValueError, match=r"Task\.read"):
        read('{"formula": "F a"}', "task.json")
    with pytest.raises(ValueError, match=r"ends in \.json or \.txt"):
        read(COFFEE).write(tmp_path / "machine.hoa")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("# nothing", "empty"),
        (edge(0, 1, "a"), "line 1: .* initial state"),
        ("0\n[1 2]\n", "line 2: .* terminal states"),
        ("5\n[1]\n" + edge(0, 1, "a"), "no edge leaves the initial state 5"),
        ("0\n[1]\n" + edge(0, 1, "a&"), "line 3: .* malformed"),
        ("0\n[1]\n" + edge(0, 1, "a b"), "malformed"),
        ("0\n[1]\n" + edge(0, 1, "a", "1/3"), "one plain number"),
        ("0\n[1]\n" + edge(0, 1, "a", "1e999"), "finite number"),
        ("0\n[1]\n" + edge(0, 1, "a", "print(1)"), "expected an edge"),
        ("0\n[1]\n(0,1,'a',1)", "expected an edge"),
        ("0\n[1]\n" + edge(0, 1, "True"), "propositions="),
        ("0\n" * 100_001, "100,000 lines"),
    ],
    ids=range(12),
)
def test_refusals_name_the_cause(read, text, cause):
    with pytest.raises(ValueError, match=rf"machine\.txt: .*{cause}"):
        read(text)


def test_random_machines_do_what_their_lines_say(read):
    rng = random.Random(0)

    def cube():
        return {name: rng.random() < 0.5 for name in rng.sample("abc", rng.randint(1, 2))}

    def spelled(guard):
        return "|".join("&".join(n if v else f"!{n}" for n, v in c.items()) for c in guard)

    for _ in range(100):
        edges = [
            (index % 3, rng.randrange(4), [cube(), cube()], rng.choice([0, 0, 1, -2.5]))
            for index in range(9)
        ]
        text = "0\n[3]\n" + "".join(edge(s, t, spelled(g), r) for s, t, g, r in edges)
        labels = [rng.sample("abc", rng.randrange(4)) for _ in range(8)]
        state = 0
        expected = []
        for label in labels:
            matches = [
                (target, reward)
                for source, target, guard, reward in edges
                if source == state
                and any(all((n in label) == v for n, v in c.items()) for c in guard)
            ]
            state, reward = matches[0] if matches else (3, 0)
            expected.append(reward)
            if state == 3:
                break
        assert play(read(text, propositions=list("abc")), labels) == (expected, state == 3)


def test_only_value_errors_come_out(read):
    rng = random.Random(0)
    samples = [re.findall(r"\w+|\W", re.sub("#.*", "", text)) for text in (COFFEE, LAPS)]
    extras = ["-", ".", "e9", "9" * 5000, "\0", '"', "\\", "nan", "False", "#", "²", "@", "“"]
    accepted = 0
    for _ in range(1000):
        tokens = rng.choice(samples).copy()
        at = rng.randrange(len(tokens))
        tokens[at : at + rng.randrange(3)] = rng.choices(tokens + extras * 4, k=rng.randrange(3))
        try:
            read("".join(tokens), rewards={"RewardControl": 0, "RewardForward(2)": 1})
            accepted += 1
        except ValueError as error:
            assert len(str(error)) < 500
    assert 100 < accepted < 700
