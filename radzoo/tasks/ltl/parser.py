"""The grammar of formulas. Operators bind as they do in Spot."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from lark import Lark, Token, UnexpectedToken
from lark.lexer import Lexer
from lark.visitors import Transformer_NonRecursive, v_args

from radzoo.tasks.alphabet import Alphabet, show
from radzoo.tasks.ltl.formula import Formula
from radzoo.tasks.ltl.tokens import MEANINGS, clean, tokenise

MAX_CHARACTERS = 50_000

_GRAMMAR = """
?start: arrow
?arrow: xor | xor ARROW arrow -> infix
?xor: or | xor XOR or -> infix
?or: and | or OR and -> infix
?and: temporal | and AND temporal -> infix
?temporal: operand | operand TEMPORAL temporal -> infix
?operand: PREFIX operand -> prefix
        | CONSTANT -> prefix
        | NAME -> symbol
        | _OPEN arrow _CLOSE
%declare ARROW XOR OR AND TEMPORAL PREFIX CONSTANT NAME _OPEN _CLOSE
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
                f"{_place(text, token.start_pos or 0)}: unknown symbol {token.value!r}; "
                f"the alphabet is {show(alphabet)}"
            )
    builder = _Builder()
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
    def __init__(self) -> None:
        super().__init__()
        self.formula = Formula()

    def symbol(self, name: Token) -> int:
        return self.formula.symbol(name.value)

    def prefix(self, operator: Token, *operands: int) -> int:
        return self.formula.apply(MEANINGS[operator], *operands)

    def infix(self, left: int, operator: Token, right: int) -> int:
        return self.formula.apply(MEANINGS[operator], left, right)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer=_Tokens)


def _complaint(error: UnexpectedToken, ended: bool) -> str:
    found = "the end" if ended else repr(error.token.value)
    if error.token.type == "STRAY" and error.token.value in "\"'“":
        return "this quotation mark is never closed"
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


def _place(text: str, position: int) -> str:
    """Where in the formula a position is, with the text around it."""
    line, column = text.count("\n", 0, position) + 1, position - text.rfind("\n", 0, position)
    first, last = max(position - 40, 0), position + 40
    excerpt = "..." * (first > 0) + text[first:last].strip() + "..." * (last < len(text))
    where = f"line {line}, " * ("\n" in text.rstrip()) + f"column {column}"
    return f"{where} of the formula {excerpt!r}"
