"""The automaton that a plan means where a step may carry several names, and what duties mean."""

import operator
from collections.abc import Hashable, Sequence
from enum import Enum, auto
from functools import reduce
from typing import NamedTuple

from radzoo.tasks.automata import products
from radzoo.tasks.automata.dfa import Automaton
from radzoo.tasks.automata.diagrams import Diagrams
from radzoo.tasks.automata.machine import Kind
from radzoo.tasks.ltl.endless import endless_reading
from radzoo.tasks.ltl.formula import FALSE, TRUE, Formula
from radzoo.tasks.prose import plan as plans
from radzoo.tasks.prose.guarded.steps import Move, NamedSteps
from radzoo.tasks.prose.plan import (
    DONE,
    FAIL,
    NEXT,
    RESUME,
    START,
    Plan,
    Route,
    Rule,
    Stage,
    Symbols,
    columns,
    require_apart,
)


class When(Enum):
    """When a duty is due."""

    ALWAYS = auto()
    FROM_SOME_TIME_ON = auto()
    AGAIN_AND_AGAIN = auto()
    WHENEVER = auto()


class Duty(NamedTuple):
    """One clause of an endless task.

    Attributes:
        when: When it is due.
        stages: What is then to be done. A stage with no goal is a ban that never ends.
        on: The steps after which it is due, if that is `WHENEVER`. For `FROM_SOME_TIME_ON`, any
            steps at one of which that time must begin.
    """

    when: When
    stages: Route
    on: Symbols = 0


def outcome_of(state: Hashable) -> int:
    """+1 for `DONE`, -1 for `FAIL`, and 0 for any other state."""
    return 1 if state == DONE else -1 if state == FAIL else 0


def finite(steps: NamedSteps, start: Hashable, diagrams: dict[Hashable, int]) -> Automaton:
    """The finite task of some states' diagrams, whose targets may also be `DONE` and `FAIL`."""
    return steps.construct(Kind.FINITE, diagrams.__getitem__, outcome_of, start)


def build(plan: Plan, steps: NamedSteps) -> Automaton:
    """The finite task that a plan means. Raises ValueError if the plan contradicts itself."""
    if steps.exclusive:
        return plans.build(plan, steps.names)
    if not plan.routes:
        return finite(steps, FAIL if plan.any_route else DONE, {})
    rule = operator.or_ if plan.any_route else operator.and_
    routes = [_RouteBuilder(route, plan.always, steps).automaton() for route in plan.routes]
    task = reduce(lambda first, second: products.combine(first, second, rule), routes)
    task = _under_standing_rules(task, plan, steps)
    if task.verdict < 0:
        raise ValueError(plans.IMPOSSIBLE)
    return task


class _RouteBuilder:
    """One route's automaton. A step that ends a stage may count for the next; a rule uses it up."""

    def __init__(self, route: Route, always: tuple[Rule, ...], steps: NamedSteps) -> None:
        self.route = route
        self.steps = steps
        self.detours = tuple(rule for rule in always if rule.path)
        self.reserved = reduce(operator.or_, (rule.on for rule in always if not rule.path), 0)
        self.states: dict[Hashable, int] = {}

    def automaton(self) -> Automaton:
        for index in reversed(range(len(self.route))):
            self._add_stage(index)
        return finite(self.steps, START, self.states)

    def _add_stage(self, index: int) -> None:
        stage = self.route[index]
        following = index + 1 if index + 1 < len(self.route) else DONE
        places = {NEXT: following, RESUME: index}
        rules = []
        for number, rule in enumerate(stage.rules + self.detours):
            require_apart(rule.on, stage.goal | stage.avoid, self.steps.names)
            target: Hashable = places.get(rule.then, rule.then)
            for position, side in reversed(list(enumerate(rule.path))):
                onward = self._leaf(target)
                target = ("side", index, number, position)
                self._add(target, side, [], onward)
            rules.append(Move(self.steps.matching(rule.on), target))
        onward = self._leaf(places.get(stage.then, stage.then))
        goes_on = stage.then == NEXT and following != DONE
        if goes_on and not self.steps.begins_later(stage.goal, self.route[following]):
            onward = self.states[following]
        if stage.every:
            self._add_any_order(index, stage, rules, onward)
        else:
            self._add(index, stage, rules, onward)

    def _add(self, state: Hashable, stage: Stage, rules: list[Move], onward: int) -> None:
        goal = self.steps.matching(stage.goal)
        waiting = self._waiting(state, stage, rules)
        self.states[state] = self.steps.diagrams.choose(goal, onward, waiting)

    def _add_any_order(self, index: int, stage: Stage, rules: list[Move], onward: int) -> None:
        """A state for each set of goals that is left. One step may visit several."""
        diagrams = self.steps.diagrams
        diagrams.spend(3 ** stage.goal.bit_count())

        def name(left: Symbols) -> Hashable:
            return index if left == stage.goal else ("left", index, left)

        def visits(left: Symbols, untested: Symbols) -> int:
            if not untested:
                return self._waiting(name(left), stage, rules) if left else onward
            goal = untested & -untested
            visited = visits(left ^ goal, untested ^ goal)
            missed = visits(left, untested ^ goal)
            return diagrams.choose(self.steps.matching(goal), visited, missed)

        left = stage.goal
        while left:
            self.states[name(left)] = visits(left, left)
            left = (left - 1) & stage.goal

    def _waiting(self, state: Hashable, stage: Stage, rules: list[Move]) -> int:
        """What a step that is not the goal does."""
        require_apart(stage.goal, stage.avoid | self.reserved, self.steps.names)
        failure = Move(self.steps.banned_by(stage), FAIL)
        moves = [failure, *rules] if stage.allowed is None else [*rules, failure]
        return self.steps.diagram(moves, (state, 0))

    def _leaf(self, target: Hashable) -> int:
        return self.steps.diagrams.leaf((target, 0))


def _under_standing_rules(task: Automaton, plan: Plan, steps: NamedSteps) -> Automaton:
    """Adds the debts, and the rules that end or restart the task. Of those a ban comes first."""
    machine = task.machine
    diagrams = steps.diagrams
    roots = machine.load(diagrams)
    start = (0, (False,) * len(plan.debts))
    jumps = sorted((rule for rule in plan.always if not rule.path), key=lambda r: r.then != FAIL)
    for debt in plan.debts:
        require_apart(debt.on, debt.repair, steps.names)

    def transitions(state: tuple[int, tuple[bool, ...]]) -> int:
        diagram = diagrams.relabel(lambda leaf: (leaf[0], ()), roots[state[0]])
        for debt, owed in zip(plan.debts, state[1], strict=True):
            due = steps.everything if owed else steps.matching(debt.on)
            owing = steps.minus(due, steps.matching(debt.repair))
            diagram = diagrams.combine(
                lambda so_far, x: (so_far[0], (*so_far[1], x)), diagram, owing
            )
        diagram = diagrams.relabel(lambda after: (after, 0), diagram)
        for rule in reversed(jumps):
            target = diagrams.leaf((start if rule.then == START else rule.then, 0))
            diagram = diagrams.choose(steps.matching(rule.on), target, diagram)
        return diagram

    def outcome(state: Hashable) -> int:
        if not isinstance(state, tuple):
            return outcome_of(state)
        verdict = machine.verdicts[state[0]]
        return min(verdict, 0) if any(state[1]) else verdict

    return steps.construct(Kind.FINITE, transitions, outcome, start)


def paying(task: Automaton, reward: float, steps: NamedSteps) -> Automaton:
    """The reward machine that pays once, for a finite task, and ends when that is decided."""
    machine = task.machine
    roots = machine.load(steps.diagrams)

    def paid(leaf: tuple[int, int]) -> tuple[int, float]:
        return leaf[0], reward if machine.verdicts[leaf[0]] > 0 else 0.0

    def transitions(state: int) -> int:
        return steps.diagrams.relabel(paid, roots[state])

    return steps.construct(Kind.REWARDS, transitions, machine.verdicts.__getitem__)


def endless(duties: Sequence[Duty], steps: NamedSteps) -> Automaton:
    """The endless task of keeping all the duties."""
    translation = _Translation(steps)
    root = translation.fold("and", [translation.duty(duty) for duty in duties])
    return endless_reading(translation.formula, root, steps.names, steps.exclusive, Diagrams())


class _Translation:
    """Duties in linear temporal logic. Each method adds a subformula, and returns its number."""

    def __init__(self, steps: NamedSteps) -> None:
        self.steps = steps
        self.formula = Formula()
        self.apply = self.formula.apply

    def duty(self, duty: Duty) -> int:
        body = self.route(duty.stages, duty.on)
        match duty.when:
            case When.FROM_SOME_TIME_ON:
                start = self.symbols(duty.on) if duty.on else TRUE
                return self.apply("eventually", self.fold("and", [start, body]))
            case When.AGAIN_AND_AGAIN:
                first, *rest = duty.stages
                goal = self.fold("and", [self.symbols(first.goal), self.route(rest, first.goal)])
                return self.apply("always", self.apply("eventually", goal))
            case When.WHENEVER:
                return self.apply("always", self.apply("implies", self.symbols(duty.on), body))
        return body

    def route(self, stages: Sequence[Stage], before: Symbols) -> int:
        if not stages:
            return TRUE
        stage = stages[0]
        require_apart(stage.goal, stage.avoid, self.steps.names)
        allowed = (
            -self.symbols(stage.avoid) if stage.allowed is None else self.symbols(stage.allowed)
        )
        if stage.goal:
            goal = self.fold("and", [self.symbols(stage.goal), self.route(stages[1:], stage.goal)])
            body = self.apply("until", allowed, goal)
        else:
            body = self.apply("always", allowed)
        return (
            self.apply("next", body) if before and self.steps.begins_later(before, stage) else body
        )

    def symbols(self, symbols: Symbols) -> int:
        steps = self.steps
        if symbols & steps.any_symbol == steps.any_symbol:
            return TRUE
        if steps.exclusive and symbols & steps.empty:
            return -self.symbols(steps.others(symbols))
        return self.fold("or", [self.member(column) for column in columns(symbols)])

    def member(self, column: int) -> int:
        literals = []
        for place, value in self.steps.cube(column).items():
            symbol = self.formula.symbol(self.steps.names[place])
            literals.append(symbol if value else -symbol)
        return self.fold("and", literals)

    def fold(self, connective: str, operands: list[int]) -> int:
        neutral = TRUE if connective == "and" else FALSE
        first, *rest = [operand for operand in operands if operand != neutral] or [neutral]
        return reduce(lambda left, right: self.apply(connective, left, right), rest, first)
