"""Guards: the Boolean conditions, such as `key & !lava`, that files put on an automaton's edges."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import TypeVar

Guard = tuple[str, ...]
"""Atoms as they were written, and the operators `!`, `&` and `|`, in postfix order."""

MAX_CHARACTERS = 1_000_000

CONSTANTS = {"True": True, "true": True, "False": False, "false": False}

_WORD = r"\w+(?:[-.]\w+)*"
_TOKEN = re.compile(r'(?P<atom>"(?:[^"\\]++|\\.)*+"|[\w@][\w.-]*+)|&&?|\|\|?|\S', re.DOTALL)
_BINDING = {"(": 0, "|": 1, "&": 2, "!": 3}

Value = TypeVar("Value")


@lru_cache(maxsize=4096)
def parse_guard(text: str) -> Guard:
    """Parses atoms joined by `!`, `&`, `|` and parentheses, however deeply they nest."""
    _check_length(text)
    postfix: list[str] = []
    pending = ["("]
    wants_operand = True
    for match in _TOKEN.finditer(unicodedata.normalize("NFC", text) + ")"):
        token = match[0] if match.lastgroup else match[0][0]
        if not pending:
            break
        if wants_operand and match.lastgroup:
            postfix.append(token)
            wants_operand = False
        elif wants_operand and token in "!(":
            pending.append(token)
        elif not wants_operand and token in "&|)":
            while _BINDING[pending[-1]] >= _BINDING.get(token, 1):
                postfix.append(pending.pop())
            if token == ")":
                pending.pop()
            else:
                pending.append(token)
                wants_operand = True
        else:
            break
    else:
        if not pending:
            return tuple(postfix)
    raise ValueError(
        f"{text!r:.100} is malformed: a guard is names joined by !, & and |, with parentheses"
    )


def fold(
    guard: Guard,
    atom: Callable[[str], Value],
    negation: Callable[[Value], Value],
    both: Callable[[Value, Value], Value],
    either: Callable[[Value, Value], Value],
) -> Value:
    """The value of a guard, given the meaning of its atoms and of each operator."""
    values: list[Value] = []
    for token in guard:
        if token == "!":
            values.append(negation(values.pop()))
        elif token in ("&", "|"):
            right = values.pop()
            join = both if token == "&" else either
            values.append(join(values.pop(), right))
        else:
            values.append(atom(token))
    return values[0]


def names_in(guard: Guard) -> set[str]:
    """The names that a guard mentions."""
    return {unquoted(token) for token in guard if token not in _BINDING and token not in CONSTANTS}


def write_guard(cubes: Iterable[Iterable[tuple[str, bool]]], spaced: bool = True) -> str:
    """A disjunction of conjunctions of names, each with the value that it must have, as text."""
    space = " " if spaced else ""
    terms = [
        f"{space}&{space}".join(_literal(name, value) for name, value in cube) or "True"
        for cube in cubes
    ]
    text = f"{space}|{space}".join(terms) or "False"
    _check_length(text)
    return text


def quoted(name: str) -> str:
    """A name between double quotation marks, as guards, formulas and HOA all write it."""
    return '"' + re.sub(r'(["\\])', r"\\\1", name) + '"'


def unquoted(atom: str) -> str:
    """The name that an atom spells, with or without quotation marks."""
    return re.sub(r"(?s)\\(.)", r"\1", atom[1:-1]) if atom.startswith('"') else atom


def _check_length(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"the guard is too long: the limit is {MAX_CHARACTERS:,} characters")


def _literal(name: str, value: bool) -> str:
    is_plain = re.fullmatch(_WORD, name) and name not in CONSTANTS
    atom = name if is_plain else quoted(name)
    return atom if value else f"!{atom}"
