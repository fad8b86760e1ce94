"""A formula as a list of shared subformulas, reduced to five operators and their negations."""

from collections.abc import Container, Iterable
from typing import NamedTuple

TRUE = 1
FALSE = -1
NEXT = ("next", "weak_next")
TEMPORAL = (*NEXT, "until", "release")

_DUALS = {
    "true": "false",
    "symbol": "not_symbol",
    "and": "or",
    "next": "weak_next",
    "until": "release",
}
# Decision diagrams recurse twice for each step of a window, so a long one is cut into pieces.
_LONGEST_PIECE = 400


class Node(NamedTuple):
    """One subformula. An operand that it lacks is 0."""

    operator: str
    left: int = 0
    right: int = 0
    name: str = ""


class Bounds(NamedTuple):
    """The steps that a bounded operator looks at, counted from 0, which is the present one.

    Attributes:
        first: The first of them.
        last: The last, or None if they have no end.
        strong: Whether a finite trace must last that long.
    """

    first: int
    last: int | None
    strong: bool


class Formula:
    """Subformulas numbered from 1, each after its operands. A negative number is a negation.

    A pass over a formula can therefore be a loop, however deeply it nests. `formula[number]` is a
    subformula in negation normal form: for a negative number, the dual operator over the negated
    operands.

    Attributes:
        root: The whole formula.
        written: The conjunctions that stand for a connective of the text, as those that spell out
            `W` or a bounded operator do not.
    """

    def __init__(self) -> None:
        self._numbers: dict[Node, int] = {}
        self._by_number: dict[int, Node] = {}
        self.written: set[int] = set()
        self.root = self._add("true")

    def __getitem__(self, number: int) -> Node:
        return self._by_number[number]

    @property
    def names(self) -> list[str]:
        """The symbols that the formula mentions."""
        return [node.name for node in self._numbers if node.operator == "symbol"]

    def symbol(self, name: str) -> int:
        """Adds the subformula that holds on a step with this symbol."""
        return self._add("symbol", name=name)

    def apply(self, operator: str, a: int = 0, b: int = 0) -> int:
        """Adds an operator of `tokens.SPELLINGS` over its operands."""
        match operator:
            case "true":
                return TRUE
            case "false":
                return FALSE
            case "not":
                return -a
            case "next" | "until":
                return self._add(operator, a, b)
            case "and":
                conjunction = self._add("and", a, b)
                self.written.add(conjunction)
                return conjunction
            case "or":
                return -self.apply("and", -a, -b)
            case "implies":
                return self.apply("or", -a, b)
            case "iff":
                return self._add("and", self.apply("implies", a, b), self.apply("implies", b, a))
            case "xor":
                return -self.apply("iff", a, b)
            case "weak_next":
                return -self._add("next", -a)
            case "eventually":
                return self._add("until", TRUE, a)
            case "always":
                return -self._add("until", TRUE, -a)
            case "release":
                return -self._add("until", -a, -b)
            case "weak_until":
                return self.apply("release", b, -self._add("and", -a, -b))
            case "strong_release":
                return self._add("until", b, self.apply("and", a, b))
        raise ValueError(f"unknown operator {operator!r}")

    def apply_within(self, operator: str, bounds: Bounds, a: int, b: int = 0) -> int:
        """Adds a bounded next, weak next, eventually, always or until."""
        first, last, strong = bounds
        if operator in NEXT:
            return self._delay(a, first, strong)
        if operator == "until":
            rest = self.apply("until", a, b)
            if last is not None:
                rest = self._add("and", rest, self._window("eventually", b, last - first))
            if first == 0:
                return rest
            return self._add("and", self._window("always", a, first - 1), self._delay(rest, first))
        if last is None:
            return self._delay(self.apply(operator, a), first, strong)
        return self._delay(self._window(operator, a, last - first), first)

    def walk(self, roots: Iterable[int], through: Container[str] | None = None) -> list[int]:
        """The subformulas of `roots`, each once, outer before inner and from left to right.

        Args:
            roots: Where to begin.
            through: The operators to look inside; by default all.
        """
        found: dict[int, None] = {}
        waiting = list(roots)[::-1]
        while waiting:
            number = waiting.pop()
            if number and number not in found:
                found[number] = None
                operator, left, right, _ = self._by_number[number]
                if through is None or operator in through:
                    waiting += (right, left)
        return list(found)

    def in_order(self, root: int) -> list[tuple[int, Node]]:
        """The subformulas of `root` with their negations removed, each after its operands."""
        return [(number, self[number]) for number in sorted({abs(n) for n in self.walk([root])})]

    def operands(self, root: int, *operators: str) -> list[int]:
        """The operands of a run of these operators: `a`, `b` and `F c` for `a & (b & F c)`."""
        found = self.walk([root], operators)
        return [number for number in found if self[number].operator not in operators]

    def containing(self, roots: Iterable[int], *operators: str) -> set[int]:
        """The subformulas of `roots` in which one of these operators occurs."""
        found: set[int] = set()
        for number in sorted(self.walk(roots), key=abs):
            operator, left, right, _ = self[number]
            if operator in operators or left in found or right in found:
                found.add(number)
        return found

    def holds_before_any_step(self) -> bool:
        """Whether the empty trace satisfies the formula, as it does `G !b` and `a -> F b`."""
        holds: dict[int, bool] = {}
        for number, (operator, left, right, _) in self.in_order(self.root):
            holds[number] = number == TRUE or (operator == "and" and holds[left] and holds[right])
            holds[-number] = not holds[number]
        return holds[self.root]

    def speaks_of_for_ever(self) -> bool:
        """Whether it contains `G F x` or its negation `F G x`, perhaps as in `G (F x & y)`."""
        awaits: dict[int, bool] = {}  # whether a subformula insists on some `F x`
        for number, (operator, left, right, _) in self.in_order(self.root):
            awaits[number] = False
            awaits[-number] = False
            if operator == "and":
                awaits[number] = awaits[left] or awaits[right]
                awaits[-number] = awaits[-left] and awaits[-right]
            elif operator == "next":
                awaits[number] = awaits[left]
                awaits[-number] = awaits[-left]
            elif operator == "until" and left == TRUE:
                if awaits[-right]:
                    return True
                awaits[number] = True
        return False

    def _delay(self, operand: int, steps: int, strong: bool = True) -> int:
        for _ in range(steps):
            operand = self.apply("next" if strong else "weak_next", operand)
        return operand

    def _window(self, operator: str, operand: int, last: int) -> int:
        """`operand` on some step ("eventually") or on every step ("always") from 0 to `last`.

        It is written `a | X a | X X a` and not `a | X (a | X a)`, so that plain Boolean logic sees
        that the earlier of two deadlines implies the later.
        """
        terms = [operand]
        for _ in range(min(last, _LONGEST_PIECE)):
            terms.append(self.apply("next", terms[-1]))
        if last > _LONGEST_PIECE:
            rest = self._window(operator, operand, last - len(terms))
            terms.append(self._delay(rest, len(terms)))
        sign = 1 if operator == "always" else -1
        window = operand
        for term in terms[1:]:
            window = sign * self._add("and", sign * window, sign * term)
        return window

    def _add(self, operator: str, left: int = 0, right: int = 0, name: str = "") -> int:
        node = Node(operator, left, right, name)
        number = self._numbers.setdefault(node, len(self._numbers) + 1)
        if number not in self._by_number:
            self._by_number[number] = node
            self._by_number[-number] = Node(_DUALS[operator], -left, -right, name)
        return number
