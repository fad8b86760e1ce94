"""From HOA text to a deterministic automaton whose steps carry at most one symbol."""

import operator
import re
from dataclasses import dataclass
from functools import cache, reduce
from itertools import islice
from typing import Any, NamedTuple

from lark import Lark, Token, Tree, UnexpectedInput

from radzoo.tasks.alphabet import Alphabet, make_alphabet
from radzoo.tasks.tables import check_size

MAX_CHARACTERS = 5_000_000
MAX_TOKENS = 1_000_000
MAX_TERM_CHARACTERS = 100_000

# A label in the body is one token, and is parsed apart, because Spot repeats the same few terms.
_GRAMMAR = r"""
automaton: header* "--BODY--" state* "--END--"
?header: KEY (NUMBER | WORD | STRING | AMPERSAND | DENIED)* -> item
       | "Alias:" ALIAS any -> alias
       | "Acceptance:" NUMBER any -> acceptance
state: "State:" [LABEL] NUMBER [STRING] [marks] edge*
edge: [LABEL] targets [marks]
targets: NUMBER ("&" NUMBER)*
marks: "{" NUMBER* "}"

?any: all ("|" all)*
?all: term ("&" term)*
?term: "!" term -> negation
     | "(" any ")"
     | (NUMBER | ALIAS | WORD) -> atom
     | WORD "(" term ")" -> visits

AMPERSAND: "&"
DENIED: /![a-z][\w-]+/
KEY.2: /(?!Alias:|Acceptance:|State:)[A-Za-z_][\w.-]*:/
WORD: /(?![\w.-]*:)[A-Za-z_][\w.]*(-[\w.]+)*/
ALIAS: /@[\w-]+/
NUMBER: /[0-9]{1,9}(?![0-9])/
STRING: /"(?:[^"\\]++|\\.)*+"/s
LABEL: /\[[^\[\]]*\]/
%ignore /\s+/
%ignore /\/\*.*?\*\//s
"""
_HEADERS = ("HOA", "States", "Start", "AP", "Alias", "Acceptance")
_ROUGH_TOKEN = re.compile(r"\[[^\[\]]*+\]|[\w:]+|\S")
_AUTOMATA = re.compile(r"--END--\s*HOA:")


class Edge(NamedTuple):
    """A transition, with the acceptance marks of its own and of the state that it leaves."""

    target: int
    marks: frozenset[int]


@dataclass
class Automaton:
    """What a HOA file says.

    Attributes:
        names: The atomic propositions, in the file's order.
        start: The initial state.
        steps: For each state, the edge for each name and, last, for no symbol. None rejects.
        edges: Every edge with its source, those that need two symbols at once included.
        marked: The marks written on states.
        required: The marks that an accepted infinite run sees again and again.
        properties: The properties that the file declares or denies.
        title: The file's `name:`, where Spot writes the formula.
    """

    names: Alphabet
    start: int
    steps: dict[int, list[Edge | None]]
    edges: list[tuple[int, Edge]]
    marked: dict[int, frozenset[int]]
    required: frozenset[int]
    properties: set[str]
    title: str


def read_automaton(text: str) -> Automaton:
    """Parses and checks one automaton."""
    items = _syntax_tree(text).children
    header = _Header([item for item in items if item.data != "state"])
    automaton = Automaton(
        header.names, header.start, {}, [], {}, header.required, header.properties, header.title
    )
    for item in items:
        if item.data == "state":
            _add_state(automaton, header, *item.children)
    return automaton


class _Header:
    """The header's facts, which give states, marks and labels their meaning."""

    def __init__(self, items: list[Any]) -> None:
        values: dict[str, list[Any]] = {}
        aliases = []
        self.properties: set[str] = set()
        for item in items:
            first, *rest = item.children
            key = first[:-1] if item.data == "item" else item.data.capitalize()
            if key == "Alias":
                aliases.append(item.children)
            elif key == "properties":
                self.properties.update(word.lstrip("!") for word in rest)
            elif key == "Start" and (key in values or len(rest) > 1):
                raise _error(first, "the automaton is non-deterministic: it has several starts")
            elif key[0].isupper() and (key not in _HEADERS or key in values):
                raise _error(first, f"the header {key!r} is unknown or repeated")
            else:
                values[key] = rest if item.data == "item" else item.children
        if values.get("HOA") not in (["v1"], ["v1.1"]):
            raise ValueError("a HOA file begins with 'HOA: v1'")
        if missing := [key for key in ("Start", "Acceptance") if not values.get(key)]:
            raise ValueError(f"the header has no '{missing[0]}:'")
        self.n_states = _number(values["States"][0]) if values.get("States") else None
        self.names = _names(*values["AP"]) if values.get("AP") else ()
        self.title = " ".join(_text(t) for t in values.get("name", []) if t.type == "STRING")
        check_size(self.n_states or 1, len(self.names))
        self.start = self.state(values["Start"][0])
        self.n_marks = int(values["Acceptance"][0])
        self.required = self._required(*values["Acceptance"])
        # A label's meaning is the set of steps that satisfy it, as bits: one for each name, and
        # all the higher ones for the step with no symbol.
        self._meanings = {"t": -1, "f": 0} | {str(i): 1 << i for i in range(len(self.names))}
        for alias, expression in aliases:
            self._meanings[alias] = self._evaluate(expression, alias)

    def state(self, token: Token) -> int:
        """A state's number, checked."""
        number = _number(token)
        if self.n_states is not None and number >= self.n_states:
            raise _error(token, f"there is no state {number}: the header declares {self.n_states}")
        return number

    def marks(self, tree: Any) -> frozenset[int]:
        """The marks between braces, checked."""
        tokens = tree.children if tree else []
        for token in tokens:
            if int(token) >= self.n_marks:
                raise _error(token, f"the acceptance condition declares no mark {token}")
        return frozenset(map(int, tokens))

    def steps(self, label: Token) -> int:
        """The steps that satisfy a label, as bits."""
        text, steps = label[1:-1], 0
        for term in [text] if "(" in text or "/*" in text else text.split("|"):
            if len(term) > MAX_TERM_CHARACTERS:
                raise _error(
                    label, f"the label is too long: over {MAX_TERM_CHARACTERS:,} characters"
                )
            if term not in self._meanings:
                try:
                    self._meanings[term] = self._evaluate(_parser().parse(term, "any"), label)
                except UnexpectedInput:
                    raise _error(label, f"the label {label[:60]!r} is malformed") from None
            steps |= self._meanings[term]
        return steps

    def _evaluate(self, expression: Any, where: Token) -> int:
        value: dict[int, int] = {}
        for node in expression.iter_subtrees():
            if node.data in ("atom", "visits"):
                atom = node.children[0]
                if node.data == "visits" or atom not in self._meanings:
                    raise _error(where, f"the header declares no proposition or alias {atom}")
                value[id(node)] = self._meanings[atom]
                continue
            operands = [value[id(child)] for child in node.children]
            joined = reduce(operator.or_ if node.data == "any" else operator.and_, operands)
            value[id(node)] = ~joined if node.data == "negation" else joined
        return value[id(expression)]

    def _required(self, where: Token, condition: Any) -> frozenset[int]:
        required, pending = [], [condition]
        for term in pending:
            first, last = term.children[0], term.children[-1]
            if term.data == "all":
                pending.extend(term.children)
            elif term.data == "visits" and first == "Inf" and last.data == "atom":
                required.append(_number(last.children[0]))
            elif term.data != "atom" or first != "t":
                raise _error(
                    where,
                    "the acceptance condition has no finite reading: it must be Büchi's, "
                    "such as 'Inf(0)', which ltl2tgba -BD and ltlf2dfa write",
                )
        return frozenset(required)


def _add_state(automaton: Automaton, header: _Header, *parts: Any) -> None:
    state_label, number, _, state_marks, *edges = parts
    state, n_names = header.state(number), len(header.names)
    if state in automaton.steps:
        raise _error(number, f"state {state} is defined twice")
    check_size(len(automaton.steps) + 1, n_names)
    row = automaton.steps[state] = [None] * (n_names + 1)
    automaton.marked[state] = header.marks(state_marks)
    for index, tree in enumerate(edges):
        label, targets, marks = tree.children
        target = targets.children[0]
        if len(targets.children) > 1:
            raise _error(target, "the automaton is alternating, not deterministic")
        if label or state_label:
            steps = header.steps(label or state_label)
        elif len(edges) != 2**n_names:
            raise _error(target, f"edges with no labels must number 2^{n_names} for a state")
        else:  # implicit labels: the edge's index is the valuation
            steps = 1 << n_names if index == 0 else index * (index.bit_count() == 1)
        edge = Edge(header.state(target), header.marks(marks) | automaton.marked[state])
        automaton.edges.append((state, edge))
        steps &= (2 << n_names) - 1
        while steps:
            column = steps.bit_length() - 1
            steps ^= 1 << column
            if row[column] not in (None, edge):
                step = repr(header.names[column]) if column < n_names else "no symbol"
                raise _error(
                    target,
                    f"the automaton is non-deterministic: state {state} has two edges for {step}. "
                    "Spot's ltlf2dfa always writes a deterministic one",
                )
            row[column] = edge


def _syntax_tree(text: str) -> Tree[Any]:
    if not isinstance(text, str):
        raise ValueError(f"HOA is text, not {type(text).__name__}")
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"the HOA is too long: the limit is {MAX_CHARACTERS:,} characters")
    if _AUTOMATA.search(text):
        raise ValueError("the file holds several automata, but a task is one")
    # Before the seconds and the memory that parsing so much would take.
    check_size(text.count("State:"), 0)
    if any(islice(_ROUGH_TOKEN.finditer(text), MAX_TOKENS, None)):
        raise ValueError(f"the HOA is too long: the limit is {MAX_TOKENS:,} words and labels")
    text = text.removeprefix("\ufeff")
    if not text.strip():
        raise ValueError("the HOA is empty")
    try:
        return _parser().parse(text, "automaton")
    except UnexpectedInput as error:
        if getattr(error, "token", None) == "":
            raise ValueError("not valid HOA: the text stops before '--END--'") from None
        found = text[error.pos_in_stream :][:30].partition("\n")[0]
        raise ValueError(
            f"line {error.line}, column {error.column}: not valid HOA at {found!r}"
        ) from None


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", start=["automaton", "any"])


def _names(count: Token, *strings: Token) -> Alphabet:
    if _number(count) != len(strings) or any(string.type != "STRING" for string in strings):
        raise _error(count, f"'AP: {count}' must be followed by that many names in quotes")
    return make_alphabet(map(_text, strings)) if strings else ()


def _text(string: Token) -> str:
    return re.sub(r"\\(.)", r"\1", string[1:-1])


def _number(token: Token) -> int:
    if token.type != "NUMBER":
        raise _error(token, f"expected a number, but found {token.value!r}")
    return int(token)


def _error(token: Token, problem: str) -> ValueError:
    return ValueError(f"line {token.line}: {problem}")
