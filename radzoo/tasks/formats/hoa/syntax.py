"""From HOA text to what the file says, before any meaning is given to its steps or marks."""

import re
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice
from typing import Any, NamedTuple

from lark import Lark, Token, Tree, UnexpectedInput

from radzoo.tasks.alphabet import Alphabet, make_alphabet
from radzoo.tasks.automata.tables import check_size
from radzoo.tasks.formats.guards import Guard, parse_guard, unquoted

MAX_CHARACTERS = 5_000_000
MAX_TOKENS = 1_000_000

OWN_HEADER = "radzoo-task"
"""The header in which a file says how it is to be read. Other tools pass over it."""

_GRAMMAR = r"""
automaton: header* "--BODY--" state* "--END--"
header: KEY (NUMBER | WORD | STRING | ALIAS | SIGN)*
state: "State:" [LABEL] NUMBER [STRING] [marks] edge*
edge: [LABEL] targets [marks]
targets: NUMBER ("&" NUMBER)*
marks: "{" NUMBER* "}"

KEY.2: /(?!State:)[A-Za-z_](?:(?!--BODY--)[\w.-])*+:/
WORD: /[A-Za-z_](?:(?!--BODY--)[\w.-])*+(?!:)/
ALIAS: /@(?:(?!--BODY--)[\w-])+/
SIGN: /[!&|()]/
NUMBER: /[0-9]{1,9}(?![0-9])/
STRING: /"(?:[^"\\]++|\\.)*+"/s
LABEL: /\[[^\[\]]*\]/
%ignore /\s+/
"""
_HEADERS = ("HOA", "States", "Start", "AP", "Acceptance")
_OWN_WORDS = ({"finite", "endless"}, {"alphabet", "propositions"})
_ROUGH_TOKEN = re.compile(r"\[[^\[\]]*+\]|[\w:]+|\S")
_LANDMARK = re.compile(r'"(?:[^"\\]++|\\.)*+"?|/\*|--END--|--ABORT--', re.DOTALL)
_COMMENT_SIGN = re.compile(r"/\*|\*/")
_VISITS = re.compile(r"\b(Inf|Fin) \( (! )?([0-9]+) \)")


class Edge(NamedTuple):
    """A transition.

    Attributes:
        label: A guard over the propositions' numbers and the aliases. An implicit label is the
            number whose bits are the propositions that hold.
        target: The next state.
        marks: Its acceptance marks, with those of the state that it leaves.
        line: Where the file has it.
    """

    label: Guard | int
    target: int
    marks: frozenset[int]
    line: int | None


@dataclass
class HoaFile:
    """What a HOA file says. Its `properties:` are not kept, since they change no meaning.

    Attributes:
        names: The atomic propositions, in the file's order.
        start: The initial state.
        edges: The edges that leave each state.
        marked: The marks written on each state.
        aliases: The guard of each alias, in the order of their definitions.
        acceptance: A guard over `t`, `f` and atoms such as `Inf.0` and `Fin.1`. Marks are numbered
            afresh, and a negated one, as in `Inf(!0)`, is a mark of its own.
        required: For (generalised) Büchi acceptance, the marks that must recur. Otherwise None.
        title: The file's `name:`, where translators write the formula.
        tool: The name in its `tool:`.
        declared: The words of its `radzoo-task:`.
    """

    names: Alphabet
    start: int
    edges: dict[int, list[Edge]]
    marked: dict[int, frozenset[int]]
    aliases: dict[str, Guard]
    acceptance: Guard
    required: frozenset[int] | None
    title: str
    tool: str
    declared: set[str]

    @cached_property
    def marks_states(self) -> bool:
        """Whether any mark is written on a state."""
        return any(self.marked.values())


def parse_file(text: str) -> HoaFile:
    """Parses and checks one automaton."""
    items = _syntax_tree(text).children
    header = _Header([item for item in items if item.data == "header"])
    file = HoaFile(
        names=header.names,
        start=header.state(header.values["Start"][0]),
        edges={},
        marked={},
        aliases=header.aliases,
        acceptance=header.acceptance,
        required=header.required(),
        title=header.string("name"),
        tool=header.string("tool"),
        declared=header.declared(),
    )
    for item in items:
        if item.data == "state":
            _add_state(file, header, *item.children)
    return file


def check_length(text: str) -> None:
    """Refuses a text past the limits, before the time and memory that parsing it would take."""
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"the HOA is too long: the limit is {MAX_CHARACTERS:,} characters")
    check_size(text.count("State:"), 0)
    if any(islice(_ROUGH_TOKEN.finditer(text), MAX_TOKENS, None)):
        raise ValueError(f"the HOA is too long: the limit is {MAX_TOKENS:,} words and labels")


class _Header:
    """The header's facts, against which states, marks and labels are checked."""

    def __init__(self, items: list[Any]) -> None:
        self.values: dict[str, list[Token]] = {}
        definitions = []
        for item in items:
            first, *rest = item.children
            key = first[:-1]
            if key == "Alias":
                definitions.append((first, rest))
            elif key == "Start" and (key in self.values or len(rest) > 1):
                raise _error(first, "the automaton is non-deterministic: it has several starts")
            elif key[0].isupper() and (key not in _HEADERS or key in self.values):
                raise _error(first, f"the header {key!r} is unknown or repeated")
            else:
                self.values.setdefault(key, []).extend(rest)
        if self.values.get("HOA") not in (["v1"], ["v1.1"]):
            raise ValueError("a HOA file begins with 'HOA: v1'")
        if missing := [key for key in ("Start", "Acceptance") if not self.values.get(key)]:
            raise ValueError(f"the header has no '{missing[0]}:'")
        self.n_states = _number(self.values["States"][0]) if self.values.get("States") else None
        self.names = _names(*self.values["AP"]) if self.values.get("AP") else ()
        check_size(self.n_states or 1, len(self.names))
        self._atoms = {"t", "f", "!", "&", "|", *map(str, range(len(self.names)))}
        self.aliases: dict[str, Guard] = {}
        for key, tokens in definitions:
            if not tokens or tokens[0].type != "ALIAS" or tokens[0] in self.aliases:
                raise _error(key, "'Alias:' must be followed by a new name, such as @goal")
            self.aliases[str(tokens[0])] = self.label(" ".join(tokens[1:]), key)
            self._atoms.add(tokens[0])
        count, *condition = self.values["Acceptance"]
        self._n_marks = _number(count)
        # The new number of each mark that the condition speaks of, and of each negated one.
        self._sets: dict[tuple[int, bool], int] = {}
        self.acceptance = self._condition(" ".join(condition), count)
        self._translations: dict[frozenset[int], frozenset[int]] = {}

    def string(self, key: str) -> str:
        """The first string of a header, or an empty one."""
        return next((unquoted(t) for t in self.values.get(key, []) if t.type == "STRING"), "")

    def declared(self) -> set[str]:
        """The words of our own header, checked."""
        tokens = self.values.get(OWN_HEADER, [])
        words = set(map(str, tokens))
        if words.difference(*_OWN_WORDS) or any(choice <= words for choice in _OWN_WORDS):
            problem = f"'{OWN_HEADER}:' takes finite or endless, and alphabet or propositions"
            raise _error(tokens[0], problem)
        return words

    def required(self) -> frozenset[int] | None:
        """The marks that must all recur, if the acceptance condition asks for nothing else."""
        is_buchi = all(token in "t&" or token.startswith("Inf") for token in self.acceptance)
        if not is_buchi or any(negated for _, negated in self._sets):
            return None
        return frozenset(self._sets.values())

    def state(self, token: Token) -> int:
        """A state's number, checked."""
        number = _number(token)
        if self.n_states is not None and number >= self.n_states:
            raise _error(token, f"there is no state {number}: the header declares {self.n_states}")
        return number

    def marks(self, *trees: Any) -> frozenset[int]:
        """The marks between any of these pairs of braces, checked and numbered afresh."""
        written = frozenset(self._mark(t, t) for tree in trees if tree for t in tree.children)
        if written not in self._translations:
            self._translations[written] = frozenset(
                number
                for (mark, negated), number in self._sets.items()
                if (mark in written) != negated
            )
        return self._translations[written]

    def label(self, text: str, where: Token) -> Guard:
        """A label's guard, checked."""
        guard = _guard(text, where)
        if unknown := set(guard) - self._atoms:
            raise _error(where, f"the header declares no proposition or alias {min(unknown):.60}")
        return guard

    def _condition(self, text: str, where: Token) -> Guard:
        atoms = {"t", "f", "&", "|"}

        def renumbered(visits: re.Match[str]) -> str:
            key = (self._mark(visits[3], where), bool(visits[2]))
            atom = f"{visits[1]}.{self._sets.setdefault(key, len(self._sets))}"
            atoms.add(atom)
            return atom

        guard = _guard(_VISITS.sub(renumbered, text), where)
        if not atoms.issuperset(guard):
            raise _error(where, "an acceptance condition joins Inf(n) and Fin(n) by & and |")
        return guard

    def _mark(self, numeral: str, where: Token) -> int:
        if int(numeral) >= self._n_marks:
            raise _error(where, f"the acceptance condition declares no mark {numeral}")
        return int(numeral)


def _add_state(file: HoaFile, header: _Header, *parts: Any) -> None:
    state_label, number, _, state_marks, *edges = parts
    state = header.state(number)
    n_names = len(header.names)
    if state in file.edges:
        raise _error(number, f"state {state} is defined twice")
    check_size(len(file.edges) + 1, n_names)
    file.edges[state] = []
    file.marked[state] = header.marks(state_marks)
    has_labels = any(tree.children[0] for tree in edges)
    if state_label and has_labels:
        raise _error(number, f"state {state} has a label, so its edges may have none")
    for index, tree in enumerate(edges):
        edge_label, targets, marks = tree.children
        target = targets.children[0]
        if len(targets.children) > 1:
            raise _error(target, "the automaton is alternating, not deterministic")
        label: Guard | int
        if text := edge_label or state_label:
            label = header.label(text[1:-1], text)
        elif has_labels:
            raise _error(
                target,
                f"the bare number {target} is a jump (an ε-transition), which the agent would have "
                "to choose, but a task advances by its steps alone. Give the formula instead",
            )
        elif len(edges) != 2**n_names:
            raise _error(
                target,
                f"edges with no labels must number 2^{n_names} for a state; jumps are not read",
            )
        else:
            label = index
        edge = Edge(label, header.state(target), header.marks(marks, state_marks), target.line)
        file.edges[state].append(edge)


def _syntax_tree(text: str) -> Tree[Any]:
    if not isinstance(text, str):
        raise ValueError(f"HOA is text, not {type(text).__name__}")
    check_length(text)
    text = _one_automaton(text.removeprefix("\ufeff"))
    if not text.strip():
        raise ValueError("the HOA is empty")
    try:
        return _parser().parse(text)
    except UnexpectedInput as error:
        if getattr(error, "token", None) == "":
            raise ValueError("not valid HOA: the text stops before '--END--'") from None
        found = text[error.pos_in_stream :][:30].partition("\n")[0]
        raise ValueError(
            f"line {error.line}, column {error.column}: not valid HOA at {found!r}"
        ) from None


def _one_automaton(text: str) -> str:
    """The text with spaces in place of its comments and of automata that were aborted."""
    pieces: list[str] = []
    ended = None  # how many pieces the first whole automaton takes
    kept = 0  # the pieces before this one are settled
    position = 0
    while found := _LANDMARK.search(text, position):
        end = _comment_end(text, found.start()) if found[0] == "/*" else found.end()
        piece = text[found.start() : end]
        pieces += [text[position : found.start()], _blank(piece) if found[0] == "/*" else piece]
        position = end
        if found[0] == "--ABORT--":
            pieces[kept:] = map(_blank, pieces[kept:])
            kept = len(pieces)
        elif found[0] == "--END--":
            if ended:
                raise ValueError("the file holds several automata, but a task is one")
            ended = kept = len(pieces)
    return "".join(pieces) + text[position:]


def _comment_end(text: str, start: int) -> int:
    depth = 0
    for sign in _COMMENT_SIGN.finditer(text, start):
        depth += 1 if sign[0] == "/*" else -1
        if depth == 0:
            return sign.end()
    line = text.count("\n", 0, start) + 1
    raise ValueError(f"line {line}: this comment is never closed; in HOA, comments nest")


def _blank(text: str) -> str:
    return re.sub(r"\S", " ", text)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", start="automaton")


def _names(count: Token, *strings: Token) -> Alphabet:
    if _number(count) != len(strings) or any(string.type != "STRING" for string in strings):
        raise _error(count, f"'AP: {count}' must be followed by that many names in quotes")
    return make_alphabet(map(unquoted, strings)) if strings else ()


def _guard(text: str, where: Token) -> Guard:
    try:
        return parse_guard(text)
    except ValueError as error:
        raise _error(where, str(error)) from None


def _number(token: Token) -> int:
    if token.type != "NUMBER":
        raise _error(token, f"expected a number, but found {token.value!r:.60}")
    return int(token)


def _error(token: Token, problem: str) -> ValueError:
    return ValueError(f"line {token.line}: {problem}")
