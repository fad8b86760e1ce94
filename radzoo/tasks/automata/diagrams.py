"""Decision diagrams: functions of Boolean variables, in which equal functions get one number."""

from collections.abc import Callable, Container, Hashable, Mapping
from sys import maxsize
from typing import Any

NO, YES = 0, 1

LEAF = maxsize
"""Stands in a leaf for the variable, and sorts after every real one."""

MAX_WORK = 3_000_000

Cube = dict[int, bool]
"""A conjunction: the value that each of some variables must have."""


class Diagrams:
    """Reduced, ordered decision diagrams, whose leaves hold any hashable value.

    A diagram is a number. One whose leaves are `NO` and `YES` is a condition. The work that can
    grow exponentially has a cap, which counts steps rather than seconds, so that every machine
    accepts the same tasks.

    Attributes:
        nodes: Each diagram's variable, and the diagrams that follow if it is false and if it is
            true. The smallest variable is tested first.
        values: What each leaf holds.
    """

    def __init__(self, max_work: int = MAX_WORK) -> None:
        self.nodes = [(LEAF, NO, NO), (LEAF, YES, YES)]
        self.values: dict[int, Any] = {NO: False, YES: True}
        self._max_work = max_work
        self._work = 0
        self._leaves: dict[Hashable, int] = {(bool, False): NO, (bool, True): YES}
        self._numbers: dict[tuple[int, int, int], int] = {}
        self._choices: dict[tuple[int, int, int], int] = {}

    def spend(self, work: int) -> None:
        """Counts work against the cap."""
        self._work += work
        if self._work > self._max_work:
            raise ValueError(
                f"the task is too large: it passes the limit of {self._max_work:,} steps of work"
            )

    def leaf(self, value: Hashable) -> int:
        """The function that is always `value`."""
        # The type keeps the numbers 0 and 1 apart from False and True.
        number = self._leaves.setdefault((type(value), value), len(self.nodes))
        if number == len(self.nodes):
            self.nodes.append((LEAF, number, number))
            self.values[number] = value
        return number

    def branch(self, variable: int, low: int, high: int) -> int:
        """`high if variable else low`, where both test only larger variables."""
        if low == high:
            return low
        node = (variable, low, high)
        number = self._numbers.setdefault(node, len(self.nodes))
        if number == len(self.nodes):
            self.nodes.append(node)
        return number

    def variable(self, variable: int) -> int:
        """The condition that one variable is true."""
        return self.branch(variable, NO, YES)

    def choose(self, condition: int, then: int, otherwise: int) -> int:
        """The function `then if condition else otherwise`."""
        if condition == YES or then == otherwise:
            return then
        if condition == NO:
            return otherwise
        if then == YES and otherwise == NO:
            return condition
        key = (condition, then, otherwise)
        if (known := self._choices.get(key)) is not None:
            return known
        self.spend(3)
        # `_sides`, written out, since compiling a formula spends most of its time here.
        c, c0, c1 = self.nodes[condition]
        t, t0, t1 = self.nodes[then]
        o, o0, o1 = self.nodes[otherwise]
        top = min(c, t, o)
        if c != top:
            c0 = c1 = condition
        if t != top:
            t0 = t1 = then
        if o != top:
            o0 = o1 = otherwise
        self._choices[key] = self.branch(top, self.choose(c0, t0, o0), self.choose(c1, t1, o1))
        return self._choices[key]

    def combine(
        self,
        function: Callable[[Any, Any], Hashable],
        first: int,
        second: int,
        done: dict[tuple[int, int], int] | None = None,
    ) -> int:
        """`function` of two diagrams' values. `done` keeps results for this function."""
        done = {} if done is None else done
        if (known := done.get((first, second))) is not None:
            return known
        self.spend(3)
        top = min(self.nodes[first][0], self.nodes[second][0])
        if top == LEAF:
            result = self.leaf(function(self.values[first], self.values[second]))
        else:
            first_low, first_high = self._sides(first, top)
            second_low, second_high = self._sides(second, top)
            low = self.combine(function, first_low, second_low, done)
            high = self.combine(function, first_high, second_high, done)
            result = self.branch(top, low, high)
        done[first, second] = result
        return result

    def relabel(
        self, function: Callable[[Any], Hashable], diagram: int, done: dict[int, int] | None = None
    ) -> int:
        """`function` of a diagram's value. `done` keeps results for this function."""
        done = {} if done is None else done
        for part in self.parts(diagram, done):
            variable, low, high = self.nodes[part]
            if variable == LEAF:
                done[part] = self.leaf(function(self.values[part]))
            else:
                done[part] = self.branch(variable, done[low], done[high])
        return done[diagram]

    def substitute(self, diagram: int, replacements: dict[int, int], done: dict[int, int]) -> int:
        """Replaces every variable by a condition. `done` keeps results for these replacements."""
        variable, low, high = self.nodes[diagram]
        if variable == LEAF:
            return diagram
        if (known := done.get(diagram)) is not None:
            return known
        self.spend(1)
        done[diagram] = self.choose(
            replacements[variable],
            self.substitute(high, replacements, done),
            self.substitute(low, replacements, done),
        )
        return done[diagram]

    def parts(self, diagram: int, skipped: Container[int] = ()) -> list[int]:
        """A diagram and all that it is made of, each after its own parts, false sides first."""
        order: list[int] = []
        seen = set()
        stack = [diagram]
        while stack:
            part = stack.pop()
            if part < 0:  # the mark that was left under this part's two sides
                order.append(~part)
            elif part not in seen and part not in skipped:
                seen.add(part)
                variable, low, high = self.nodes[part]
                if variable == LEAF:
                    order.append(part)
                else:
                    stack += (~part, high, low)
        return order

    def leaves(self, diagram: int) -> list[Any]:
        """The values that a diagram can take."""
        return [self.values[part] for part in self.parts(diagram) if part in self.values]

    def examples(self, diagram: int) -> dict[Any, tuple[int, ...]]:
        """For each value of a diagram, the fewest variables whose truth gives it."""
        fewest: dict[int, tuple[int, ...]] = {diagram: ()}
        for part in reversed(self.parts(diagram)):
            variable, low, high = self.nodes[part]
            if variable == LEAF:
                continue
            for side, true in ((low, fewest[part]), (high, (*fewest[part], variable))):
                if side not in fewest or len(true) < len(fewest[side]):
                    fewest[side] = true
        return {self.values[part]: true for part, true in fewest.items() if part in self.values}

    def when_all_false(self, diagram: int) -> int:
        """The leaf that is reached when every variable is false."""
        while diagram not in self.values:
            diagram = self.nodes[diagram][1]
        return diagram

    def by_symbol(self, cases: Mapping[int, int], otherwise: int) -> int:
        """A function of steps on which at most one variable is true: a leaf for some, or none."""
        diagram = otherwise
        for variable in sorted(cases, reverse=True):
            if cases[variable] != otherwise:
                diagram = self.branch(variable, diagram, cases[variable])
        return diagram

    def cases(self, diagram: int) -> tuple[dict[int, int], int]:
        """The inverse of `by_symbol`: the leaf when each variable alone is true, and for none."""
        cases = {}
        while diagram not in self.values:
            variable, diagram, high = self.nodes[diagram]
            cases[variable] = self.when_all_false(high)
        return cases, diagram

    def cubes(self, condition: int, most: int | None = None) -> list[Cube]:
        """A condition as a disjunction with no spare cube or literal (Minato and Morreale).

        The cubes may also cover any steps of `most`, a wider condition, where that shortens them.
        """
        return self._cover(condition, condition if most is None else most, {})[0]

    def _cover(
        self, least: int, most: int, done: dict[tuple[int, int], tuple[list[Cube], int]]
    ) -> tuple[list[Cube], int]:
        """Cubes that cover all of `least` and no more than `most`, and their condition."""
        if least == NO:
            return [], NO
        if most == YES:
            return [{}], YES
        if (least, most) in done:
            return done[least, most]
        top = min(self.nodes[least][0], self.nodes[most][0])
        least_low, least_high = self._sides(least, top)
        most_low, most_high = self._sides(most, top)
        if_false, low = self._cover(self.choose(most_high, NO, least_low), most_low, done)
        if_true, high = self._cover(self.choose(most_low, NO, least_high), most_high, done)
        uncovered = self.choose(
            self.choose(low, NO, least_low), YES, self.choose(high, NO, least_high)
        )
        either_way, both = self._cover(uncovered, self.choose(most_low, most_high, NO), done)
        self.spend(10 * (len(if_false) + len(if_true)))
        cubes = [{top: True, **cube} for cube in if_true]
        cubes += [{top: False, **cube} for cube in if_false]
        covered = self.choose(both, YES, self.branch(top, low, high))
        done[least, most] = cubes + either_way, covered
        return done[least, most]

    def _sides(self, diagram: int, variable: int) -> tuple[int, int]:
        """A diagram when a variable, which none of its own precedes, is false and true."""
        top, low, high = self.nodes[diagram]
        return (low, high) if top == variable else (diagram, diagram)
