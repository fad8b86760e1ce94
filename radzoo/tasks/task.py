"""The one representation of a task."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from radzoo.storage import PathLike
from radzoo.tasks import automata
from radzoo.tasks.alphabet import (
    Alphabet,
    AlphabetLike,
    Symbol,
    column,
    make_alphabet,
    require_same,
    show,
)
from radzoo.tasks.automata import Outcomes, Table
from radzoo.tasks.tables import checked_states, checked_table

if TYPE_CHECKING:
    from dfa import DFA


class Task:
    """An immutable, hashable, minimal DFA over an ordered alphabet of named symbols.

    A task is achieved the first time that the steps so far are accepted. A step carries one
    symbol, or none. States are numbered breadth first from the start, state 0, so tasks with the
    same language have the same bytes.

    Example:
        >>> task = Task.from_table([[1, 2, 0], [1, 1, 1], [2, 2, 2]], accepting=[1])
        >>> task.advance("0").achieved, task.advance("1").failed, task.advance(None) == task
        (True, True, True)
    """

    __slots__ = ("_alphabet", "_outcomes", "_table")

    def __init__(self, table: Table, outcomes: Outcomes, alphabet: Alphabet) -> None:
        """Wraps arrays that are canonical already. To make a task, use a `from_*` method."""
        self._table, self._outcomes, self._alphabet = table.tobytes(), outcomes.tobytes(), alphabet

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
        table = checked_table(transitions, no_symbol)
        n_states, n_symbols = len(table), table.shape[1] - 1
        names = make_alphabet(n_symbols if alphabet is None else alphabet)
        if len(names) != n_symbols:
            raise ValueError(f"transitions has {n_symbols} columns for the alphabet {show(names)}")
        accepts = np.zeros(n_states, np.bool_)
        accepts[checked_states(accepting, n_states, "accepting")] = True
        checked_states([start], n_states, "start")
        return cls(*automata.minimise(table, accepts, int(start)), names)

    @classmethod
    def from_dfa(cls, dfa: DFA, alphabet: AlphabetLike | None = None) -> Task:
        """Converts a `dfa.DFA`. Its inputs are sorted, unless `alphabet` gives their order."""
        from radzoo.tasks.interchange import from_dfa

        return from_dfa(dfa, alphabet)

    @classmethod
    def from_formula(cls, formula: str, alphabet: AlphabetLike | None = None) -> Task:
        """Compiles a formula of finite-trace LTL, such as `!b U (a & F c)`."""
        from radzoo.tasks.ltl import compile_formula

        return compile_formula(formula, alphabet)

    @classmethod
    def read(cls, path: PathLike, alphabet: AlphabetLike | None = None) -> Task:
        """Reads one task from a `.json` or `.hoa` file."""
        from radzoo.tasks.files import read_task

        return read_task(path, alphabet)

    def write(self, path: PathLike) -> None:
        """Writes the task as a `.json` file."""
        from radzoo.tasks.files import write_task

        write_task(self, path)

    def to_dfa(self, inputs: Iterable[Any] | None = None) -> DFA:
        """The task as a `dfa.DFA`, which reads words in which every step has a symbol.

        Args:
            inputs: The DFA's input for each symbol. By default these are the names, or integers
                if every name is a numeral.
        """
        from radzoo.tasks.interchange import to_dfa

        return to_dfa(self, inputs)

    def to_dot(self) -> str:
        """The automaton in Graphviz's DOT language."""
        from radzoo.tasks.drawing import to_dot

        return to_dot(self)

    def describe(self, seed: int | None = None) -> str:
        """An exact English instruction: the plainest wording, or the one that `seed` picks."""
        from radzoo.tasks.english import describe

        return describe(self, seed)

    @property
    def alphabet(self) -> Alphabet:
        """The names of the symbols, in order."""
        return self._alphabet

    @property
    def n_states(self) -> int:
        """The number of states, sinks included."""
        return len(self._outcomes)

    @property
    def table(self) -> Table:
        """Read-only `[state, symbol]` transitions, with a last column for no symbol."""
        return np.frombuffer(self._table, np.int32).reshape(self.n_states, -1)

    @property
    def outcomes(self) -> Outcomes:
        """For each state, +1 if it accepts, -1 if it never can, and 0 otherwise."""
        return np.frombuffer(self._outcomes, np.int8)

    @property
    def achieved(self) -> bool:
        """Whether the task is done."""
        return self._outcomes == b"\x01"

    @property
    def failed(self) -> bool:
        """Whether the task can no longer be done."""
        return self._outcomes == b"\xff"

    @property
    def trivial(self) -> bool:
        """Whether the task is achieved or failed before any step."""
        return self.n_states == 1

    @property
    def waits(self) -> bool:
        """Whether a step with no symbol always leaves the task where it is."""
        return bool((self.table[:, -1] == np.arange(self.n_states)).all())

    def advance(self, symbol: Symbol) -> Task:
        """The minimal task that remains after one step."""
        return self.remainder(int(self.table[0, column(self._alphabet, symbol)]))

    def remainder(self, state: int) -> Task:
        """The task that remains in one of this task's states."""
        if state == 0:
            return self
        checked_states([state], self.n_states, "remainder")
        # Large tables stay out of the cache, which bounds its memory.
        return (_recent_remainder if len(self._table) < 4096 else _remainder)(self, int(state))

    def remainders(self) -> list[Task]:
        """Every task that this one can become, itself first: one for each state."""
        return [self.remainder(state) for state in range(self.n_states)]

    def accepts(self, word: Iterable[Symbol]) -> bool:
        """Whether these steps achieve the task."""
        table, state = self.table, 0
        for symbol in word:
            state = table[state, column(self._alphabet, symbol)]
        return bool(self.outcomes[state] > 0)

    def counterexample(self, other: Task) -> list[str | None] | None:
        """A shortest word that only one of the tasks accepts, or None if they are equal."""
        from radzoo.tasks.comparison import shortest_difference

        require_same(self._alphabet, other._alphabet)
        names, columns = (*self._alphabet, None), shortest_difference(self, other)
        return None if columns is None else [names[index] for index in columns]

    def over(self, alphabet: AlphabetLike) -> Task:
        """The same task over a reordered or larger alphabet. New symbols act as no symbol."""
        names = make_alphabet(alphabet)
        if names == self._alphabet:
            return self
        if not set(self._alphabet) <= set(names):
            raise ValueError(f"wrong alphabet: {show(self._alphabet)} is not part of {show(names)}")
        old = {name: index for index, name in enumerate(self._alphabet)}
        table = np.ascontiguousarray(self.table[:, [old.get(name, -1) for name in (*names, "")]])
        return Task(*automata.restart(table, self.outcomes.copy(), 0), names)

    def __and__(self, other: Task) -> Task:
        """The task of achieving both, in any order."""
        return self._combine(other, operator.and_) if isinstance(other, Task) else NotImplemented

    def __or__(self, other: Task) -> Task:
        """The task of achieving either."""
        return self._combine(other, operator.or_) if isinstance(other, Task) else NotImplemented

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Task):
            return NotImplemented
        return (
            self._table == other._table
            and self._outcomes == other._outcomes
            and self._alphabet == other._alphabet
        )

    def __hash__(self) -> int:
        return hash((self._table, self._outcomes))

    def __repr__(self) -> str:
        if self.table.size > 400:
            return f"<Task of {self.n_states} states over {show(self._alphabet)}>"
        text = (
            f"{self.table[:, :-1].tolist()}, accepting={np.flatnonzero(self.outcomes > 0).tolist()}"
        )
        if self._alphabet != make_alphabet(len(self._alphabet)):
            text += f", alphabet={list(self._alphabet)}"
        if not self.waits:
            text += f", no_symbol={self.table[:, -1].tolist()}"
        return f"Task.from_table({text})"

    def _repr_svg_(self) -> str | None:
        from radzoo.tasks.drawing import to_svg

        return to_svg(self)

    def _combine(self, other: Task, rule: Callable[[Any, Any], Any]) -> Task:
        require_same(self._alphabet, other._alphabet)
        table, pairs = automata.pair_up(self.table.copy(), other.table.copy(), 0, 0)
        mine, theirs = self.outcomes[pairs[:, 0]] > 0, other.outcomes[pairs[:, 1]] > 0
        return Task(*automata.minimise(table, rule(mine, theirs), 0), self._alphabet)


def _remainder(task: Task, state: int) -> Task:
    # Part of a minimal table is minimal, so numbering it again is enough. Numba compiles a second
    # version of a function for read-only arrays, which the copies avoid.
    return Task(*automata.restart(task.table.copy(), task.outcomes.copy(), state), task.alphabet)


_recent_remainder = lru_cache(maxsize=16_384)(_remainder)
