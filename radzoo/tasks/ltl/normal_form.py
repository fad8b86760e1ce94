"""Any formula over infinite traces, as a Boolean function of parts that are easy to watch.

The rules are those of Sickert and Esparza, "An Efficient Normalisation Procedure for Linear
Temporal Logic and Very Weak Alternating Automata" (LICS 2020), applied to one subformula at a
time, as in Esparza, Rubio and Sickert, "A Simple Rewrite System for the Normalization of Linear
Temporal Logic" (2022).
"""

from collections.abc import Callable, Iterable
from enum import Enum, auto
from functools import cache, reduce
from typing import NamedTuple

from radzoo.tasks.automata.diagrams import NO, YES, Diagrams
from radzoo.tasks.ltl.formula import FALSE, NEXT, TRUE, Formula

_CONSTANTS = {TRUE: YES, FALSE: NO}
# A round visits its goals and then settles what it owes, so recurrences get the first variables.
_AFTER_RECURRENCES = 1 << 30


class Shape(Enum):
    """The kinds of part. Safety and persistence are the negations of the first two."""

    GOAL = auto()
    """A formula with no release, such as `!b U a`: if it holds, some prefix shows it."""
    RECURRENCE = auto()
    """A goal `F x` that must hold from every step."""
    RESPONSE = auto()
    """A formula with no release inside an until, such as `G (a -> F b)`."""


class Part(NamedTuple):
    """A subformula and how it is watched."""

    shape: Shape
    subformula: int


class NormalForm:
    """Rewrites the subformula `root`, and adds to the formula the subformulas that it needs.

    Attributes:
        condition: A Boolean diagram that is equivalent to `root`.
        parts: The part that each of its variables stands for.
    """

    def __init__(self, formula: Formula, root: int, diagrams: Diagrams) -> None:
        self._formula = formula
        self._diagrams = diagrams
        self._variables: dict[Part, int] = {}
        self._holds: Callable[[int], int] = cache(self._find_holds)
        self._recurs: Callable[[int], int] = cache(self._find_recurs)
        self.condition = self._all(map(self._holds, self._clauses(root)))
        self.parts = {variable: part for part, variable in self._variables.items()}

    def _clauses(self, root: int) -> list[int]:
        """The formula's conjuncts. Beside `G F a`, an `F a` in any other is simply true."""
        clauses = self._formula.operands(root, "and")
        patrols = {clause for clause in clauses if self._is_recurrence(clause)}
        for patrol in sorted(patrols):
            goal = self._formula[patrol].right
            clauses = [c if c in patrols else self._replace(c, goal, TRUE) for c in clauses]
        return clauses

    def _find_holds(self, number: int) -> int:
        """The condition under which a subformula holds at the first step."""
        formula = self._formula
        if number in _CONSTANTS:
            return _CONSTANTS[number]
        inside = self._inside([number])
        operators = {formula[inner].operator for inner in inside}
        # With neither operator it could be a goal or a constraint, like `X a` and `X !a`.
        if "release" not in operators and ("until" in operators or not self._holds_idly(number)):
            return self._part(Shape.GOAL, number)
        operator, left, right, _ = formula[number]
        if "until" not in operators or operator in ("or", "until"):
            return self._not(self._holds(-number))
        if operator == "and":
            return self._all(map(self._holds, formula.operands(number, "and")))
        if self._is_recurrence(number):
            return self._recurs(right)
        if operator == "release" and left == FALSE and formula[right].operator == "and":
            each = formula.operands(right, "and")
            return self._all(self._holds(self._make("release", FALSE, c)) for c in each)
        for limit in inside:
            # `G F x` and `F G x` are true at every step or at none.
            if self._is_recurrence(limit) or self._is_recurrence(-limit):
                if_true = self._holds(self._replace(number, limit, TRUE))
                if_false = self._holds(self._replace(number, limit, FALSE))
                return self._diagrams.choose(self._holds(limit), if_true, if_false)
        return self._unnest(number)

    def _unnest(self, number: int) -> int:
        """Takes untils out of releases, in a subformula or its negation, until none is left."""
        own = self._untils_in_releases(number)
        dual = self._untils_in_releases(-number)
        if not dual:
            return self._part(Shape.RESPONSE, number)
        if not own or len(dual) < len(own):
            return self._not(self._unnest(-number))
        # An until that holds again and again is always met, so it may as well be weak.
        _, left, right, _ = self._formula[own[0]]
        weak = self._make("release", right, self._make("or", left, right))
        often = self._all([self._recurs(right), self._holds(self._replace(number, own[0], weak))])
        return self._diagrams.choose(often, YES, self._holds(self._outlast(number, own[0])))

    def _find_recurs(self, number: int) -> int:
        """The condition under which a subformula holds at infinitely many steps."""
        formula = self._formula
        if number in _CONSTANTS:
            return _CONSTANTS[number]
        operator, _, right, _ = formula[number]
        if operator == "until":
            return self._recurs(right)
        if operator in ("or", *NEXT):
            options = formula.operands(number, "or", *NEXT)
            return self._not(self._all(self._not(self._recurs(option)) for option in options))
        conjuncts = formula.operands(number, "and")
        if later := [conjunct for conjunct in conjuncts if self._is_eventual(conjunct)]:
            rest = [conjunct for conjunct in conjuncts if conjunct not in later]
            now = reduce(lambda a, b: self._make("and", a, b), rest, TRUE)
            return self._all(map(self._recurs, [now, *later]))
        for inner in self._inside([number]):
            operator, left, right, _ = formula[inner]
            if operator == "release":
                # In the end a release holds for good, or else it holds only by being released.
                strong = self._make("until", right, self._make("and", left, right))
                if_released = self._recurs(self._replace(number, inner, strong))
                if_for_good = self._recurs(self._replace(number, inner, TRUE))
                for_good = self._all([self._not(self._recurs(-right)), if_for_good])
                return self._diagrams.choose(for_good, YES, if_released)
        return self._part(Shape.RECURRENCE, self._make("until", TRUE, number))

    def _outlast(self, root: int, until: int) -> int:
        """`root` for traces on which `until` is false in the end, with it inside no release."""
        formula = self._formula
        around = {until}
        new: dict[int, int] = {}
        for number in sorted(self._inside([root]), key=abs):
            operator, left, right, _ = formula[number]
            if left not in around and right not in around:
                continue
            around.add(number)
            new_left = new.get(left, left)
            new_right = new.get(right, right)
            if operator == "release":
                released = self._make("and", new_left, new_right)
                for_good = self._make("release", FALSE, self._replace(right, until, FALSE))
                new[number] = self._make("until", new_right, self._make("or", released, for_good))
            else:
                new[number] = self._make(operator, new_left, new_right)
        return new[root]

    def _replace(self, root: int, old: int, replacement: int) -> int:
        """`root` with one subformula replaced wherever it occurs unnegated."""
        new = {old: replacement}
        for number in sorted(self._inside([root]), key=abs):
            operator, left, right, _ = self._formula[number]
            if left in new or right in new:
                new[number] = self._make(operator, new.get(left, left), new.get(right, right))
        return new.get(root, root)

    def _make(self, operator: str, left: int, right: int) -> int:
        """A subformula, simplified by laws that hold on infinite traces."""
        if operator in NEXT:
            return left if left in _CONSTANTS else self._formula.apply("next", left)
        if operator in ("or", "release"):
            return -self._make("and" if operator == "or" else "until", -left, -right)
        if operator == "until":
            if right in _CONSTANTS or left in (FALSE, right) or self._is_eventual(right):
                return right
        elif FALSE in (left, right) or left == -right:
            return FALSE
        elif left in (TRUE, right):
            return right
        elif right == TRUE:
            return left
        return self._formula.apply(operator, left, right)

    def _inside(self, roots: Iterable[int]) -> list[int]:
        found = self._formula.walk(roots)
        self._diagrams.spend(len(found))
        return found

    def _untils_in_releases(self, root: int) -> list[int]:
        formula = self._formula
        releases = [n for n in self._inside([root]) if formula[n].operator == "release"]
        return [n for n in self._inside(releases) if formula[n].operator == "until"]

    def _is_eventual(self, number: int) -> bool:
        """Whether it is made of `F x`s, so that it holds now if it holds at some later step."""
        pieces = self._formula.operands(number, "and", "or", *NEXT)
        return all(self._formula[piece][:2] == ("until", TRUE) for piece in pieces)

    def _is_recurrence(self, number: int) -> bool:
        operator, left, right, _ = self._formula[number]
        return operator == "release" and left == FALSE and self._is_eventual(right)

    def _holds_idly(self, root: int) -> bool:
        """Whether a subformula with no until or release holds if no name ever does."""
        holds: dict[int, bool] = {}
        for number in sorted(self._inside([root]), key=abs):
            operator, left, right, _ = self._formula[number]
            if operator in NEXT:
                holds[number] = holds[left]
            elif operator == "and":
                holds[number] = holds[left] and holds[right]
            elif operator == "or":
                holds[number] = holds[left] or holds[right]
            else:
                holds[number] = operator in ("true", "not_symbol")
        return holds[root]

    def _part(self, shape: Shape, subformula: int) -> int:
        first = 0 if shape is Shape.RECURRENCE else _AFTER_RECURRENCES
        variable = self._variables.setdefault(Part(shape, subformula), first + len(self._variables))
        return self._diagrams.variable(variable)

    def _not(self, condition: int) -> int:
        return self._diagrams.choose(condition, NO, YES)

    def _all(self, conditions: Iterable[int]) -> int:
        # From the last, since later parts have later variables.
        return reduce(lambda rest, c: self._diagrams.choose(c, rest, NO), [*conditions][::-1], YES)
