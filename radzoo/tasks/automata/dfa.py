"""A finite task over an alphabet, as a dense table."""

from __future__ import annotations

import operator
from collections.abc import Callable, Collection, Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from radzoo.tasks.alphabet import Alphabet, AlphabetLike, make_alphabet, require_same, show
from radzoo.tasks.automata import dense
from radzoo.tasks.automata.dense import Outcomes, Table
from radzoo.tasks.automata.diagrams import Diagrams
from radzoo.tasks.automata.machine import Kind, Leaf, Machine
from radzoo.tasks.automata.tables import checked_states, checked_table

_VERDICTS = {b"\x01": 1, b"\xff": -1}


class Dfa:
    """A minimal table, numbered breadth first from state 0, so that its bytes are its identity.

    It offers what a `Machine` does, and compiled code makes it far quicker to sample and combine.

    Args:
        table: `[states, symbols + 1]`, canonical already. The last column is for no symbol.
        outcomes: `[states]`: +1 for the accepting sink, -1 for the rejecting one, and 0 otherwise.
        alphabet: The names of the columns.
    """

    __slots__ = ("alphabet", "outcome_bytes", "table_bytes")

    kind = Kind.FINITE
    exclusive = True

    def __init__(self, table: Table, outcomes: Outcomes, alphabet: Alphabet) -> None:
        self.table_bytes = table.tobytes()
        self.outcome_bytes = outcomes.tobytes()
        self.alphabet = alphabet

    @classmethod
    def minimal(
        cls, table: Table, accepting: NDArray[np.bool_], alphabet: Alphabet, start: int = 0
    ) -> Dfa:
        """The task of any table that has the column for no symbol."""
        return cls(*dense.minimise(table, accepting, start), alphabet)

    @classmethod
    def from_table(
        cls,
        transitions: Any,
        accepting: Iterable[int],
        start: int = 0,
        alphabet: AlphabetLike | None = None,
        no_symbol: Iterable[int] | None = None,
    ) -> Dfa:
        """Checks a table that a user wrote. `Task.from_table` describes the arguments."""
        table = checked_table(transitions, no_symbol)
        n_states, n_symbols = len(table), table.shape[1] - 1
        names = make_alphabet(n_symbols if alphabet is None else alphabet)
        if len(names) != n_symbols:
            raise ValueError(f"transitions has {n_symbols} columns for the alphabet {show(names)}")
        accepts = np.zeros(n_states, np.bool_)
        accepts[checked_states(accepting, n_states, "accepting")] = True
        checked_states([start], n_states, "start")
        return cls.minimal(table, accepts, names, int(start))

    @property
    def table(self) -> Table:
        """The transitions, read-only."""
        return np.frombuffer(self.table_bytes, np.int32).reshape(self.n_states, -1)

    @property
    def outcomes(self) -> Outcomes:
        """Each state's outcome, read-only."""
        return np.frombuffer(self.outcome_bytes, np.int8)

    @property
    def n_states(self) -> int:
        """The number of states, sinks included."""
        return len(self.outcome_bytes)

    @property
    def verdict(self) -> int:
        """+1 if the task is achieved before any step, -1 if it has failed, and 0 otherwise."""
        return _VERDICTS.get(self.outcome_bytes, 0)

    @property
    def waits(self) -> bool:
        """Whether a step with no symbol always leaves the task where it is."""
        return bool((self.table[:, -1] == np.arange(self.n_states)).all())

    @property
    def mentioned(self) -> Alphabet:
        """The symbols that differ from a step with none, in order."""
        matters = (self.table[:, :-1] != self.table[:, -1:]).any(0)
        return tuple(self.alphabet[place] for place in np.flatnonzero(matters))

    @property
    def nbytes(self) -> int:
        """About how much memory it takes."""
        return len(self.table_bytes)

    @property
    def steps_left(self) -> list[int]:
        """For each state, the fewest steps that achieve the task, or -1 if none do."""
        return dense.steps_to_acceptance(self.table.copy(), self.outcomes.copy()).tolist()

    @property
    def machine(self) -> Machine:
        """The same automaton with guards, and with the same numbers for its states."""
        return _as_machine(self)

    def step(self, state: int, holding: Collection[int]) -> Leaf:
        """The target and output of the step that carries one symbol, by its place, or none."""
        return int(self.table[state, min(holding, default=-1)]), 0

    def remainder(self, state: int) -> Dfa:
        """The task that remains in a state. Part of a minimal table is minimal."""
        # Numba compiles a second version of a function for read-only arrays, which copies avoid.
        return Dfa(*dense.restart(self.table.copy(), self.outcomes.copy(), state), self.alphabet)

    def over(self, alphabet: AlphabetLike) -> Dfa:
        """The same task over other symbols, which include all that it mentions."""
        names = make_alphabet(alphabet)
        if missing := [name for name in self.mentioned if name not in names]:
            raise ValueError(f"wrong alphabet: {missing[0]!r} is not one of {show(names)}")
        old = {name: index for index, name in enumerate(self.alphabet)}
        table = np.ascontiguousarray(self.table[:, [old.get(name, -1) for name in (*names, "")]])
        return Dfa(*dense.restart(table, self.outcomes.copy(), 0), names)

    def combine(self, other: Dfa, rule: Callable[[Any, Any], Any]) -> Dfa:
        """The product, which accepts where `rule` holds of the two sides' acceptance."""
        require_same(self.alphabet, other.alphabet)
        table, pairs = dense.pair_up(self.table.copy(), other.table.copy(), 0, 0)
        mine = self.outcomes[pairs[:, 0]] > 0
        theirs = other.outcomes[pairs[:, 1]] > 0
        return Dfa.minimal(table, rule(mine, theirs), self.alphabet)

    def __and__(self, other: Dfa) -> Dfa:
        return self.combine(other, operator.and_)

    def __or__(self, other: Dfa) -> Dfa:
        return self.combine(other, operator.or_)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Dfa):
            return NotImplemented
        return (
            self.table_bytes == other.table_bytes
            and self.outcome_bytes == other.outcome_bytes
            and self.alphabet == other.alphabet
        )

    def __hash__(self) -> int:
        return hash((self.table_bytes, self.outcome_bytes))


Automaton = Dfa | Machine
"""What lies under a task or a reward machine."""


@lru_cache(maxsize=64)
def _as_machine(dfa: Dfa) -> Machine:
    diagrams = Diagrams()
    leaves = [diagrams.leaf((state, 0)) for state in range(dfa.n_states)]
    roots = [
        diagrams.by_symbol({place: leaves[state] for place, state in enumerate(row)}, leaves[idle])
        for *row, idle in dfa.table.tolist()
    ]
    states = range(dfa.n_states)
    return Machine.pack(
        Kind.FINITE, dfa.alphabet, True, diagrams, roots, dfa.outcomes.tolist(), states
    )
