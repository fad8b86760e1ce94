"""Checks on the transition tables that users write."""

import reprlib
from collections.abc import Iterable, Sized
from typing import Any

import numpy as np

from radzoo.tasks.alphabet import is_integer
from radzoo.tasks.automata.dense import MAX_STATES, MAX_TRANSITIONS, Table


def check_size(n_states: int, n_symbols: int) -> None:
    """Refuses an automaton past the stated limits."""
    if n_states > MAX_STATES or n_states * (n_symbols + 1) > MAX_TRANSITIONS:
        raise ValueError(
            f"the task is too large: the limits are {MAX_STATES:,} states "
            f"and {MAX_TRANSITIONS:,} transitions"
        )


def checked_states(states: Any, n_states: int, what: str) -> list[int]:
    """`states` as a list, once each is known to be the number of a state."""
    if hasattr(states, "tolist"):
        states = states.tolist()
    if isinstance(states, str | dict) or not isinstance(states, Iterable):
        raise ValueError(f"{what} must be a list of state numbers, not {reprlib.repr(states)}")
    # Spreadsheets and float arrays write 1 as 1.0.
    states = [int(s) if isinstance(s, float) and s.is_integer() else s for s in states]
    for state in states:
        if not (type(state) is int or is_integer(state)):
            raise ValueError(f"{what} names state {reprlib.repr(state)}, which is no whole number")
        if not 0 <= state < n_states:
            raise ValueError(f"{what} names state {state}, but states are 0 to {n_states - 1}")
    return states


def checked_table(transitions: Any, no_symbol: Any) -> Table:
    """The table for `transitions[state][symbol]`, with the column for no symbol added."""
    if isinstance(transitions, str | dict) or not isinstance(transitions, Sized):
        raise ValueError("transitions must be a list with one row for each state")
    n_states = len(transitions)
    if n_states == 0:
        raise ValueError("transitions is empty: a task needs at least one state")
    rows: list[list[int]] = []
    for state, row in enumerate(transitions):  # type: ignore[arg-type, var-annotated]
        rows.append(checked_states(row, n_states, f"row {state} of transitions"))
        if state == 0:
            check_size(n_states, len(rows[0]))
        elif len(row := rows[-1]) != len(rows[0]):
            raise ValueError(
                f"row {state} of transitions has {len(row)} entries, but row 0 has {len(rows[0])}"
            )
    idle = checked_states(
        range(n_states) if no_symbol is None else no_symbol, n_states, "no_symbol"
    )
    if len(idle) != n_states:
        raise ValueError(f"no_symbol has {len(idle)} entries for {n_states} states")
    return np.array([[*row, target] for row, target in zip(rows, idle, strict=True)], np.int32)
