import itertools
import pickle

import numpy as np
import pytest
from dfa import DFA

from radzoo import Task
from radzoo.tasks import TaskBatch

SYMBOLS = 3
REACH_AVOID = Task.from_table([[1, 2, 0], [1, 1, 1], [2, 2, 2]], accepting=[1])


def random_pair(rng):
    """A task and, built apart from it, the `dfa` package's reading of the same table."""
    n = int(rng.integers(1, 9))
    table = np.where(
        rng.random((n, SYMBOLS)) < 0.3, np.arange(n)[:, None], rng.integers(n, size=(n, SYMBOLS))
    )
    accepting = set(np.flatnonzero(rng.random(n) < 0.25).tolist())
    start = int(rng.integers(n))
    oracle = DFA(
        start=start,
        inputs=range(SYMBOLS),
        label=lambda state: state in accepting,
        transition=lambda state, c: state if state in accepting else int(table[state, c]),
    )
    return Task.from_table(table, accepting, start), oracle


def words(length, symbols=range(SYMBOLS)):
    for n in range(length + 1):
        yield from itertools.product(symbols, repeat=n)


@pytest.mark.parametrize("seed", range(6))
def test_agrees_with_the_dfa_package(seed):
    rng = np.random.default_rng(seed)
    for _ in range(40):
        (a, dfa_a), (b, dfa_b) = random_pair(rng), random_pair(rng)
        assert a.n_states == len(dfa_a.minimize().states())
        assert a.to_dfa() == dfa_a
        assert Task.from_dfa(dfa_a) == a
        assert (a == b) == (dfa_a == dfa_b)
        assert (a & b).to_dfa() == dfa_a & dfa_b
        assert (a | b).to_dfa() == dfa_a | dfa_b
        word = rng.integers(SYMBOLS, size=3).tolist()
        assert a.accepts(word) == dfa_a.label(word)
        assert a.advance(word[0]) == Task.from_dfa(dfa_a.advance(word[:1]))


def test_counterexamples_are_shortest():
    rng = np.random.default_rng(0)
    for _ in range(300):
        a, b = random_pair(rng)[0], random_pair(rng)[0]
        word = a.counterexample(b)
        assert (word is None) == (a == b)
        if word is not None:
            assert a.accepts(word) != b.accepts(word)
            assert all(a.accepts(w) == b.accepts(w) for w in words(len(word) - 1))


def test_a_step_with_no_symbol_can_tell_tasks_apart():
    table = [[1, 2, 0], [1, 1, 1], [2, 2, 2]]
    hurried = Task.from_table(table, [1], no_symbol=[2, 1, 2])
    assert REACH_AVOID.advance(None) == REACH_AVOID
    assert hurried.advance(None).failed
    assert hurried.counterexample(REACH_AVOID) == [None, "0"]


def test_numbering_and_redundant_states_do_not_matter():
    other = Task.from_table([[0, 1, 2], [1, 4, 1], [3, 3, 3], [0, 1, 3], [4, 1, 4]], [0], start=3)
    assert other == REACH_AVOID
    assert len({other, REACH_AVOID, pickle.loads(pickle.dumps(other))}) == 1
    assert eval(repr(other)) == other


def test_is_immutable():
    with pytest.raises(AttributeError):
        REACH_AVOID.alphabet = ("a", "b", "c")
    with pytest.raises(ValueError, match="read-only"):
        REACH_AVOID.table[0, 0] = 2


def test_dfa_inputs_are_ordered_the_same_in_every_process():
    def reach(inputs, goal):
        return DFA(start=False, inputs=inputs, label=bool, transition=lambda s, c: s or c == goal)

    assert Task.from_dfa(reach(range(12), 10)).alphabet == tuple(map(str, range(12)))
    named = reach({"key", "door"}, "key")
    assert Task.from_dfa(named).alphabet == ("door", "key")
    assert Task.from_dfa(named, ["key", "door"]).advance(0).achieved
    assert Task.from_dfa(named).to_dfa() == named


def test_a_long_chain_minimises_and_progresses():
    n = 5000
    task = Task.from_table([[min(s + 1, n), s] for s in range(n + 1)], [n])
    for _ in range(700):
        task = task.advance(0)
    assert task.n_states == n + 1 - 700


def test_a_batch_progresses_as_its_tasks_do():
    rng = np.random.default_rng(1)
    tasks = [random_pair(rng)[0] for _ in range(30)]
    batch = TaskBatch.of(tasks)
    assert list(batch) == list(TaskBatch.from_plain(batch.to_plain())) == tasks
    for state, row in enumerate(batch.successors):
        assert batch.remainder(state).advance(1) == batch.remainder(row[1])
    states = rng.integers(len(batch.outcomes), size=9)
    part, moved = batch.holding(states)
    assert [part.remainder(s) for s in moved] == [batch.remainder(s) for s in states]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"transitions": []}, "empty"),
        ({"transitions": "01"}, "one row for each state"),
        ({"transitions": [[0, 1], [1]]}, "row 1 .* 1 entries"),
        ({"transitions": [[0, 2], [1, 1]]}, "state 2"),
        ({"transitions": [[0, -1], [1, 1]]}, "state -1"),
        ({"transitions": [[0, 0.5], [1, 1]]}, "state 0.5"),
        ({"transitions": [[0, True], [1, 1]]}, "state True"),
        ({"accepting": [7]}, "accepting names state 7"),
        ({"accepting": [False, True]}, "accepting names state False"),
        ({"accepting": 1}, "accepting must be a list"),
        ({"start": 9}, "start names state 9"),
        ({"alphabet": ["a"]}, "2 columns"),
        ({"alphabet": ["a", "a"]}, "'a' twice"),
        ({"alphabet": {"a", "b"}}, "ordered"),
        ({"transitions": [[0]] * 100_001}, "too large"),
    ],
)
def test_a_malformed_table_names_the_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        Task.from_table(**{"transitions": [[0, 1], [1, 1]], "accepting": [1]} | arguments)


@pytest.mark.parametrize("symbol", ["x", 3, -1, 1.0, True])
def test_an_unknown_symbol_is_refused(symbol):
    with pytest.raises(ValueError, match="unknown symbol"):
        REACH_AVOID.advance(symbol)


def test_alphabets_never_mix():
    other = Task.from_table([[1, 2, 0], [1, 1, 1], [2, 2, 2]], [1], alphabet=["a", "b", "c"])
    assert other != REACH_AVOID
    with pytest.raises(ValueError, match="wrong alphabet"):
        other & REACH_AVOID
    wider = other.over(["d", "c", "b", "a"])
    assert wider.accepts("dca")
    assert wider.advance("b").failed


def test_large_tasks_are_compared_without_their_product():
    rng = np.random.default_rng(0)
    first, second = (Task.from_table(rng.integers(1000, size=(1000, 10)), [999]) for _ in "ab")
    word = first.counterexample(second)
    assert first.accepts(word) != second.accepts(word)
    shorter = itertools.product(first.alphabet, repeat=len(word) - 1)
    assert all(first.accepts(other) == second.accepts(other) for other in shorter)


@pytest.mark.parametrize("start", ["go", None])
def test_a_dfa_state_may_be_called_none(start):
    dead = None if start else "dead"

    def transition(state, symbol):
        return {"goal": "done", "lava": dead}[symbol] if state == start else state

    dfa = DFA(
        start=start, inputs={"goal", "lava"}, label=lambda s: s == "done", transition=transition
    )
    assert Task.from_dfa(dfa) == Task.from_formula("!lava U goal")


@pytest.mark.parametrize("number", [0, 1, np.int64(2), 3])
def test_an_integer_that_could_be_a_name_or_a_place_is_refused(number):
    task = Task.from_formula("!2 U 1", [1, 2, 3])
    assert task.accepts(["1"])
    with pytest.raises(ValueError, match=r"ambiguous symbol .* as text"):
        task.accepts([number])
    assert Task.from_formula("!2 U 1", 3).accepts([1])
