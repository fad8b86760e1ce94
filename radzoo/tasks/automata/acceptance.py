"""From any acceptance condition on marks to parity priorities, by a Zielonka tree.

An automaton's edges carry marks, and an Emerson-Lei condition is a Boolean function of which marks
occur infinitely often. Büchi, co-Büchi, Rabin, Streett and parity conditions are all such. Running
the automaton beside a little memory turns the condition into priorities. See Casares, Colcombet
and Fijalkow, "Optimal Transformations of Games and Automata Using Muller Conditions" (ICALP 2021).
"""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from radzoo.tasks.automata.diagrams import NO, YES, Diagrams

Marks = frozenset[int]
Memory = tuple[Marks, ...]
"""A branch of the tree, from the root. Each node is the marks that it takes to have stopped."""


class Rule(NamedTuple):
    """The next memory and the priority, for a step that has none of the marks in `absent`."""

    absent: Marks
    memory: Memory
    priority: int


class ToParity:
    """A memory that gives each step a priority, whose least recurring one is even on acceptance.

    The children of a node are the smallest additions to its marks that reverse the verdict. The
    memory waits in each child in turn, in the order of their marks, until one of those occurs.
    Only a whole round is even, so `Inf(0) & Inf(1) & Inf(2)` has three memories, and one even step
    for each time that all three marks have come. A parity condition has one memory.

    Args:
        diagrams: Where the condition lives. The work done counts against its limit.
        condition: A Boolean diagram in which variable `m` is `Inf(m)`, and its negation `Fin(m)`.

    Attributes:
        start: The first memory.

    Example:
        >>> diagrams = Diagrams(1_000)
        >>> both = ToParity(diagrams, diagrams.choose(*map(diagrams.variable, (0, 1)), NO))
        >>> memory, first = both.step(both.start, {0})
        >>> first, both.step(memory, {1}) == (both.start, 0)
        (1, True)
    """

    def __init__(self, diagrams: Diagrams, condition: int) -> None:
        self._diagrams = diagrams
        self._condition = condition
        self._children = cache(self._find_children)
        self._rules = cache(self._find_rules)
        self._root_priority = 0 if self._verdict(frozenset()) == YES else 1
        self.start = self._descend((frozenset(),))

    def step(self, memory: Memory, marks: Iterable[int]) -> tuple[Memory, int]:
        """The next memory and the priority, after a step with these marks."""
        present = frozenset(marks)
        rule = next(rule for rule in self.rules(memory) if rule.absent.isdisjoint(present))
        return rule.memory, rule.priority

    def rules(self, memory: Memory) -> list[Rule]:
        """Every way to step. The first rule that applies counts, and the last always applies."""
        return self._rules(memory)

    @staticmethod
    def awaited(memory: Memory) -> Marks:
        """The marks that must be reported in this memory. Missing any other does no harm."""
        return memory[-1]

    def _find_rules(self, memory: Memory) -> list[Rule]:
        rules = []
        for depth in reversed(range(len(memory))):
            above = memory[: depth + 1]
            priority = self._root_priority + depth
            if children := self._children(memory[depth]):
                unfinished = priority if priority % 2 else priority + 1
                for child in children[children.index(memory[depth + 1]) + 1 :]:
                    rules.append(Rule(child, self._descend((*above, child)), unfinished))
            rules.append(Rule(memory[depth], self._descend(above), priority))
        self._diagrams.spend(len(rules))
        return rules

    def _descend(self, branch: Memory) -> Memory:
        """The first whole branch that begins so."""
        while children := self._children(branch[-1]):
            branch = (*branch, children[0])
        return branch

    def _verdict(self, stopped: Marks) -> int:
        """YES or NO, for a run on which exactly these marks stop."""
        diagram = self._condition
        while diagram not in (NO, YES):
            mark, low, high = self._diagrams.nodes[diagram]
            diagram = low if mark in stopped else high
        return diagram

    def _find_children(self, stopped: Marks) -> list[Marks]:
        verdict = self._verdict(stopped)

        @cache
        def reversals(diagram: int) -> list[Marks]:
            """The smallest sets of further marks whose stopping gives the other verdict."""
            if diagram in (NO, YES):
                return [] if diagram == verdict else [frozenset()]
            mark, low, high = self._diagrams.nodes[diagram]
            if mark in stopped:
                return reversals(low)
            without = reversals(high)
            self._diagrams.spend((1 + len(without)) * (1 + len(reversals(low))))
            needed = [marks for marks in reversals(low) if not any(w <= marks for w in without)]
            return without + [marks | {mark} for marks in needed]

        return [stopped | marks for marks in sorted(reversals(self._condition), key=sorted)]


def parity_condition(diagrams: Diagrams, marks: Mapping[int, int]) -> int:
    """The condition that the least recurring priority is even.

    Args:
        diagrams: Where to build the condition.
        marks: The mark that stands for each priority that occurs.
    """
    condition = None
    for priority in sorted(marks, reverse=True):
        verdict = NO if priority % 2 else YES
        recurs = diagrams.variable(marks[priority])
        # Some priority recurs, so the greatest decides if no other does.
        condition = verdict if condition is None else diagrams.choose(recurs, verdict, condition)
    return NO if condition is None else condition
