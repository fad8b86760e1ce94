"""A HOA file's automaton over its reader's names, and the tasks that it can stand for."""

from collections.abc import Callable, Iterator
from functools import cache, cached_property
from typing import NamedTuple

from radzoo.tasks.alphabet import show
from radzoo.tasks.automata.acceptance import Memory, ToParity
from radzoo.tasks.automata.dfa import Automaton
from radzoo.tasks.automata.diagrams import NO, YES, Diagrams
from radzoo.tasks.automata.machine import Kind
from radzoo.tasks.automata.parity import BREAK
from radzoo.tasks.formats.guards import Guard, fold
from radzoo.tasks.formats.hoa.syntax import Edge, HoaFile
from radzoo.tasks.formats.steps import Steps

# No state of a file has a negative number.
_ACHIEVED = -1
_FAILED = -2


class Move(NamedTuple):
    """All the edges between two states that have the same marks, and the steps that take them."""

    source: int
    target: int
    marks: frozenset[int]
    steps: int


class Graph:
    """The moves of a file that some step can take.

    Attributes:
        file: What the file says.
        steps: The names, and whether a step may carry several.
        overlap: Where the automaton is non-deterministic, or None if it is not.
    """

    def __init__(self, file: HoaFile, steps: Steps) -> None:
        self.file = file
        self.steps = steps
        self.overlap: str | None = None
        indices = {name: index for index, name in enumerate(steps.names)}
        if unknown := [name for name in file.names if name not in indices]:
            raise ValueError(f"unknown symbol {unknown[0]!r}: the names are {show(steps.names)}")
        self._indices = [indices[name] for name in file.names]
        self._atoms = {"t": steps.everything, "f": steps.nothing}
        for number, index in enumerate(self._indices):
            self._atoms[str(number)] = steps.holding(index)
        self._meaning = cache(self._satisfying)
        for alias, guard in file.aliases.items():
            self._atoms[alias] = self._meaning(guard)
        self._moves = {state: self._merged(state, edges) for state, edges in file.edges.items()}

    def moves(self, state: int) -> list[Move]:
        """The moves that leave a state. A step that takes none of them is rejected."""
        return self._moves.get(state, [])

    def move(self, state: int, index: int | None) -> Move | None:
        """The move on the step with only this name, or with None, no name."""
        return next((m for m in self.moves(state) if self.steps.contains(m.steps, index)), None)

    def rejected(self, state: int) -> int:
        """The steps that take no move from a state."""
        taken = self.steps.nothing
        for move in self.moves(state):
            taken = self.steps.either(taken, move.steps)
        return self.steps.others(taken)

    def reachable(self, goes_on: Callable[[Move], bool] = lambda move: True) -> Iterator[Move]:
        """Each move that a run can take while it has only taken moves that `goes_on` allows."""
        states = [self.file.start]
        seen = set(states)
        for state in states:
            for move in self.moves(state):
                yield move
                if move.target not in seen and goes_on(move):
                    seen.add(move.target)
                    states.append(move.target)

    def finite(self, achieves: Callable[[Move], bool], at_once: bool = False) -> Automaton:
        """The task that is achieved on the first move that `achieves`, or else `at_once`."""

        def transitions(state: int) -> int:
            cases = [
                (move.steps, (_ACHIEVED if achieves(move) else move.target, 0))
                for move in self.moves(state)
            ]
            return self.steps.branch(cases, (_ACHIEVED if state == _ACHIEVED else _FAILED, 0))

        start = _ACHIEVED if at_once else self.file.start
        outcomes = {_ACHIEVED: 1, _FAILED: -1}
        return self.steps.construct(Kind.FINITE, start, transitions, lambda s: outcomes.get(s, 0))

    @cached_property
    def endless(self) -> Automaton:
        """The task of making an infinite run that the acceptance condition accepts."""
        to_parity = ToParity(self.steps.diagrams, _condition(self.steps.diagrams, self.file))
        advance = cache(to_parity.step)

        def transitions(pair: tuple[int, Memory]) -> int:
            state, memory = pair
            cases = []
            for move in self.moves(state):
                remembered, priority = advance(memory, move.marks)
                cases.append((move.steps, ((move.target, remembered), priority)))
            return self.steps.branch(cases, ((_FAILED, memory), BREAK))

        start = (self.file.start, to_parity.start)
        return self.steps.construct(
            Kind.ENDLESS, start, transitions, lambda pair: -1 if pair[0] == _FAILED else 0
        )

    def _satisfying(self, label: Guard | int) -> int:
        if isinstance(label, int):
            holding = {index for bit, index in enumerate(self._indices) if label >> bit & 1}
            return self.steps.exactly(holding, self._indices)
        return self.steps.satisfying(label, self._atoms.__getitem__)

    def _merged(self, state: int, edges: list[Edge]) -> list[Move]:
        steps = self.steps
        taken = steps.nothing
        groups: dict[tuple[int, frozenset[int]], int] = {}
        for label, target, marks, line in edges:
            meaning = self._meaning(label)
            if meaning == steps.nothing:
                continue
            alike = groups.get((target, marks), steps.nothing)
            shared = steps.both(steps.both(meaning, taken), steps.others(alike))
            if shared != steps.nothing and self.overlap is None:
                step = " & ".join(map(repr, steps.example(shared))) or "a step with no name"
                self.overlap = f"line {line}: state {state} has two edges for {step}"
            groups[target, marks] = steps.either(alike, meaning)
            taken = steps.either(taken, meaning)
        return [Move(state, target, marks, group) for (target, marks), group in groups.items()]


def _condition(diagrams: Diagrams, file: HoaFile) -> int:
    """The acceptance condition as a diagram, in which a variable says that its mark recurs."""

    def negation(condition: int) -> int:
        return diagrams.choose(condition, NO, YES)

    def atom(text: str) -> int:
        if text in ("t", "f"):
            return YES if text == "t" else NO
        visits, mark = text.split(".")
        recurs = diagrams.variable(int(mark))
        return recurs if visits == "Inf" else negation(recurs)

    return fold(
        file.acceptance,
        atom,
        negation,
        both=lambda first, second: diagrams.choose(first, second, NO),
        either=lambda first, second: diagrams.choose(first, YES, second),
    )
