"""The exact bisimulation metric.

It is the value of a game that feeds the same steps to two tasks. Each pays |r - r'|, where r is +1
for a side that becomes achieved or makes an accepting visit, -1 for one that fails, and for a
reward machine its reward. Play stops once either side is decided.
"""

import numpy as np
from numpy.typing import NDArray

from radzoo.kernels import kernel
from radzoo.tasks.automata.dense import Outcomes, Table, pair_up
from radzoo.tasks.automata.machine import Kind, Leaf, Machine
from radzoo.tasks.automata.packing import Machines
from radzoo.tasks.automata.products import SideBySide
from radzoo.tasks.batch import Indices, TaskBatch, TaskLike
from radzoo.tasks.rewards import Rewards


def bisimulation_distance(first: TaskLike, second: TaskLike, discount: float = 0.9) -> float:
    """The exact distance between two tasks. For finite ones it is at most 2, and 0 if equal."""
    batch = TaskBatch.of([first, second])
    if not batch.tabular:
        return _machine_distance(batch[0].machine, batch[1].machine, discount)
    return float(symbol_values(batch, batch.starts[:1], batch.starts[1:], discount).max())


def symbol_values(
    batch: TaskBatch, first: Indices, second: Indices, discount: float
) -> NDArray[np.float64]:
    """The game's value after opening with each symbol, for pairs of states of a batch.

    Returns:
        `[pairs, symbols + 1]`. The largest entry of a row is the pair's distance.
    """
    _check_discount(discount)
    return _symbol_values(batch.successors, batch.outcomes, first, second, float(discount))


def _check_discount(discount: float) -> None:
    if not 0 < discount <= 1:
        raise ValueError(f"the discount must be above 0 and at most 1, not {discount}")


def _machine_distance(first: Machine, second: Machine, discount: float) -> float:
    """The game's value by Bellman backups, for automata with guards."""
    _check_discount(discount)
    if discount == 1 and (first.kind, second.kind) != (Kind.FINITE, Kind.FINITE):
        raise ValueError("where rewards can go on for ever, the discount must be below 1")
    if first.verdict or second.verdict:
        return float(abs(first.verdict - second.verdict))
    pairs, moves = SideBySide(first, second).explore()
    mine, theirs = _rewards(first), _rewards(second)
    gaps = np.array([abs(mine[move.first] - theirs[move.second]) for move in moves])
    sources, targets = np.array([move[:2] for move in moves]).T
    playing = np.array([not first.verdicts[a] and not second.verdicts[b] for a, b in pairs])
    values = np.zeros(len(pairs))
    while True:
        backed_up = np.zeros(len(pairs))
        np.maximum.at(backed_up, sources, playing[sources] * (gaps + discount * values[targets]))
        if np.allclose(backed_up, values, rtol=1e-12, atol=0):
            return float(backed_up[0])
        values = backed_up


def _rewards(machine: Machine) -> dict[Leaf, float]:
    packed = Machines.of(machine)
    if packed.computed:
        raise ValueError("a machine with a reward that the environment computes has no distance")
    return dict(zip(machine.leaves, Rewards().of_edges(packed).tolist(), strict=True))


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
