import itertools

import numpy as np
import pytest

from radzoo import Task
from radzoo.tasks import RADSampler, bisimulation_distance


def played_out(a, b, discount):
    """The game's value from a breadth-first search over tasks, not tables."""
    best, frontier, seen = 0.0, {(a, b)}, set()
    for depth in itertools.count():
        seen |= frontier
        moved = {(x.advance(s), y.advance(s)) for x, y in frontier for s in (*a.alphabet, None)}
        for x, y in moved:
            best = max(best, discount**depth * abs(x.achieved - x.failed - y.achieved + y.failed))
        frontier = {(x, y) for x, y in moved if not (x.trivial or y.trivial)} - seen
        if not frontier:
            break
    return best


def test_equals_the_best_play():
    tasks = RADSampler(3, max_stages=5).sample(120, seed=0)
    for a, b in itertools.pairwise(tasks):
        assert bisimulation_distance(a, b, 0.8) == pytest.approx(played_out(a, b, 0.8))


def test_is_a_metric():
    tasks = RADSampler(3, max_stages=3).sample(20, seed=1)
    tasks += [Task.from_table([[0, 0, 0]], accepting) for accepting in ([], [0])]
    d = np.array([[bisimulation_distance(a, b) for b in tasks] for a in tasks])
    assert (d == d.T).all()
    assert ((d == 0) == np.array([[a == b for b in tasks] for a in tasks])).all()
    assert (d[:, None, :] <= d[:, :, None] + d[None, :, :] + 1e-12).all()
