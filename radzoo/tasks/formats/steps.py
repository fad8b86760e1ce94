"""Sets of steps, which are what guards mean, over an alphabet or over propositions."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from radzoo.tasks.alphabet import Alphabet, AlphabetLike, make_alphabet
from radzoo.tasks.automata.construction import construct
from radzoo.tasks.automata.dense import MAX_TRANSITIONS
from radzoo.tasks.automata.dfa import Automaton
from radzoo.tasks.automata.diagrams import MAX_WORK, NO, YES, Diagrams
from radzoo.tasks.automata.machine import Kind
from radzoo.tasks.formats.guards import Guard, fold


def given_names(
    alphabet: AlphabetLike | None, propositions: AlphabetLike | None
) -> tuple[Alphabet | None, bool | None]:
    """The names in whichever was given, and whether at most one holds on a step; or None twice."""
    if alphabet is not None and propositions is not None:
        raise ValueError("give either an alphabet (one name a step) or propositions (any set)")
    if alphabet is not None:
        return make_alphabet(alphabet), True
    return (None, None) if propositions is None else (make_alphabet(propositions), False)


@contextmanager
def within_limits() -> Iterator[None]:
    """Refuses conditions whose diagrams are deeper than Python's stack."""
    try:
        yield
    except RecursionError:
        raise ValueError(
            "the task is too large: a condition depends on more names or marks than Python's "
            f"recursion limit of {sys.getrecursionlimit():,} allows"
        ) from None


class Steps(ABC):
    """The Boolean algebra of sets of steps over some names. Each set is one integer.

    Attributes:
        names: The names, whose indices are the diagrams' variables.
        exclusive: Whether at most one name holds on a step.
        diagrams: Where `branch` builds its diagrams.
        nothing: The set of no steps.
        everything: The set of all steps.
    """

    exclusive: bool
    nothing: int
    everything: int

    def __init__(self, names: Alphabet) -> None:
        self.names = names
        self.diagrams = Diagrams(MAX_TRANSITIONS if self.exclusive else MAX_WORK)

    @staticmethod
    def over(names: Alphabet, exclusive: bool) -> "Steps":
        """The algebra for an alphabet, if `exclusive`, or else for propositions."""
        return _OneName(names) if exclusive else _AnyNames(names)

    def satisfying(self, guard: Guard, atom: Callable[[str], int]) -> int:
        """The steps that satisfy a guard, given those that satisfy each atom."""
        return fold(guard, atom, self.others, self.both, self.either)

    def exactly(self, indices: Collection[int], among: Sequence[int]) -> int:
        """The steps on which, of the names `among`, just those at `indices` hold."""
        steps = self.everything
        for index in sorted(among, reverse=True):
            holds = self.holding(index)
            steps = self.both(holds if index in indices else self.others(holds), steps)
        return steps

    def construct(
        self,
        kind: Kind,
        start: Hashable,
        transitions: Callable[[Any], int],
        outcome: Callable[[Any], int],
    ) -> Automaton:
        """`construction.construct`, for transitions that `branch` makes."""
        return construct(
            kind, self.names, self.exclusive, self.diagrams, start, transitions, outcome
        )

    @abstractmethod
    def holding(self, index: int) -> int:
        """The steps on which a name holds."""

    @abstractmethod
    def others(self, steps: int) -> int:
        """The complement of a set."""

    @abstractmethod
    def both(self, first: int, second: int) -> int:
        """The intersection of two sets."""

    @abstractmethod
    def either(self, first: int, second: int) -> int:
        """The union of two sets."""

    @abstractmethod
    def contains(self, steps: int, index: int | None) -> bool:
        """Whether a set has the step on which only this name holds, or with None, no name."""

    @abstractmethod
    def example(self, steps: int) -> list[str]:
        """The names that hold on one step of a set that is not empty."""

    @abstractmethod
    def branch(self, cases: Sequence[tuple[int, Hashable]], otherwise: Hashable) -> int:
        """The diagram that gives each step the value of the first case whose set has it."""


class _OneName(Steps):
    """A set is one bit for each name, and a last for the step with none."""

    exclusive = True
    nothing = 0

    def __init__(self, names: Alphabet) -> None:
        super().__init__(names)
        self.everything = (2 << len(names)) - 1

    def holding(self, index: int) -> int:
        return 1 << index

    def others(self, steps: int) -> int:
        return self.everything ^ steps

    def both(self, first: int, second: int) -> int:
        return first & second

    def either(self, first: int, second: int) -> int:
        return first | second

    def contains(self, steps: int, index: int | None) -> bool:
        return bool(steps >> (len(self.names) if index is None else index) & 1)

    def example(self, steps: int) -> list[str]:
        return [name for index, name in enumerate(self.names) if self.contains(steps, index)][:1]

    def branch(self, cases: Sequence[tuple[int, Hashable]], otherwise: Hashable) -> int:
        left = self.everything
        taken = []
        for steps, value in [*cases, (self.everything, otherwise)]:
            taken.append((steps & left, self.diagrams.leaf(value)))
            left &= ~steps
        by_name = {}
        for steps, leaf in taken:
            if self.contains(steps, None):
                idle = leaf  # these steps need no entries of their own
                continue
            while steps:
                index = steps.bit_length() - 1
                steps ^= 1 << index
                by_name[index] = leaf
        return self.diagrams.by_symbol(by_name, idle)


class _AnyNames(Steps):
    """A set is a decision diagram, so its size follows the guard and not the number of names."""

    exclusive = False
    nothing = NO
    everything = YES

    def holding(self, index: int) -> int:
        return self.diagrams.variable(index)

    def others(self, steps: int) -> int:
        return self.diagrams.choose(steps, NO, YES)

    def both(self, first: int, second: int) -> int:
        return self.diagrams.choose(first, second, NO)

    def either(self, first: int, second: int) -> int:
        return self.diagrams.choose(first, YES, second)

    def contains(self, steps: int, index: int | None) -> bool:
        while steps not in (NO, YES):
            variable, low, high = self.diagrams.nodes[steps]
            steps = high if variable == index else low
        return steps == YES

    def example(self, steps: int) -> list[str]:
        return [self.names[index] for index in self.diagrams.examples(steps)[True]]

    def branch(self, cases: Sequence[tuple[int, Hashable]], otherwise: Hashable) -> int:
        diagram = self.diagrams.leaf(otherwise)
        for steps, value in reversed(cases):
            diagram = self.diagrams.choose(steps, self.diagrams.leaf(value), diagram)
        return diagram
