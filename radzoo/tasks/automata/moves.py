"""What can be done in each state of a machine, in terms that no order of the names affects.

A set of propositions is an integer here, whose bit i stands for the name at place i.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from radzoo.tasks.automata.machine import Machine

MAX_MOVES = 200_000
MAX_COMPARISONS = 30_000_000

_Labels = dict[int, list[int]]
"""For each edge of a diagram, the least sets of propositions that take it."""


class Move(NamedTuple):
    """A least set of propositions that takes an edge: no part of it takes the same one.

    Attributes:
        label: The propositions that are true.
        edge: The edge, as a place in the machine's `leaves`.
        flips: Each proposition whose change alone would lead to another edge, with that edge.
    """

    label: int
    edge: int
    flips: list[tuple[int, int]]


def moves_of(machine: Machine) -> list[list[Move]]:
    """Each state's moves, smallest first. The first is idling: the step on which nothing holds."""
    if machine.exclusive:
        return [_symbol_moves(machine, root) for root in machine.roots]
    labels = _least_labels(machine)
    count = sum(len(some) for root in machine.roots for some in labels[root].values())
    if count > MAX_MOVES:
        raise _too_intricate()
    found = []
    for root in machine.roots:
        moves = [
            Move(label, edge, _flips(machine, root, label, edge))
            for edge, some in labels[root].items()
            for label in some
        ]
        found.append(sorted(moves, key=lambda move: move.label.bit_count()))
    return found


def influences(machine: Machine, state: int, worth: Mapping[int, float]) -> dict[int, float]:
    """For each proposition that a state tests, how much its truth adds to the edge's worth.

    The other propositions are true or false by the toss of a coin, or false over an alphabet.
    """
    root = machine.roots[state]
    if machine.exclusive:
        cases, idle = _cases(machine, root)
        return {symbol: worth[edge] - worth[idle] for symbol, edge in cases}
    chances = {root: 1.0}
    order = [root]
    for node in order:
        if node >= 0:
            for side in machine.nodes[node][1:]:
                if side not in chances:
                    chances[side] = 0.0
                    order.append(side)
    tests = sorted(node for node in order if node >= 0)
    values = {~edge: value for edge, value in worth.items()}
    for node in tests:
        _, low, high = machine.nodes[node]
        values[node] = (values[low] + values[high]) / 2
    found: dict[int, float] = {}
    for node in reversed(tests):
        variable, low, high = machine.nodes[node]
        chance = chances[node]
        chances[low] += chance / 2
        chances[high] += chance / 2
        found[variable] = found.get(variable, 0.0) + chance * (values[high] - values[low])
    return found


def members(label: int) -> Iterator[int]:
    """The places of a set's propositions, in order."""
    while label:
        lowest = label & -label
        yield lowest.bit_length() - 1
        label ^= lowest


def _cases(machine: Machine, reference: int) -> tuple[list[tuple[int, int]], int]:
    """Over an alphabet, a diagram is one chain of tests: each symbol's edge, and the idle one."""
    cases = []
    while reference >= 0:
        symbol, reference, high = machine.nodes[reference]
        cases.append((symbol, ~high))
    return cases, ~reference


def _symbol_moves(machine: Machine, root: int) -> list[Move]:
    cases, idle = _cases(machine, root)
    moves = [Move(1 << symbol, edge, [(symbol, idle)]) for symbol, edge in cases]
    return [Move(0, idle, cases), *moves]


def _least_labels(machine: Machine) -> dict[int, _Labels]:
    """Those of every node and leaf, as in Rauzy's algorithm for a fault tree's minimal cut sets."""
    labels: dict[int, _Labels] = {~edge: {edge: [0]} for edge in range(len(machine.leaves))}
    comparisons = 0
    for node, (variable, low, high) in enumerate(machine.nodes):
        bit = 1 << variable
        found = labels[low].copy()
        for edge, candidates in labels[high].items():
            known = found.get(edge)
            if known is candidates:
                continue
            comparisons += len(candidates) * (len(known) if known else 10)
            if comparisons > MAX_COMPARISONS:
                raise _too_intricate()
            if known is None:
                found[edge] = [label | bit for label in candidates]
            elif new := [label | bit for label in candidates if not includes_any(label, known)]:
                found[edge] = known + new
        labels[node] = found
    return labels


def includes_any(label: int, others: list[int]) -> bool:
    """Whether one of some sets is part of `label`."""
    return label in map(label.__or__, others)


def _flips(machine: Machine, reference: int, label: int, edge: int) -> list[tuple[int, int]]:
    """Only the propositions that are tested on the label's own way through can matter."""
    nodes = machine.nodes
    flips = []
    while reference >= 0:
        flipped, reference, other = nodes[reference]
        if label >> flipped & 1:
            reference, other = other, reference
        while other >= 0:
            variable, low, high = nodes[other]
            other = high if label >> variable & 1 else low
        if ~other != edge:
            flips.append((flipped, ~other))
    return flips


def _too_intricate() -> ValueError:
    return ValueError(
        f"the task's guards are too intricate: the limits are {MAX_MOVES:,} least sets of "
        f"propositions that take an edge, and {MAX_COMPARISONS:,} comparisons to find them"
    )
