from itertools import combinations
from math import inf
from random import Random

import pytest
from random_machines import NAMES, built, random_table

from radzoo import Task
from radzoo.tasks.automata.machine import Kind
from radzoo.tasks.automata.moves import influences, members, moves_of
from radzoo.tasks.automata.roles import Analysis
from radzoo.tasks.recipes import Recipe, Stage

LABELS = range(2 ** len(NAMES))


def roles(task, state=0):
    found = Analysis(task.machine).roles[state]._asdict().items()
    return {
        role: "".join(task.alphabet[p] for p in members(label)) for role, label in found if label
    }


def formula(text):
    return Task.from_formula(text, propositions=list("abcd"))


@pytest.mark.parametrize("kind", Kind)
def test_moves_flips_and_influences_agree_with_every_label(kind):
    rng = Random(0)
    for _ in range(40):
        machine = built(random_table(rng, kind), kind).machine
        for state, moves in enumerate(moves_of(machine)):
            edge = [machine.leaves.index(machine.step(state, {*members(s)})) for s in LABELS]
            least = [
                label
                for label in LABELS
                if not any(s & label == s and edge[s] == edge[label] for s in range(label))
            ]
            assert sorted(move.label for move in moves) == least
            for label, taken, flips in moves:
                instead = {p: edge[label ^ 1 << p] for p in range(len(NAMES))}
                assert taken == edge[label]
                assert dict(flips) == {p: e for p, e in instead.items() if e != taken}
            found = influences(machine, state, {e: e for e in edge})
            for p in range(len(NAMES)):
                expected = sum(edge[s | 1 << p] - edge[s & ~(1 << p)] for s in LABELS) / len(LABELS)
                assert found.get(p, 0) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("F (a & F (b & F c))", {"wanted": "a"}),
        ("F a & F b", {"wanted": "ab"}),
        ("F ((a & b) | c)", {"wanted": "abc", "together": "ab"}),
        ("F (a & !b)", {"wanted": "a", "blocking": "b"}),
        ("!b U a", {"wanted": "a", "harmful": "b", "fatal": "b"}),
        ("!(b & c) U a", {"wanted": "a", "harmful": "bc", "fatal": "bc", "jointly": "bc"}),
        ("a U b", {"wanted": "b", "held": "a"}),
        ("F a & G[0,2] !b", {"wanted": "a", "blocking": "b", "harmful": "b", "fatal": "b"}),
        ("G F a", {"wanted": "a"}),
        ("F G a", {"wanted": "a", "held": "a"}),
        ("G (a -> F b)", {"blocking": "a", "harmful": "a"}),
    ],
)
def test_roles_are_what_the_formula_says(text, expected):
    assert roles(formula(text)) == expected


def test_what_must_be_dropped_is_not_held():
    carrying = formula("F (a & b & (b U (!a & b)))").advance({"a", "b"})
    assert roles(carrying) == {"wanted": "b", "held": "b", "blocking": "a"}


@pytest.mark.parametrize(("last", "idle"), [(1, 0), (1, 0.1), (1, -0.1), (0, -1)])
def test_a_reward_machine_wants_the_way_to_its_best_reward(last, idle):
    chain = (Stage(({0: True},)), Stage(({1: True},), reward=last or -0.5))
    machine = Recipe(Kind.REWARDS, (chain,), strict=True, step_reward=idle).build(("a", "b"), False)
    assert roles(machine) == {"wanted": "a"}
    assert roles(machine.advance("a"))["wanted"] == "b"


def test_needed_propositions_lie_on_every_way():
    needed = Analysis(formula("F (a | b) & F (c & F d)").machine).needed[0]
    assert list(members(needed)) == [2, 3]


def test_patience_counts_the_steps_that_can_be_wasted():
    task = formula("F (a & F[0,3] b)")
    patience = []
    for label in ({"a"}, set(), set(), set()):
        task = task.advance(label)
        patience.append(Analysis(task.machine).patience[0])
    assert patience == [2, 1, 0, inf]


def test_guards_past_the_limit_are_refused(monkeypatch):
    monkeypatch.setattr("radzoo.tasks.automata.moves.MAX_COMPARISONS", 1000)
    cubes = tuple(dict.fromkeys(names, True) for names in combinations(range(8), 4))
    task = Recipe(chains=((Stage(cubes),),)).build(tuple("abcdefgh"), exclusive=False)
    with pytest.raises(ValueError, match="too intricate"):
        moves_of(task.machine)
