import itertools
import random

import pytest

from radzoo.tasks.automata.acceptance import ToParity, parity_condition
from radzoo.tasks.automata.diagrams import NO, YES, Diagrams


def accepted(parity, cycle):
    """Whether the least priority is even, once the memory repeats."""
    memory = parity.start
    began = {}
    priorities = []
    while memory not in began:
        began[memory] = len(priorities)
        for marks in cycle:
            memory, priority = parity.step(memory, marks)
            priorities.append(priority)
    return min(priorities[began[memory] :]) % 2 == 0


def test_any_condition_keeps_its_verdicts():
    rng = random.Random(0)
    subsets = [frozenset(c) for n in range(5) for c in itertools.combinations(range(4), n)]
    for _ in range(60):
        diagrams = Diagrams()
        winning = rng.sample(subsets, rng.randrange(17))
        condition = NO
        for marks in winning:
            exactly = YES
            for mark in range(4):
                sides = (exactly, NO) if mark in marks else (NO, exactly)
                exactly = diagrams.choose(diagrams.variable(mark), *sides)
            condition = diagrams.choose(exactly, YES, condition)
        parity = ToParity(diagrams, condition)
        for _ in range(30):
            cycle = rng.choices(subsets[:11], k=rng.randint(1, 4))
            assert accepted(parity, cycle) == (frozenset().union(*cycle) in winning)


def test_a_parity_condition_needs_no_memory():
    diagrams = Diagrams()
    parity = ToParity(diagrams, parity_condition(diagrams, {p: 10 + p for p in (1, 2, 3, 4, 9)}))
    for priority in (1, 2, 3, 4, 9):
        memory, new = parity.step(parity.start, {10 + priority})
        assert memory == parity.start and new % 2 == priority % 2


def test_a_huge_tree_is_refused():
    diagrams = Diagrams(10_000)
    condition = NO
    for pair in reversed(range(30)):
        both = diagrams.choose(diagrams.variable(2 * pair), diagrams.variable(2 * pair + 1), NO)
        condition = diagrams.choose(both, YES, condition)
    with pytest.raises(ValueError, match="too large"):
        ToParity(diagrams, condition)
