"""Binary decision diagrams, which give equivalent Boolean functions one number."""

from sys import maxsize

NO, YES = 0, 1


class Diagrams:
    """Reduced, ordered diagrams, with a cap on the work done that bounds time and memory.

    The cap counts steps rather than seconds, so every machine accepts the same formulas.
    """

    def __init__(self, max_work: int) -> None:
        self._work_left = max_work
        # Each diagram is (variable, if false, if true). The smallest variable is tested first.
        self._nodes = [(maxsize, NO, NO), (maxsize, YES, YES)]
        self._numbers: dict[tuple[int, int, int], int] = {}
        self._choices: dict[tuple[int, int, int], int] = {}

    def spend(self, work: int) -> None:
        """Counts work against the cap."""
        self._work_left -= work
        if self._work_left < 0:
            raise ValueError("the decision diagrams have grown past their limit")

    def variable(self, variable: int) -> int:
        """The function that is one variable."""
        return self._node(variable, NO, YES)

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
        (c, c0, c1), (t, t0, t1), (o, o0, o1) = (
            self._nodes[condition],
            self._nodes[then],
            self._nodes[otherwise],
        )
        top = min(c, t, o)
        if c != top:
            c0 = c1 = condition
        if t != top:
            t0 = t1 = then
        if o != top:
            o0 = o1 = otherwise
        self._choices[key] = self._node(top, self.choose(c0, t0, o0), self.choose(c1, t1, o1))
        return self._choices[key]

    def substitute(self, diagram: int, replacements: dict[int, int], done: dict[int, int]) -> int:
        """Replaces every variable by a function. `done` keeps results for these replacements."""
        if diagram <= YES:
            return diagram
        if (known := done.get(diagram)) is not None:
            return known
        self.spend(1)
        variable, low, high = self._nodes[diagram]
        done[diagram] = self.choose(
            replacements[variable],
            self.substitute(high, replacements, done),
            self.substitute(low, replacements, done),
        )
        return done[diagram]

    def holds_when_all_false(self, diagram: int) -> bool:
        """The function's value when every variable is false."""
        while diagram > YES:
            diagram = self._nodes[diagram][1]
        return diagram == YES

    def _node(self, variable: int, low: int, high: int) -> int:
        if low == high:
            return low
        node = (variable, low, high)
        number = self._numbers.setdefault(node, len(self._nodes))
        if number == len(self._nodes):
            self._nodes.append(node)
        return number
