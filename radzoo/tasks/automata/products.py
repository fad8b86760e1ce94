"""Two automata that run side by side."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from radzoo.tasks.alphabet import require_same
from radzoo.tasks.automata import parity
from radzoo.tasks.automata.acceptance import Memory, ToParity, parity_condition
from radzoo.tasks.automata.construction import construct
from radzoo.tasks.automata.dfa import Automaton, Dfa
from radzoo.tasks.automata.diagrams import Diagrams
from radzoo.tasks.automata.machine import Kind, Leaf, Machine
from radzoo.tasks.automata.tables import check_size

Pair = tuple[int, int]


class Move(NamedTuple):
    """An edge between numbered pairs: each side's own edge, and a step that takes both."""

    source: int
    target: int
    first: Leaf
    second: Leaf
    holding: tuple[int, ...]


class SideBySide:
    """The product of two machines over the same steps, made as it is asked for."""

    def __init__(self, first: Machine, second: Machine) -> None:
        require_same(first.alphabet, second.alphabet)
        if first.exclusive != second.exclusive:
            raise ValueError(
                "one task is over an alphabet and the other over propositions: give both "
                "propositions=, or call one_at_a_time() on the second kind"
            )
        self.first = first
        self.second = second
        self.diagrams = Diagrams()
        self._roots = first.load(self.diagrams), second.load(self.diagrams)
        self._done: dict[Pair, int] = {}

    def transitions(self, pair: Pair) -> int:
        """A diagram whose leaves hold the next pair of states, and the pair of outputs."""
        first = self._roots[0][pair[0]]
        second = self._roots[1][pair[1]]
        diagram = self.diagrams.combine(_zipped, first, second, self._done)
        if self.first.exclusive:
            return self.diagrams.by_symbol(*self.diagrams.cases(diagram))
        return diagram

    def explore(self) -> tuple[list[Pair], list[Move]]:
        """The pairs that can be reached, breadth first, and the moves between them."""
        pairs = [(0, 0)]
        numbers = {(0, 0): 0}
        moves = []
        for source, pair in enumerate(pairs):
            check_size(len(pairs), 0)
            for (after, outputs), step in self.diagrams.examples(self.transitions(pair)).items():
                if after not in numbers:
                    numbers[after] = len(pairs)
                    pairs.append(after)
                first, second = zip(after, outputs, strict=True)
                moves.append(Move(source, numbers[after], first, second, step))
        return pairs, moves


def combine(first: Automaton, second: Automaton, rule: Callable[[Any, Any], Any]) -> Automaton:
    """The task of achieving both, or either: `rule` is `operator.and_` or `operator.or_`."""
    if isinstance(first, Dfa) and isinstance(second, Dfa):
        return first.combine(second, rule)
    if Kind.ENDLESS in (first.kind, second.kind):
        return _combine_endless(SideBySide(as_endless(first), as_endless(second)), rule)
    both = SideBySide(first.machine, second.machine)

    def outcome(pair: Pair) -> int:
        return int(rule(both.first.verdicts[pair[0]] > 0, both.second.verdicts[pair[1]] > 0))

    return construct(
        Kind.FINITE, first.alphabet, False, both.diagrams, (0, 0), both.transitions, outcome
    )


def as_endless(automaton: Automaton) -> Machine:
    """A task over endless runs. A finite one accepts those that achieve it at some point."""
    machine = automaton.machine
    if machine.kind == Kind.ENDLESS:
        return machine
    leaves = tuple(
        (target, parity.VISIT if machine.verdicts[target] > 0 else parity.BREAK)
        for target, _ in machine.leaves
    )
    return replace(machine, kind=Kind.ENDLESS, leaves=leaves)


def _combine_endless(both: SideBySide, rule: Callable[[Any, Any], Any]) -> Automaton:
    """The product, beside a memory that turns the two parity conditions into one."""
    conditions = Diagrams()
    mine = _marks(both.first, 0)
    theirs = _marks(both.second, len(mine))
    first, second = (parity_condition(conditions, marks) for marks in (mine, theirs))
    to_parity = ToParity(conditions, conditions.combine(rule, first, second))

    def transitions(state: tuple[Pair, Memory]) -> int:
        pair, memory = state

        def edge(leaf: tuple[Pair, Pair]) -> tuple[tuple[Pair, Memory], int]:
            after, (my_priority, their_priority) = leaf
            remembered, priority = to_parity.step(
                memory, {mine[my_priority], theirs[their_priority]}
            )
            return (after, remembered), priority

        return both.diagrams.relabel(edge, both.transitions(pair))

    names, exclusive = both.first.alphabet, both.first.exclusive
    start = ((0, 0), to_parity.start)
    return construct(Kind.ENDLESS, names, exclusive, both.diagrams, start, transitions)


def _marks(machine: Machine, first_mark: int) -> dict[int, int]:
    priorities = sorted({priority for _, priority in machine.leaves})
    return {priority: mark for mark, priority in enumerate(priorities, first_mark)}


def _zipped(first: Leaf, second: Leaf) -> tuple[Pair, tuple[Any, Any]]:
    return (first[0], second[0]), (first[1], second[1])
