import operator
import subprocess
import sys
from functools import reduce

import numpy as np
import pytest

from radzoo import Task
from radzoo.tasks import RADSampler, ReachAvoidSampler, ReachSampler
from radzoo.tasks.english import describe, read

LETTERS = list("abcdefgh")


def assert_reads_back(task, seeds=(None, 0, 1)):
    for seed in seeds:
        text = describe(task, seed)
        assert read(text, task.alphabet) == task, text


def task_of(*moves):
    """A task over ten tokens from each state's moves, which may lead to "done" or "fail"."""
    ends = {"done": len(moves), "fail": len(moves) + 1}
    rows = [
        [ends.get(row.get(token), row.get(token, state)) for token in range(10)]
        for state, row in enumerate([*moves, {}, {}])
    ]
    return Task.from_table(rows, [ends["done"]])


def random_task(rng, alphabet, waits):
    n_states = rng.integers(2, 9)
    table = rng.integers(n_states, size=(n_states, len(alphabet) + 1))
    table = np.where(rng.random(table.shape) < rng.random(), np.arange(n_states)[:, None], table)
    if rng.random() < 0.3:
        table = np.where(rng.random(table.shape) < 0.6, table[:, -1:], table)
    if rng.random() < 0.5:
        table[-1] = n_states - 1
    return Task.from_table(table[:, :-1], [1], 0, alphabet, None if waits else table[:, -1])


@pytest.mark.parametrize(
    ("moves", "text"),
    [
        (
            [{7: 1, 1: "fail", 9: "fail"}, {3: "done"}],
            "Go to token 7 while avoiding tokens 1 and 9, then go to token 3.",
        ),
        (
            [{1: 1}, {2: "done", 3: "fail"}],
            "Go to token 1. Then go to token 2 while avoiding token 3.",
        ),
        (
            [{1: 1, 3: "fail"}, {2: "done", 3: "fail"}],
            "Go to token 1, then go to token 2. Avoid token 3 at all times.",
        ),
        ([{1: 1}, {1: "done"}], "Go to token 1, then go to token 1 again."),
        (
            [{1: 1}, {2: 2, 5: 0}, {3: "done"}],
            "Go to token 1, then go to token 2 (if you touch token 5 first, start over), "
            "then go to token 3.",
        ),
        (
            [{1: 1}, {2: 2, 5: 0}, {3: "done", 5: 0}],
            "Go to token 1, then go to token 2, then go to token 3. "
            "If you ever touch token 5, start over.",
        ),
        (
            [{1: "done", 5: 1}, {6: 0}],
            "Go to token 1, but if you touch token 5 first, "
            "you must go to token 6 before you carry on.",
        ),
        (
            [{1: 1, 5: 2}, {2: "done", 5: 3}, {6: 0}, {6: 1}],
            "Go to token 1, then go to token 2. "
            "If you ever touch token 5, you must go to token 6 before you carry on.",
        ),
        (
            [{1: 1, 5: 2}, {2: "done"}, {6: 1}],
            "Go to token 1 (if you touch token 5 first, go to token 6 instead), "
            "then go to token 2.",
        ),
        (
            [{1: 1}, {2: 2}, {3: "done", 9: 1}],
            "Step 1: Go to token 1. Step 2: Go to token 2, "
            "then go to token 3 (if you touch token 9 first, go back to step 2).",
        ),
        (
            [dict.fromkeys(range(10), "fail") | {4: "done"}],
            "Go to token 4 while avoiding all other tokens.",
        ),
        ([dict.fromkeys(range(1, 10), "done")], "Go to any token other than 0."),
        ([], "There is nothing more to do."),
        ([{}], "The task can no longer be done."),
    ],
)
def test_plainest_wording_of_tables(moves, text):
    assert task_of(*moves).describe() == text
    assert read(text) == task_of(*moves)
    assert_reads_back(task_of(*moves), range(30))


@pytest.mark.parametrize(
    ("formula", "text"),
    [
        ("F (a & F b & F c)", "Go to token a, then go to tokens b and c in any order."),
        ("a U b", "Stay on token a until you reach token b."),
        ("X a", "Take any one step. Then go to token a with your very next step."),
        (
            "F c & G (a -> F b)",
            "Go to token c. If you ever touch token a, "
            "you must go to token b at some point before you finish.",
        ),
        (
            "F (a & F b) | F (c & F d)",
            "Either go to token a and then go to token b, or go to token c and then go to token d.",
        ),
        (
            "F ((a | c) & F b) & F (c & F d) & F e",
            "Do each of the following, in any order or side by side. "
            "Part 1: Go to token a or c, then go to token b. "
            "Part 2: Go to token c, then go to token d. Part 3: Go to token e.",
        ),
        (
            "F (a & (!b U c)) & F d & G !e",
            "Avoid token e at all times. Do each of the following, in any order or side by side. "
            "Part 1: Go to token a, then go to token c, "
            "but if you touch token b first, start this part over. Part 2: Go to token d.",
        ),
        (
            "(!a U b) | (!c U d)",
            "Do any one of the following, switching between them as you like. "
            "Option 1: Go to token b while avoiding token a. "
            "Option 2: Go to token d while avoiding token c.",
        ),
    ],
)
def test_plainest_wording_of_formulas(formula, text):
    task = Task.from_formula(formula, LETTERS)
    assert task.describe() == text
    assert_reads_back(task, [None, *range(30)])


@pytest.mark.parametrize("sampler", [ReachSampler(), ReachAvoidSampler(), RADSampler()])
def test_sampled_tasks_and_their_remainders_read_back(sampler):
    for index, task in enumerate(sampler.sample(400, seed=0)):
        for remainder in task.remainders():
            assert_reads_back(remainder, [None, index])
        assert "state" not in describe(task, index).lower()


@pytest.mark.parametrize("waits", [True, False])
@pytest.mark.parametrize("n_symbols", [1, 2, 3, 8])
def test_random_tables_read_back(n_symbols, waits):
    rng = np.random.default_rng(n_symbols)
    for index in range(400):
        assert_reads_back(random_task(rng, LETTERS[:n_symbols], waits), [None, index])


@pytest.mark.parametrize("join", [operator.and_, operator.or_])
def test_products_of_any_tasks_read_back(join):
    rng = np.random.default_rng(0)
    for index in range(200):
        factors = [
            random_task(rng, names, True).over(LETTERS) for names in (["a", "b", "c"], ["d", "e"])
        ]
        assert_reads_back(reduce(join, factors), [None, index])


@pytest.mark.parametrize("join", [operator.and_, operator.or_])
def test_products_of_reach_tasks_are_told_as_their_factors(join):
    pairs = [ReachSampler(min_stages=3, max_stages=5).sample(2, seed) for seed in range(40)]
    for first, second in pairs:
        assert_reads_back(join(first, second))
    assert sum("Step" in describe(join(*pair)) for pair in pairs) <= 2


@pytest.mark.parametrize(
    "names",
    [
        ["kitchen", "red key", "café", "台所", "रसोई", "Straße"],
        ["then", "and", "go to", "token", "step 1", "an empty cell", "one", "a"],
        ['say "hi"', "it's", "back\\slash", "a, b", "x.", "(", "“curly”", '"', "line\n\u0303"],
        ["A", "a", "a ", " 1", "2", "02", "-3", "1.5", "seven", "7"],
        ["salt", "pepper", "salt and pepper", "the key", "key", "red", "red key"],
    ],
)
def test_any_name_reads_back(names):
    rng = np.random.default_rng(0)
    for index in range(100):
        assert_reads_back(random_task(rng, names, index % 2), [None, index])


def test_names_are_quoted_only_where_they_could_be_mistaken():
    task = Task.from_table([[1, 2], [1, 1], [2, 2]], [1], alphabet=["red key", "then"])
    assert describe(task) == 'Go to red key while avoiding "then".'


def test_large_tasks_read_back():
    rng = np.random.default_rng(0)
    tangle = Task.from_table(rng.integers(1000, size=(1000, 10)), [1])
    chain = ReachAvoidSampler(min_stages=1000, max_stages=1000)(0)
    all_ten = reduce(operator.and_, [task_of({token: "done"}) for token in range(10)])
    for task in (tangle, chain, all_ten):
        assert task.n_states > 990
        assert_reads_back(task, [None, 0])
    assert describe(all_ten) == "Go to tokens 0, 1, 2, 3, 4, 5, 6, 7, 8 and 9 in any order."


def test_a_seed_picks_one_of_many_wordings():
    task = task_of({7: 1, 1: "fail"}, {3: "done"})
    assert describe(task, 5) == describe(task, np.int64(5)) == task.describe(5)
    assert len({describe(task, seed) for seed in range(-50, 50)}) > 90
    with pytest.raises(ValueError, match="seed"):
        describe(task, "five")


def test_importing_needs_no_torch():
    program = "import sys, radzoo.tasks.pair_sets; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
