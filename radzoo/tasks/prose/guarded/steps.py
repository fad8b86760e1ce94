"""Sets of steps, and the lists of symbols that name them.

Over an alphabet a set of steps is its `Symbols`. Over propositions it is a decision diagram, and a
list may also hold *compounds*, such as "door with key", which get the bits above the empty cell's.
Either way 0 is the set of no steps.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache, partial, reduce
from operator import eq
from typing import Any, NamedTuple

from radzoo.tasks.alphabet import Alphabet
from radzoo.tasks.automata.dfa import Automaton
from radzoo.tasks.automata.diagrams import LEAF, NO, YES, Cube
from radzoo.tasks.automata.machine import Kind, Machine
from radzoo.tasks.formats.steps import Steps
from radzoo.tasks.prose.plan import Stage, Symbols, columns

StepSet = int


class Move(NamedTuple):
    """The steps that take an edge, its target and its output."""

    on: StepSet
    target: Any
    output: Any = 0


class NamedSteps:
    """The sets of steps over an alphabet, each of which is its own list.

    Attributes:
        names: The names.
        diagrams: Holds every diagram, and bounds the work.
        empty: The symbol of the step on which nothing holds.
        any_symbol: The list that every step matches.
        everything: The set of all steps.
        compounds: The cube of each compound, by its column.
    """

    exclusive = True

    def __init__(self, names: Alphabet) -> None:
        self._sets = Steps.over(names, self.exclusive)
        self.names = names
        self.diagrams = self._sets.diagrams
        self.everything = self._sets.everything
        self.both = self._sets.both
        self.others = self._sets.others
        self.empty = 1 << len(names)
        self.any_symbol = 2 * self.empty - 1
        self.compounds: dict[int, Cube] = {}
        self._columns: dict[frozenset[tuple[int, bool]], int] = {}

    def minus(self, first: StepSet, second: StepSet) -> StepSet:
        """The steps of the first set that are not in the second."""
        return self.both(first, self.others(second))

    def union(self, sets: Iterable[StepSet]) -> StepSet:
        """The steps of any of the sets."""
        return reduce(self._sets.either, sets, 0)

    def symbol(self, cube: Cube) -> Symbols:
        """The list of one member that means a cube. A new compound gets the next bit."""
        if not cube:
            return self.any_symbol
        if list(cube.values()) == [True]:
            return 1 << min(cube)
        fresh = len(self.names) + 1 + len(self.compounds)
        column = self._columns.setdefault(frozenset(cube.items()), fresh)
        self.compounds.setdefault(column, cube)
        return 1 << column

    def cube(self, column: int) -> Cube:
        """What one member of a list asks of a step."""
        if column == len(self.names):
            return dict.fromkeys(range(column), False)
        return self.compounds.get(column, {column: True})

    def length(self, symbols: Symbols) -> int:
        """How many names a list takes to say."""
        return sum(len(self.compounds.get(column, [column])) for column in columns(symbols))

    def matching(self, symbols: Symbols) -> StepSet:
        """The steps that match any member of a list."""
        return symbols

    def cover(self, needed: StepSet, spare: StepSet = 0) -> Symbols:
        """A short list that matches all of `needed`, and of other steps only `spare` ones."""
        return needed

    def moves(self, machine: Machine) -> list[list[Move]]:
        """Each state's edges, that of the empty step first."""
        states = []
        for root in machine.load(self.diagrams):
            cases, otherwise = self.diagrams.cases(root)
            by_leaf = {otherwise: self.everything & ~sum(1 << column for column in cases)}
            for column, leaf in cases.items():
                by_leaf[leaf] = by_leaf.get(leaf, 0) | 1 << column
            states.append([Move(on, *self.diagrams.values[leaf]) for leaf, on in by_leaf.items()])
        return states

    def diagram(self, moves: Sequence[Move], idle: Hashable, free: StepSet = 0) -> int:
        """A state's diagram, as `construct` takes it.

        Args:
            moves: The edges. Of two that a step matches, it takes the first.
            idle: The target and output of every other step.
            free: Steps that no move lists, and which may go wherever is simplest.
        """
        return self._sets.branch([(move.on, move[1:]) for move in moves], idle)

    def construct(
        self,
        kind: Kind,
        transitions: Callable[[Any], int],
        outcome: Callable[[Any], int],
        start: Hashable = 0,
    ) -> Automaton:
        """The canonical automaton of such diagrams."""
        return self._sets.construct(kind, start, transitions, outcome)

    def plainest(self, needed: StepSet, spare: StepSet) -> Symbols:
        """A list of just the needed steps if one member says that, or else `cover`."""
        exact = self.cover(needed)
        return exact if exact.bit_count() == 1 else self.cover(needed, spare)

    def keeping_off(self, banned: StepSet, spare: StepSet) -> Stage:
        """A stage with no goal that bans some steps; or, if the empty one is, allows the rest."""
        if self.both(self.minus(banned, spare), self.matching(self.empty)):
            allowed = self.others(self.union([banned, spare]))
            return Stage(0, allowed=self.cover(allowed, spare))
        return Stage(0, self.cover(self.minus(banned, spare), spare))

    def banned_by(self, stage: Stage) -> StepSet:
        """The steps that a stage does not put up with, unless they are its goal or have a rule."""
        if stage.allowed is None:
            return self.matching(stage.avoid)
        return self.others(self.matching(stage.allowed))

    def begins_later(self, before: Symbols, stage: Stage) -> bool:
        """Whether a stage begins only after the step that matched `before`, and not on it.

        Unless the text says, it does if it would otherwise be decided by `before` alone, as in
        "go to a, then go to b while avoiding a". So steps with one name mean what they do over an
        alphabet.
        """
        if stage.later is not None:
            return stage.later
        if stage.allowed is not None or before == self.any_symbol:
            return True
        heeded = [stage.goal, stage.avoid, *(rule.on for rule in stage.rules)]
        decisive = self.union(map(self.matching, heeded))
        members = (self.matching(1 << column) for column in columns(before))
        return any(not self.minus(member, decisive) for member in members)

    def timed(self, before: Symbols, stage: Stage, later: bool) -> Stage:
        """The stage, saying when it begins only if a reader would assume otherwise."""
        return stage if self.begins_later(before, stage) == later else stage._replace(later=later)


class PropositionSteps(NamedSteps):
    """The sets of steps that carry any set of names."""

    exclusive = False

    def matching(self, symbols: Symbols) -> StepSet:
        """The steps that match any member of a list."""
        if symbols & self.any_symbol == self.any_symbol:
            return YES
        steps = NO
        for column in reversed(columns(symbols)):
            member = YES
            for variable, value in sorted(self.cube(column).items(), reverse=True):
                sides = (NO, member) if value else (member, NO)
                member = self.diagrams.branch(variable, *sides)
            steps = self.diagrams.choose(member, YES, steps)
        return steps

    def cover(self, needed: StepSet, spare: StepSet = 0) -> Symbols:
        """A short list that matches all of `needed`, and of other steps only `spare` ones."""
        most = self.diagrams.choose(needed, YES, spare)
        return sum(map(self.symbol, self.diagrams.cubes(needed, most)))

    def moves(self, machine: Machine) -> list[list[Move]]:
        """Each state's edges, that of the empty step first."""
        states = []
        for root in machine.load(self.diagrams):
            leaves = self.diagrams.leaves(root)
            self.diagrams.spend(len(leaves) * len(self.diagrams.parts(root)))
            states.append(
                [Move(self.diagrams.relabel(partial(eq, leaf), root), *leaf) for leaf in leaves]
            )
        return states

    def diagram(self, moves: Sequence[Move], idle: Hashable, free: StepSet = 0) -> int:
        """A state's diagram. A free step goes where the nearest other step does."""
        diagram = super().diagram(moves, idle)
        return self._simplified(diagram, self.others(free)) if free else diagram

    def _simplified(self, diagram: int, care: StepSet) -> int:
        """A small diagram that agrees on `care`: Coudert and Madre's restrict (ICCAD 1990)."""
        nodes = self.diagrams.nodes

        @cache
        def restrict(part: int, care: int) -> int:
            variable, low, high = nodes[part]
            first, if_false, if_true = nodes[care]
            if variable == LEAF or first == LEAF:
                return part
            if first < variable:
                return restrict(part, self.diagrams.choose(if_false, YES, if_true))
            if first > variable:
                if_false = if_true = care
            if NO in (if_false, if_true):
                return restrict(high, if_true) if if_true else restrict(low, if_false)
            return self.diagrams.branch(variable, restrict(low, if_false), restrict(high, if_true))

        return restrict(diagram, care)


def steps_over(names: Alphabet, exclusive: bool) -> NamedSteps:
    """The steps over an alphabet, or over propositions."""
    return NamedSteps(names) if exclusive else PropositionSteps(names)
