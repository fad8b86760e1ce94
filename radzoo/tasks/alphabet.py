"""Ordered alphabets of named symbols."""

import operator
import reprlib
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from numbers import Integral

Alphabet = tuple[str, ...]
AlphabetLike = int | Iterable[str | int]
Symbol = str | int | None
"""A name, an index into the alphabet, or None for a step with no symbol."""

MAX_SYMBOLS = 1_000


def make_alphabet(names: AlphabetLike) -> Alphabet:
    """Checks a list of names. A number n stands for the names "0" to "n-1"."""
    if isinstance(names, int):
        return _numbered(names)
    if isinstance(names, str | set | frozenset | dict) or not isinstance(names, Iterable):
        raise ValueError(f"an alphabet is an ordered list of names, not {reprlib.repr(names)}")
    alphabet = tuple(map(_name, islice(names, MAX_SYMBOLS + 1)))
    if not 1 <= len(alphabet) <= MAX_SYMBOLS:
        raise ValueError(f"an alphabet needs between 1 and {MAX_SYMBOLS:,} symbols")
    if len(set(alphabet)) < len(alphabet):
        raise ValueError(f"the alphabet names {Counter(alphabet).most_common(1)[0][0]!r} twice")
    return alphabet


def column(alphabet: Alphabet, symbol: Symbol) -> int:
    """The column of a transition table that `symbol` selects. The last is for no symbol."""
    if symbol is None:
        return len(alphabet)
    if isinstance(symbol, str):
        index = _columns(alphabet).get(unicodedata.normalize("NFC", symbol), -1)
    else:
        index = operator.index(symbol) if is_integer(symbol) else -1
    if not 0 <= index < len(alphabet):
        raise ValueError(f"unknown symbol {symbol!r}: the alphabet is {show(alphabet)}")
    return index


def require_same(expected: Alphabet, found: Alphabet) -> None:
    """Raises unless the two alphabets hold the same names in the same order."""
    if expected != found:
        raise ValueError(f"wrong alphabet: expected {show(expected)}, but got {show(found)}")


def show(alphabet: Alphabet) -> str:
    """An alphabet as it appears in messages."""
    names = ", ".join(alphabet[:30]) + (", ..." if len(alphabet) > 30 else "")
    return f"[{names}] ({len(alphabet)} symbols)"


def is_integer(value: object) -> bool:
    """Whether `value` is a Python or NumPy integer. Booleans are not."""
    return isinstance(value, Integral) and not isinstance(value, bool)


def is_numeral(name: str) -> bool:
    """Whether a name is an integer as Python prints it."""
    return name.removeprefix("-").isdecimal() and len(name) < 20 and str(int(name)) == name


def numbers_then_words(symbol: object) -> tuple[bool, int, str]:
    """The key that sorts symbols which come with no order: 2 before 10, and 10 before "a"."""
    name = str(symbol)
    return (False, int(name), "") if is_numeral(name) else (True, 0, name)


def _name(symbol: object) -> str:
    if not (is_integer(symbol) or (isinstance(symbol, str) and symbol.strip())):
        raise ValueError(
            f"a symbol's name is an integer or a non-empty string, not {reprlib.repr(symbol)}"
        )
    return unicodedata.normalize("NFC", str(symbol))


@lru_cache(maxsize=256)
def _numbered(count: int) -> Alphabet:
    """One tuple for all the rows of a task set."""
    return make_alphabet(range(count))


@lru_cache(maxsize=256)
def _columns(alphabet: Alphabet) -> dict[str, int]:
    return {name: index for index, name in enumerate(alphabet)}
