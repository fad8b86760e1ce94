"""The exact bisimulation metric: the value of the game of Definition 3.

Each step pays |r - r'|, where r is +1 for a side that becomes achieved and -1 for one that fails.
Play stops once either side is decided.
"""

import numpy as np
from numpy.typing import NDArray

from radzoo.kernels import kernel
from radzoo.tasks.automata import Outcomes, Table, pair_up
from radzoo.tasks.batch import Indices, TaskBatch, TaskLike


def bisimulation_distance(first: TaskLike, second: TaskLike, discount: float = 0.9) -> float:
    """The exact distance between two tasks: in [0, 2], and 0 only for equal tasks."""
    batch = TaskBatch.of([first, second])
    return float(symbol_values(batch, batch.starts[:1], batch.starts[1:], discount).max())


def symbol_values(
    batch: TaskBatch, first: Indices, second: Indices, discount: float
) -> NDArray[np.float64]:
    """The game's value after opening with each symbol, for pairs of states of a batch.

    Returns:
        `[pairs, symbols + 1]`. The largest entry of a row is the pair's distance.
    """
    if not 0 < discount <= 1:
        raise ValueError(f"the discount must be above 0 and at most 1, not {discount}")
    return _symbol_values(batch.successors, batch.outcomes, first, second, float(discount))


@kernel
def _symbol_values(
    successors: Table, outcomes: Outcomes, first: Indices, second: Indices, discount: float
) -> NDArray[np.float64]:
    result = np.empty((len(first), successors.shape[1]))
    for game in range(len(first)):
        moves, pairs = pair_up(successors, successors, first[game], second[game])
        # What stepping into a pair is worth: its reward if play stops, else its discounted value.
        worth, over = np.zeros(len(pairs)), np.zeros(len(pairs), np.bool_)
        for pair in range(len(pairs)):
            left, right = outcomes[pairs[pair, 0]], outcomes[pairs[pair, 1]]
            worth[pair], over[pair] = abs(left - right), left != 0 or right != 0
        changed = not over[0]
        while changed:
            changed = False
            for pair in range(len(pairs) - 1, -1, -1):  # far pairs first: chains take one sweep
                if not over[pair]:
                    for target in moves[pair]:
                        if discount * worth[target] > worth[pair]:
                            worth[pair], changed = discount * worth[target], True
        for symbol in range(successors.shape[1]):
            result[game, symbol] = worth[0 if over[0] else moves[0, symbol]]
    return result
