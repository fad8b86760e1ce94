"""Ordered alphabets of named symbols."""

import operator
import reprlib
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from functools import lru_cache
from itertools import islice
from numbers import Integral
from typing import Any

Alphabet = tuple[str, ...]
AlphabetLike = int | Iterable[str | int]
Symbol = str | int | None
"""A name, an index into the alphabet, or None for a step with no symbol."""

Label = Symbol | Set[str] | Sequence[str]
"""What a step carries: one symbol or none, or the set of all the names that hold."""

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


def column(alphabet: Alphabet, symbol: Label) -> int:
    """The column of a transition table that a step selects. The last is for no symbol."""
    return min(holding(alphabet, symbol, exclusive=True), default=len(alphabet))


def holding(alphabet: Alphabet, label: Label, exclusive: bool = False) -> frozenset[int]:
    """The places of the names that hold on a step. If `exclusive`, two at once are an error."""
    if label is None:
        return frozenset()
    # A list of numbers could be places, or a flag for each name.
    names = isinstance(label, list | tuple) and all(isinstance(name, str) for name in label)
    if not names and not isinstance(label, Set):
        return frozenset([_place(alphabet, label)])
    places = frozenset(_place(alphabet, name) for name in label)  # type: ignore[union-attr]
    if exclusive and len(places) > 1:
        raise too_many_names(alphabet, places)
    return places


def too_many_names(alphabet: Alphabet, places: Iterable[int]) -> ValueError:
    """The error for a step with several names, in a task over an alphabet."""
    names = " and ".join(repr(alphabet[place]) for place in sorted(places))
    return ValueError(
        f"{names} hold on one step, but a task over an alphabet takes at most one: "
        "make it with propositions= in place of alphabet="
    )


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


def _place(alphabet: Alphabet, symbol: Any) -> int:
    places = _columns(alphabet)
    if isinstance(symbol, str):
        place = places.get(unicodedata.normalize("NFC", symbol), -1)
    elif is_integer(symbol):
        place = operator.index(symbol)
        looks_like_a_name = str(place) in places or (
            0 <= place < len(alphabet) and all(map(is_numeral, alphabet))
        )
        if looks_like_a_name and places.get(str(place)) != place:
            raise ValueError(
                f"ambiguous symbol {place}: an integer could be a name or a place in the alphabet "
                f"{show(alphabet)}. Give the name as text, such as {alphabet[0]!r}"
            )
    else:
        place = -1
    if not 0 <= place < len(alphabet):
        raise ValueError(f"unknown symbol {symbol!r}: the alphabet is {show(alphabet)}")
    return place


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
