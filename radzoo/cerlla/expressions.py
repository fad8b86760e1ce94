"""Boolean expressions over named symbols, read by a grammar."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from itertools import combinations, product
from typing import Any, NamedTuple, TypeVar

from lark import Lark, LarkError, Token, Tree

Value = TypeVar("Value")

AND = "&"
OR = "|"
NOT = "~"
MAX_CHARACTERS = 2_000
MAX_DEPTH = 50

_GRAMMAR = r"""
?any: all (_OR all)*
?all: unit (_AND unit)*
?unit: NAME | _NOT unit -> negated | "(" any ")"
_OR.2: /\|\|?|\u2228|or\b/i
_AND.2: /&&?|\u2227|and\b/i
_NOT.2: /[~!\u00ac]|not\b/i
NAME: /[^\W\d]\w*/
%ignore /\s+/
"""


@dataclass(frozen=True)
class Expression:
    """A symbol's name with no parts, or one of `&`, `|` and `~` with its operands."""

    head: str
    parts: tuple[Expression, ...] = ()

    @classmethod
    def parse(cls, text: str, symbols: Sequence[str]) -> Expression:
        """Reads `~`, `&` and `|`, tightest first, or `not`, `and` and `or`. Case is ignored."""
        if not isinstance(text, str) or len(text) > MAX_CHARACTERS:
            raise ValueError(f"an expression is text of at most {MAX_CHARACTERS} characters")
        try:
            tree = _parser().parse(text)
        except LarkError as error:
            column = getattr(error, "column", None)
            raise ValueError(f"{text!r} is not a Boolean expression: see column {column}") from None
        return _from_tree(tree, {symbol.casefold(): symbol for symbol in symbols}, MAX_DEPTH)

    @classmethod
    def join(cls, operator: str, parts: Sequence[Expression]) -> Expression:
        """The conjunction or disjunction of one or more parts."""
        return parts[0] if len(parts) == 1 else cls(operator, tuple(parts))

    def __invert__(self) -> Expression:
        return Expression(NOT, (self,))

    def __str__(self) -> str:
        looser = {NOT: (AND, OR), AND: (OR,)}.get(self.head, ())
        shown = [f"({part})" if part.head in looser else str(part) for part in self.parts]
        return NOT + shown[0] if self.head == NOT else f" {self.head} ".join(shown) or self.head

    @property
    def size(self) -> int:
        """How many symbols and operators it is written with."""
        return max(1, len(self.parts) - 1) + sum(part.size for part in self.parts)

    def evaluate(self, value_of: Callable[[str], Value], algebra: Algebra) -> Value:
        """Its value in an algebra, given each symbol's."""
        if not self.parts:
            return value_of(self.head)
        values = [part.evaluate(value_of, algebra) for part in self.parts]
        if self.head == NOT:
            return algebra.negation(values[0])
        return reduce(algebra.conjunction if self.head == AND else algebra.disjunction, values)

    def nodes(self) -> Iterator[Expression]:
        """Itself, and all that is within it."""
        yield self
        for part in self.parts:
            yield from part.nodes()

    def negation_normal(self, negate: bool = False) -> Expression:
        """The same meaning, or the opposite, with `~` on symbols alone."""
        if not self.parts:
            return ~self if negate else self
        if self.head == NOT:
            return self.parts[0].negation_normal(not negate)
        head = {AND: OR, OR: AND}[self.head] if negate else self.head
        return Expression(head, tuple(part.negation_normal(negate) for part in self.parts))


class Algebra(NamedTuple):
    """What AND, OR and NOT do to some kind of value."""

    conjunction: Callable[[Any, Any], Any]
    disjunction: Callable[[Any, Any], Any]
    negation: Callable[[Any], Any]


LOGIC = Algebra(lambda a, b: a & b, lambda a, b: a | b, lambda a: ~a)
"""The algebra of Boolean arrays."""


def symbol_names(count: int) -> list[str]:
    """The names that say nothing of what the symbols mean."""
    return [f"Symbol_{number}" for number in range(count)]


def short_expressions(symbols: Sequence[str]) -> list[Expression]:
    """Every symbol or its negation, and every AND or OR of two of those, shortest first."""
    signed = [(Expression(symbol), ~Expression(symbol)) for symbol in symbols]
    pairs = [pair for first, second in combinations(signed, 2) for pair in product(first, second)]
    joined = [Expression(operator, pair) for pair in pairs for operator in (AND, OR)]
    return sorted([*(e for both in signed for e in both), *joined], key=lambda e: e.size)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="any", parser="lalr")


def _from_tree(tree: Tree | Token, symbols: dict[str, str], depth_left: int) -> Expression:
    if isinstance(tree, Token):
        if tree.casefold() not in symbols:
            raise ValueError(f"unknown symbol {str(tree)!r}: use {', '.join(symbols.values())}")
        return Expression(symbols[tree.casefold()])
    if depth_left == 0:
        raise ValueError(f"an expression may be nested at most {MAX_DEPTH} deep")
    parts = tuple(_from_tree(child, symbols, depth_left - 1) for child in tree.children)
    return Expression({"any": OR, "all": AND, "negated": NOT}[str(tree.data)], parts)
