"""The endless reading of a formula: a deterministic parity automaton.

The formula is put in normal form, and each part is progressed until it is decided. A goal that is
never decided is false. A recurrence or a response holds if its watch, a goal that starts again
whenever it is met, is met infinitely often: the breakpoint construction of Miyano and Hayashi,
"Alternating Finite Automata on Omega-Words" (1984). `ToParity` turns those meetings into
priorities. Only the watches that it awaits are run, so a patrol needs a state for each goal and
not for each set of goals.
"""

from functools import cache, partial
from typing import NamedTuple

from radzoo.tasks.alphabet import Alphabet
from radzoo.tasks.automata.acceptance import Memory, Rule, ToParity
from radzoo.tasks.automata.construction import construct
from radzoo.tasks.automata.dfa import Automaton
from radzoo.tasks.automata.diagrams import NO, YES, Diagrams
from radzoo.tasks.automata.machine import Kind
from radzoo.tasks.ltl.formula import Formula
from radzoo.tasks.ltl.normal_form import NormalForm, Shape
from radzoo.tasks.ltl.progression import Progression

# Making a leaf takes about as long as this many steps on a diagram.
_LEAF_WORK = 10

_ByPart = tuple[tuple[int, int], ...]
"""A state of the progression for each of some parts, by the part's variable."""


class _Remainder(NamedTuple):
    """What is left of the formula: the condition on the undecided parts, and what each asks."""

    condition: int
    parts: _ByPart


class _Round(NamedTuple):
    """How far the current round has come: the memory, and the watches that are under way."""

    memory: Memory
    watches: _ByPart


_State = tuple[_Remainder, _Round]


def endless_reading(
    formula: Formula, root: int, names: Alphabet, exclusive: bool, diagrams: Diagrams
) -> Automaton:
    """The automaton that accepts the infinite traces that satisfy a subformula."""
    product = _Product(formula, root, names, exclusive, diagrams)
    return construct(Kind.ENDLESS, names, exclusive, diagrams, product.start, product.transitions)


class _Product:
    """The parts of a formula, run side by side."""

    def __init__(
        self, formula: Formula, root: int, names: Alphabet, exclusive: bool, diagrams: Diagrams
    ) -> None:
        self._diagrams = diagrams
        self._variables = cache(self._find_variables)
        self._decide = cache(self._find_decided)
        self._in_the_end = cache(self._find_in_the_end)
        self._parity = cache(lambda condition: ToParity(diagrams, condition))
        self._advance = cache(self._find_advanced)
        self._restart = cache(self._find_restart)

        normal = NormalForm(formula, root, diagrams)
        self._parts = {v: normal.parts[v] for v in sorted(self._variables(normal.condition))}
        roots = [part.subformula for part in self._parts.values()]
        self._progression = Progression(formula, roots, names, exclusive, diagrams)
        lasting = formula.containing(roots, "release")
        self._only_goals = {
            variable: YES if promise.subformula in lasting else diagrams.variable(variable)
            for variable, promise in self._progression.promises.items()
        }
        self._only_goals_done: dict[int, int] = {}

        self._starts = dict(zip(self._parts, map(self._progression.start, roots), strict=True))
        # No step decides a recurrence, so it has only a watch.
        parts = tuple(
            (variable, self._starts[variable])
            for variable, part in self._parts.items()
            if part.shape is not Shape.RECURRENCE
        )
        self.start = (_Remainder(normal.condition, parts), self._first_round(normal.condition))

    def transitions(self, state: _State) -> int:
        """A diagram over the names, whose leaves are the next state and a priority."""
        remainder, current = state
        in_the_end = self._in_the_end(remainder.condition)

        def edge(left: _Remainder, outcome: tuple[_Round, int]) -> tuple[_State, int]:
            self._diagrams.spend(_LEAF_WORK)
            if self._in_the_end(left.condition) != in_the_end:
                # A part was decided, which happens finitely often, so the rounds may start over.
                return (left, self._first_round(left.condition)), 1
            following, priority = outcome
            return (left, following), priority

        rounds = self._next_rounds(remainder, current)
        return self._diagrams.combine(edge, self._advance(remainder), rounds)

    def _first_round(self, condition: int) -> _Round:
        return _Round(self._parity(self._in_the_end(condition)).start, ())

    def _find_advanced(self, remainder: _Remainder) -> int:
        """A diagram over the names, whose leaves are the next remainders."""
        diagram = self._diagrams.leaf(_Remainder(remainder.condition, ()))
        for part, state in remainder.parts:
            diagram = self._diagrams.combine(
                partial(self._record, part),
                diagram,
                self._progression.transitions(state),
            )
        return diagram

    def _record(self, part: int, remainder: _Remainder, state: int) -> _Remainder:
        """Adds one part's next state, and forgets the parts that no longer matter."""
        condition = remainder.condition
        if state in (NO, YES):
            condition = self._decide(condition, part, state)
        matter = self._variables(condition)
        parts = (*remainder.parts, (part, state))
        self._diagrams.spend(_LEAF_WORK + len(parts) // 4)
        return _Remainder(condition, tuple(pair for pair in parts if pair[0] in matter))

    def _next_rounds(self, remainder: _Remainder, current: _Round) -> int:
        """A diagram over the names, whose leaves are the next round and a priority."""
        diagrams = self._diagrams
        under_way = dict(current.watches)
        asked = dict(remainder.parts)

        @cache
        def watch(part: int) -> int:
            if part in under_way:
                return self._progression.transitions(under_way[part])
            return self._restart(asked.get(part, self._starts[part]))

        @cache
        def met(part: int) -> int:
            return diagrams.relabel(lambda state: state == YES, watch(part))

        def follow(rule: Rule, applies: int) -> int:
            """The outcomes of one rule where it applies, and None elsewhere."""
            watches = diagrams.choose(applies, diagrams.leaf(()), diagrams.leaf(None))
            for part in sorted(ToParity.awaited(rule.memory)):
                watches = diagrams.combine(
                    partial(self._with_watch, part),
                    watches,
                    watch(part),
                )
            return diagrams.relabel(lambda w: (_Round(rule.memory, w), rule.priority), watches)

        rounds = NO
        unclaimed = YES
        for rule in self._parity(self._in_the_end(remainder.condition)).rules(current.memory):
            diagrams.spend(_LEAF_WORK + len(rule.absent))
            applies = unclaimed
            for part in rule.absent:
                applies = diagrams.choose(met(part), NO, applies)
            if applies != NO:
                rounds = diagrams.choose(applies, follow(rule, applies), rounds)
                unclaimed = diagrams.choose(applies, NO, unclaimed)
        return rounds

    def _with_watch(self, part: int, watches: _ByPart | None, state: int) -> _ByPart | None:
        """Adds a watch, unless it was just met or has not moved, and so starts again."""
        self._diagrams.spend(_LEAF_WORK)
        if watches is None or state in (YES, self._starts[part]):
            return watches
        return (*watches, (part, state))

    def _find_restart(self, state: int) -> int:
        """The first step of a watch: what a part asks after it, less what no prefix can show."""
        diagrams = self._diagrams
        return diagrams.relabel(
            lambda after: diagrams.substitute(after, self._only_goals, self._only_goals_done),
            self._progression.transitions(state),
        )

    def _find_in_the_end(self, condition: int) -> int:
        """The condition on the watches, for a trace that decides no further part."""
        for part in self._variables(condition):
            if self._parts[part].shape is Shape.GOAL:
                condition = self._decide(condition, part, NO)
        return condition

    def _find_decided(self, condition: int, part: int, verdict: int) -> int:
        """The condition, given that one part is YES or NO."""
        same = {other: self._diagrams.variable(other) for other in self._variables(condition)}
        return self._diagrams.substitute(condition, same | {part: verdict}, {})

    def _find_variables(self, condition: int) -> frozenset[int]:
        if condition in (NO, YES):
            return frozenset()
        variable, low, high = self._diagrams.nodes[condition]
        return self._variables(low) | self._variables(high) | {variable}
