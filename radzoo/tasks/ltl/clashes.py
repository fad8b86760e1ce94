"""Finds where a formula speaks of two names on one step, which no step over an alphabet has."""

from collections.abc import Callable
from functools import cache

from radzoo.tasks.automata.diagrams import NO, YES, Diagrams
from radzoo.tasks.ltl.formula import Formula


def has_clash(formula: Formula, diagrams: Diagrams) -> bool:
    """Whether some connective matters only on steps with two names or more."""
    steps = _Steps(formula, formula.root, diagrams)
    for number in formula.walk([formula.root]):
        operator, left, right, _ = formula[abs(number)]
        if operator == "until":
            # The left side counts only on a step that fails both sides: `a R b` is `!(!a U !b)`.
            if steps.needed_for(steps.first[-left], steps.first[-right]):
                return True
        elif abs(number) in formula.written:
            for one, other in ((left, right), (right, left)):
                # In the second case `other` adds nothing to `one`. Negated, that is `door -> key`.
                if steps.needed_together(one, other):
                    return True
                if steps.needed_for(steps.first[one], steps.first[-other]):
                    return True
    return False


class _Steps:
    """Which sets of names each subformula allows, judged by its form alone.

    Attributes:
        first: A condition that the first step must meet.
    """

    def __init__(self, formula: Formula, root: int, diagrams: Diagrams) -> None:
        self._formula = formula
        self._diagrams = diagrams
        self._fewest: Callable[[int], tuple[str, ...] | None] = cache(self._find_fewest)
        self._names = formula.names[::-1]  # a later name on top keeps a long `|` cheap
        variables = {name: diagrams.variable(index) for index, name in enumerate(self._names)}
        choose = diagrams.choose
        first: dict[int, int] = {}
        every: dict[int, int] = {}  # a condition that every step must meet
        for number, (operator, left, right, name) in formula.in_order(root):
            every[number] = YES
            every[-number] = YES
            if operator == "symbol":
                first[number] = variables[name]
                first[-number] = choose(variables[name], NO, YES)
            elif operator == "and":
                first[number] = choose(first[left], first[right], NO)
                first[-number] = choose(first[-left], YES, first[-right])
                every[number] = choose(every[left], every[right], NO)
            elif operator == "until":
                first[number] = choose(first[left], YES, first[right])
                first[-number] = first[-right]
                if first[-left] == NO:
                    every[-number] = first[-right]
            else:
                first[number] = YES
                first[-number] = YES if operator == "next" else NO
            # In order, so that the search never has far to recurse.
            self._fewest(first[number])
            self._fewest(first[-number])
        self.first = first
        self._every = every

    def needed_for(self, one: int, other: int) -> tuple[str, ...]:
        """Two names, if each condition can be met by one name or none but both together cannot."""
        both = self._fewest(self._diagrams.choose(one, other, NO)) or ()
        apart = [self._fewest(condition) or () for condition in (one, other)]
        return both[:2] if len(both) > 1 and all(len(names) <= 1 for names in apart) else ()

    def needed_together(self, one: int, other: int) -> tuple[str, ...]:
        """Two names that the conjunction of two subformulas needs: `a & b`, or `G a & F b`."""
        if names := self.needed_for(self.first[one], self.first[other]):
            return names
        goals = [other] if self._every[one] != YES else []
        seen = set()
        for goal in goals:
            self._diagrams.spend(1)
            if names := self.needed_for(self._every[one], self.first[goal]):
                return names
            operator, left, right, _ = self._formula[goal]
            due = {"and": [left, right], "next": [left], "until": [right], "release": [right]}
            goals += [later for later in due.get(operator, []) if later not in seen]
            seen.update(due.get(operator, []))
        return ()

    def _find_fewest(self, condition: int) -> tuple[str, ...] | None:
        """A smallest set of names that meets a condition, or None if none does."""
        if condition in (NO, YES):
            return () if condition == YES else None
        variable, low, high = self._diagrams.nodes[condition]
        without = self._fewest(low)
        others = self._fewest(high)
        if others is None or (without is not None and len(without) <= len(others) + 1):
            return without
        return (*others, self._names[variable])
