"""One task as JSON, and files that hold one task."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from radzoo.storage import PathLike, atomically, read_text
from radzoo.tasks.alphabet import AlphabetLike, make_alphabet
from radzoo.tasks.dfa import Dfa
from radzoo.tasks.ltl import compile_formula

DFA_KEYS = ("start", "transitions", "accepting", "no_symbol", "alphabet")


def read_automaton(
    path: PathLike,
    alphabet: AlphabetLike | None = None,
    propositions: AlphabetLike | None = None,
    endless: bool | None = None,
) -> Dfa:
    """See `Task.read`."""
    suffix = Path(path).suffix.lower()
    if suffix not in (".json", ".hoa"):
        raise ValueError(f"{path}: a task file ends in .json or .hoa")
    text = read_text(path)
    try:
        if suffix == ".json":
            return task_from_json(parse_json(text), alphabet)
        from radzoo.tasks.hoa import parse_hoa

        return parse_hoa(text, alphabet)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def write_automaton(task: Dfa, path: PathLike) -> None:
    """See `Task.write`."""
    if Path(path).suffix.lower() != ".json":
        raise ValueError(f"{path}: tasks are written to files that end in .json")
    with atomically(path) as scratch:
        scratch.write_text(json.dumps(task_to_json(task), ensure_ascii=False) + "\n", "utf-8")


def parse_json(text: str) -> dict[str, Any]:
    """Parses one JSON object, in which no key may repeat."""
    if not text.strip():
        raise ValueError("it is empty")
    try:
        parsed = json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, " * ("\n" in text) + f"column {error.colno}"
        raise ValueError(f"not valid JSON: {error.msg} ({where})") from None
    except RecursionError:
        raise ValueError("the JSON is nested too deeply") from None
    if not isinstance(parsed, dict):
        raise ValueError(f"expected a JSON object, not {type(parsed).__name__}")
    return parsed


def task_to_json(task: Dfa) -> dict[str, Any]:
    """A task as the object that stands on one line of a task set."""
    dfa = {
        "start": 0,
        "transitions": task.table[:, :-1].tolist(),
        "accepting": np.flatnonzero(task.outcomes > 0).tolist(),
    }
    if not task.waits:
        dfa["no_symbol"] = task.table[:, -1].tolist()
    if task.alphabet == make_alphabet(len(task.alphabet)):
        return {"dfa": dfa}
    return {"dfa": dfa, "alphabet": list(task.alphabet)}


def task_from_json(row: dict[str, Any], alphabet: AlphabetLike | None = None) -> Dfa:
    """The task of a `{"dfa": ...}` or `{"formula": ...}` object, or of a bare DFA object.

    Args:
        row: The parsed JSON.
        alphabet: The alphabet to express the task over. It names the columns of a table that does
            not name them itself.
    """
    if "transitions" in row:
        row = {"dfa": row}
    if ("dfa" in row) == ("formula" in row):
        raise ValueError('a task needs either "dfa" or "formula", and not both')
    names = row.get("alphabet", alphabet)
    if "formula" in row:
        task = compile_formula(row["formula"], names)
    else:
        dfa = row["dfa"]
        if not isinstance(dfa, dict) or not {"transitions", "accepting"} <= dfa.keys():
            raise ValueError('"dfa" must be an object with "transitions" and "accepting"')
        if unknown := dfa.keys() - DFA_KEYS:
            raise ValueError(f'"dfa" has the unknown key {min(unknown)!r}; it takes {DFA_KEYS}')
        if stray := (row.keys() & DFA_KEYS) - {"alphabet", *dfa}:
            raise ValueError(f'{min(stray)!r} belongs inside "dfa", not beside it')
        if row.get("alphabet") not in (None, dfa.get("alphabet", names)):
            raise ValueError('the alphabets inside "dfa" and beside it differ')
        arguments: dict[str, Any] = {"alphabet": names, **dfa}
        task = Dfa.from_table(**arguments)
    return task if alphabet is None else task.over(alphabet)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    parsed: dict[str, Any] = {}
    for key, value in pairs:
        if key in parsed:
            raise ValueError(f"the key {key!r} appears twice")
        parsed[key] = value
    return parsed
