"""A formula as a list of shared subformulas, reduced to five operators."""

from typing import NamedTuple

TRUE = 1


class Node(NamedTuple):
    """One subformula: "true", "symbol", "and", "next" or "until"."""

    operator: str
    left: int = 0
    right: int = 0
    name: str = ""


class Formula:
    """Subformulas numbered from 1, each after its operands. A negative number is a negation.

    Every pass over a formula is therefore a loop, however deeply it nests.

    Attributes:
        nodes: The number of each subformula, in order.
        root: The whole formula.
    """

    def __init__(self) -> None:
        self.nodes: dict[Node, int] = {Node("true"): TRUE}
        self.root = TRUE

    @property
    def names(self) -> list[str]:
        """The symbols that the formula mentions."""
        return [node.name for node in self.nodes if node.operator == "symbol"]

    def symbol(self, name: str) -> int:
        """Adds the subformula that holds on a step with this symbol."""
        return self._add("symbol", name=name)

    def apply(self, operator: str, a: int = 0, b: int = 0) -> int:
        """Adds an operator of `tokens.SPELLINGS` over its operands."""
        match operator:
            case "true":
                return TRUE
            case "false":
                return -TRUE
            case "not":
                return -a
            case "and" | "next" | "until":
                return self._add(operator, a, b)
            case "or":
                return -self._add("and", -a, -b)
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
                return self.apply("release", b, self.apply("or", a, b))
            case "strong_release":
                return self._add("until", b, self._add("and", a, b))
        raise ValueError(f"unknown operator {operator!r}")

    def holds_before_any_step(self) -> bool:
        """Whether the empty trace satisfies the formula, as it does `G !b` and `a -> F b`."""
        holds: dict[int, bool] = {}
        for (operator, left, right, _), number in self.nodes.items():
            holds[number] = number == TRUE or (operator == "and" and holds[left] and holds[right])
            holds[-number] = not holds[number]
        return holds[self.root]

    def is_endless(self) -> bool:
        """Whether it contains `G F x` or its negation `F G x`, perhaps as in `G (F x & y)`."""
        awaits: dict[int, bool] = {}  # whether a subformula insists on some `F x`
        for (operator, left, right, _), number in self.nodes.items():
            awaits[number] = awaits[-number] = False
            if operator == "and":
                awaits[number] = awaits[left] or awaits[right]
                awaits[-number] = awaits[-left] and awaits[-right]
            elif operator == "next":
                awaits[number], awaits[-number] = awaits[left], awaits[-left]
            elif operator == "until" and left == TRUE:
                if awaits[-right]:
                    return True
                awaits[number] = True
        return False

    def _add(self, operator: str, left: int = 0, right: int = 0, name: str = "") -> int:
        return self.nodes.setdefault(Node(operator, left, right, name), len(self.nodes) + 1)
