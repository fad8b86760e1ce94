"""The grammar of formulas. Operators bind as they do in Spot."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Any

from lark import Lark, Token, UnexpectedToken
from lark.lexer import Lexer
from lark.visitors import Transformer_NonRecursive, v_args

from radzoo.tasks.alphabet import Alphabet, is_numeral, show
from radzoo.tasks.ltl.bounds import MAX_STEPS, read_bounds
from radzoo.tasks.ltl.formula import Bounds, Formula
from radzoo.tasks.ltl.tokens import MEANINGS, clean, tokenise

MAX_CHARACTERS = 50_000

_GRAMMAR = """
?start: arrow
?arrow: xor | xor ARROW arrow -> infix
?xor: or | xor XOR or -> infix
?or: and | or OR and -> infix
?and: temporal | and AND temporal -> infix
?temporal: operand
         | operand TEMPORAL temporal -> infix
         | operand TEMPORAL BOUNDS temporal -> bounded_infix
?operand: PREFIX operand -> prefix
        | PREFIX BOUNDS operand -> bounded_prefix
        | CONSTANT -> prefix
        | NAME -> symbol
        | _OPEN arrow _CLOSE
%declare ARROW XOR OR AND TEMPORAL PREFIX BOUNDS CONSTANT NAME _OPEN _CLOSE
"""


def parse(text: str, alphabet: Alphabet | None = None) -> Formula:
    """Parses a formula. With an alphabet, every name must be in it."""
    if not isinstance(text, str):
        raise ValueError(f"a formula is text, not {type(text).__name__}")
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"the formula is too long: the limit is {MAX_CHARACTERS:,} characters")
    text = clean(text)
    tokens = list(tokenise(text, alphabet))
    if not tokens:
        raise ValueError("the formula is empty")
    if alphabet is None:
        _refuse_unclear_words(text, tokens)
        _refuse_unclear_digits(text, tokens)
    try:
        tree = _parser().parse(tokens)
    except UnexpectedToken as error:
        ended = error.token.type == "$END"
        problem = _complaint(error, ended) + _quoting_hint(tokens, alphabet)
        position = len(text.rstrip()) if ended else error.token.start_pos
        raise ValueError(f"{_place(text, position)}: {problem}") from None
    known = frozenset(alphabet or ())
    for token in tokens:
        if alphabet and token.type == "NAME" and token.value not in known:
            raise ValueError(
                f"{_place(text, token.start_pos)}: unknown symbol {token.value!r}; "
                f"the alphabet is {show(alphabet)}"
            )
    builder = _Builder(_all_bounds(text, tokens))
    builder.formula.root = builder.transform(tree)
    return builder.formula


class _Tokens(Lexer):
    """Hands Lark tokens that are ready, since splitting text depends on the alphabet."""

    def __init__(self, configuration: Any) -> None:
        pass

    def lex(self, tokens: list[Token]) -> Iterator[Token]:  # type: ignore[override]
        return iter(tokens)


@v_args(inline=True)
class _Builder(Transformer_NonRecursive):
    def __init__(self, bounds: dict[int | None, Bounds]) -> None:
        super().__init__()
        self.formula = Formula()
        self._bounds = bounds

    def symbol(self, name: Token) -> int:
        return self.formula.symbol(name.value)

    def prefix(self, operator: Token, *operands: int) -> int:
        return self.formula.apply(MEANINGS[operator], *operands)

    def infix(self, left: int, operator: Token, right: int) -> int:
        return self.formula.apply(MEANINGS[operator], left, right)

    def bounded_prefix(self, operator: Token, brackets: Token, *operands: int) -> int:
        bounds = self._bounds[brackets.start_pos]
        return self.formula.apply_within(MEANINGS[operator], bounds, *operands)

    def bounded_infix(self, left: int, operator: Token, brackets: Token, right: int) -> int:
        return self.bounded_prefix(operator, brackets, left, right)


def _refuse_unclear_words(text: str, tokens: list[Token]) -> None:
    for token in tokens:
        if token.type == "UNCLEAR":
            word = token.value[:40]
            raise ValueError(
                f"{_place(text, token.start_pos)}: {word} may be a name, or begin with an "
                f'operator. Write "{word}" in quotes, put a space after the operator, or list the '
                "names with alphabet= or propositions="
            )


def _refuse_unclear_digits(text: str, tokens: list[Token]) -> None:
    """Spot writes true and false as 1 and 0. Among words, they are unlikely to be names."""
    names = [token for token in tokens if token.type == "NAME"]
    numerals = {name.value for name in names if is_numeral(name)}
    if not numerals <= {"0", "1"} or all(map(is_numeral, names)):
        return
    for name in names:
        if name in numerals and text.startswith(name, name.start_pos):  # so not in quotes
            constant = "true" if name == "1" else "false"
            raise ValueError(
                f"{_place(text, name.start_pos)}: {name} may be a name or a constant. Write "
                f'"{name}" in quotes, write {constant}, or list the names with alphabet= or '
                "propositions="
            )


def _all_bounds(text: str, tokens: list[Token]) -> dict[int | None, Bounds]:
    """The bounds of a formula that parses, by their position in its text."""
    found = {}
    for operator, token in pairwise(tokens):
        if token.type == "BOUNDS":
            try:
                found[token.start_pos] = read_bounds(MEANINGS[operator], token.value)
            except ValueError as error:
                raise ValueError(f"{_place(text, token.start_pos)}: {error}") from None
    if sum(bounds.last or bounds.first for bounds in found.values()) > MAX_STEPS:
        raise ValueError(
            f"the formula is too large: its bounds add up to more than the limit of "
            f"{MAX_STEPS:,} steps"
        )
    return found


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer=_Tokens)


def _complaint(error: UnexpectedToken, ended: bool) -> str:
    found = "the end" if ended else repr(error.token.value)
    if error.token.type == "STRAY" and error.token.value in "\"'“":
        return "this quotation mark is never closed"
    if error.token.type == "STRAY" and error.token.value == "[":
        return "this '[' is never closed; bounds are written as in F[0,5] or X[3]"
    if "NAME" in error.expected:
        return f"expected a symbol or a subformula, but found {found}"
    if ended:
        return "a '(' is never closed"
    if error.token.type == "_CLOSE":
        return "this ')' closes nothing"
    return f"expected an operator such as &, | or U, but found {found}"


def _quoting_hint(tokens: list[Token], alphabet: Alphabet | None) -> str:
    clashes = [t for t in tokens if t.type != "NAME" and t.value in (alphabet or ())]
    return f'; for the symbol {clashes[-1]}, write "{clashes[-1]}" in quotes' if clashes else ""


def _place(text: str, position: int | None) -> str:
    """Where in the formula a position is, with the text around it."""
    position = position or 0
    line = text.count("\n", 0, position) + 1
    column = position - text.rfind("\n", 0, position)
    first = max(position - 40, 0)
    last = position + 40
    before = "..." if first > 0 else ""
    after = "..." if last < len(text) else ""
    where = f"line {line}, column {column}" if "\n" in text.rstrip() else f"column {column}"
    return f"{where} of the formula {before + text[first:last].strip() + after!r}"
