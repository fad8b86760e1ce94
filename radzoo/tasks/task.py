"""A task: which sequences of steps are wanted."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from radzoo.storage import PathLike
from radzoo.tasks.alphabet import AlphabetLike, Label, make_alphabet, show
from radzoo.tasks.automata import comparison, products
from radzoo.tasks.automata.comparison import Word
from radzoo.tasks.automata.dfa import Dfa
from radzoo.tasks.specification import Specification

if TYPE_CHECKING:
    from dfa import DFA


class Task(Specification):
    """A finite task, achieved the first time that the steps so far are accepted, or an endless one.

    Finite tasks with the same language are equal. Two endless ones are equal if they also count
    the same accepting visits; to compare their languages alone, use `counterexample`.

    Example:
        >>> task = Task.from_table([[1, 2, 0], [1, 1, 1], [2, 2, 2]], accepting=[1])
        >>> task.advance("0").achieved, task.advance("1").failed, task.advance(None) == task
        (True, True, True)
    """

    __slots__ = ()

    @classmethod
    def from_table(
        cls,
        transitions: Any,
        accepting: Iterable[int],
        start: int = 0,
        alphabet: AlphabetLike | None = None,
        no_symbol: Iterable[int] | None = None,
    ) -> Task:
        """Builds the minimal task of a transition table.

        Args:
            transitions: The next state, as `transitions[state][symbol]`.
            accepting: The states that achieve the task. Their own rows play no part.
            start: The state to begin in.
            alphabet: A name for each column; by default "0", "1" and so on.
            no_symbol: Where a step with no symbol leads from each state; by default, nowhere new.
        """
        return cls(Dfa.from_table(transitions, accepting, start, alphabet, no_symbol))

    @classmethod
    def from_dfa(cls, dfa: DFA, alphabet: AlphabetLike | None = None) -> Task:
        """Converts a `dfa.DFA`. Its inputs are sorted, unless `alphabet` gives their order."""
        from radzoo.tasks.formats.interchange import from_dfa

        return cls(from_dfa(dfa, alphabet))

    @classmethod
    def from_formula(
        cls,
        formula: str,
        alphabet: AlphabetLike | None = None,
        *,
        propositions: AlphabetLike | None = None,
        endless: bool | None = None,
    ) -> Task:
        """Compiles a formula of linear temporal logic, such as `!b U (a & F c)` or `G F a`.

        Args:
            formula: The formula.
            alphabet: The names, if at most one holds on a step.
            propositions: The names, if any set of them may hold. With neither, the names are the
                formula's own, and they are propositions if it speaks of two on one step.
            endless: Forces the reading. By default a formula is finite if it can be finished.
        """
        from radzoo.tasks.ltl import compile_formula

        return cls(compile_formula(formula, alphabet, propositions, endless))

    @classmethod
    def read(
        cls,
        path: PathLike,
        alphabet: AlphabetLike | None = None,
        *,
        propositions: AlphabetLike | None = None,
        endless: bool | None = None,
    ) -> Task:
        """Reads one task from a `.json` or `.hoa` file. The options are those of `from_formula`."""
        from radzoo.tasks.formats.files import read_automaton

        return cls(read_automaton(path, alphabet, propositions, endless))

    def to_dfa(self, inputs: Iterable[Any] | None = None) -> DFA:
        """A finite task over an alphabet as a `dfa.DFA`, which has no step without a symbol.

        Args:
            inputs: The DFA's input for each symbol. By default these are the names, or integers
                if every name is a numeral.
        """
        from radzoo.tasks.formats.interchange import to_dfa

        return to_dfa(self._dfa, inputs)

    @property
    def waits(self) -> bool:
        """Whether a step on which nothing holds always leaves the task where it is."""
        if isinstance(self.automaton, Dfa):
            return self.automaton.waits
        return all(self._step(state, None)[0] == state for state in range(self.n_states))

    def accepts(self, word: Iterable[Label], cycle: Iterable[Label] | None = None) -> bool:
        """Whether these steps achieve the task; or, followed by `cycle` for ever, satisfy it."""
        state = 0
        for label in word:
            state, _ = self._step(state, label)
        if cycle is None:
            if self.endless and not self.outcomes[state]:
                raise ValueError("these steps do not decide the endless task: give cycle= as well")
            return bool(self.outcomes[state] > 0)
        steps = list(cycle)
        if not steps:
            raise ValueError("a cycle needs at least one step")
        began: dict[int, int] = {}
        priorities: list[int] = []
        while state not in began:
            began[state] = len(priorities)
            for label in steps:
                state, priority = self._step(state, label)
                priorities.append(priority)
        if self.endless:
            return min(priorities[began[state] :]) % 2 == 0
        return bool(self.outcomes[state] > 0)

    def counterexample(self, other: Task) -> Word | tuple[Word, Word] | None:
        """Steps that only one of two tasks accepts, or None if their languages are equal.

        For finite tasks this is a shortest word. If either is endless, it is a prefix and a cycle.
        """
        return comparison.counterexample(self.automaton, as_task(other).automaton)

    def __and__(self, other: Task) -> Task:
        """The task of achieving both, in any order."""
        if not isinstance(other, Task):
            return NotImplemented
        return Task(products.combine(self.automaton, other.automaton, operator.and_))

    def __or__(self, other: Task) -> Task:
        """The task of achieving either."""
        if not isinstance(other, Task):
            return NotImplemented
        return Task(products.combine(self.automaton, other.automaton, operator.or_))

    def __repr__(self) -> str:
        if not self.tabular or self.table.size > 400:
            kind = "endless Task" if self.endless else "Task"
            names = "" if self.exclusive else "the propositions "
            return f"<{kind} of {self.n_states} states over {names}{show(self.alphabet)}>"
        accepting = np.flatnonzero(self.outcomes > 0).tolist()
        text = f"{self.table[:, :-1].tolist()}, accepting={accepting}"
        if self.alphabet != make_alphabet(len(self.alphabet)):
            text += f", alphabet={list(self.alphabet)}"
        if not self.waits:
            text += f", no_symbol={self.table[:, -1].tolist()}"
        return f"Task.from_table({text})"


def as_task(task: Task | DFA) -> Task:
    """A `Task` as it is, or a `dfa.DFA` converted."""
    return task if isinstance(task, Task) else Task.from_dfa(task)
