"""Finds the duties, and the finite part, that an endless task is made of.

Candidates are read off the automaton's edges. They are added while they tighten the guess, until
what is left over is a finite task, and then those that turn out to be spare are dropped.
"""

from collections.abc import Hashable, Iterator, Sequence
from functools import cache, reduce
from itertools import islice, product
from typing import NamedTuple

from radzoo.tasks.automata.comparison import counterexample
from radzoo.tasks.automata.dfa import Automaton
from radzoo.tasks.automata.distances import distances_to
from radzoo.tasks.automata.machine import Machine
from radzoo.tasks.automata.parity import components
from radzoo.tasks.prose.guarded import meaning
from radzoo.tasks.prose.guarded.meaning import Duty, When
from radzoo.tasks.prose.guarded.steps import Move, NamedSteps, StepSet
from radzoo.tasks.prose.plan import DONE, FAIL, Stage, Symbols, columns

# Bounds on the search. A task that needs more is told state by state.
MAX_GOALS = 24
MAX_BANS = 6
MAX_FURTHER_DUTIES = 12


class Edge(NamedTuple):
    """An edge, with the priority that each of one or two automata gives it."""

    source: int
    target: int
    on: StepSet
    priorities: tuple[int, ...]


def find_duties(task: Machine, steps: NamedSteps) -> tuple[list[Duty], Automaton] | None:
    """Duties and a finite task that together have the task's language, if the search finds any."""
    candidates = _Candidates(task, steps)
    duties = candidates.basic()
    kept = meaning.endless(duties, steps).machine
    rest = _Comparison(task, kept, steps).finite_rest()
    for duty in candidates.anchored() if rest is None else ():
        if counterexample(task, meaning.endless([*duties, duty], steps)) is None:
            duties.append(duty)
            kept = task
            rest = meaning.finite(steps, DONE, {})
            break
    further = islice(candidates.further(), MAX_FURTHER_DUTIES)
    while rest is None:
        extra = next(further, None)
        if extra is None:
            return None
        tighter = meaning.endless([*duties, extra], steps).machine
        if counterexample(kept, tighter) is None:
            continue
        comparison = _Comparison(task, tighter, steps)
        if comparison.is_implied():
            duties.append(extra)
            kept = tighter
            rest = comparison.finite_rest()
    for duty in duties[::-1]:
        others = [other for other in duties if other != duty]
        if counterexample(kept, meaning.endless(others, steps)) is None:
            duties = others
    order = [When.AGAIN_AND_AGAIN, When.WHENEVER, When.FROM_SOME_TIME_ON, When.ALWAYS]
    return sorted(duties, key=lambda duty: order.index(duty.when)), rest


def _on_cycles(edges: Sequence[Edge], *parities: int) -> list[Edge]:
    """The edges of the cycles whose least priorities have these parities, side by side."""
    found: list[Edge] = []
    sides = range(len(parities))
    used = [{edge.priorities[side] for edge in edges} for side in sides]
    for least in product(*([n for n in used[s] if n % 2 == parities[s]] for s in sides)):
        allowed = [e for e in edges if all(e.priorities[side] >= least[side] for side in sides)]
        component = components(edge[:2] for edge in allowed)
        inside = [edge for edge in allowed if component[edge.source] == component[edge.target]]
        meeting = set(component.values())
        for side in sides:
            meeting &= {component[e.source] for e in inside if e.priorities[side] == least[side]}
        found += [edge for edge in inside if component[edge.source] in meeting]
    return found


def _reaching(goals: Sequence[Edge], edges: Sequence[Edge]) -> set[int]:
    """The states from which `edges` lead to one of the `goals`."""
    return set(distances_to([edge.source for edge in goals], [edge[:2] for edge in edges]))


class _Candidates:
    """Duties that every run which a task accepts keeps, or may keep."""

    def __init__(self, task: Machine, steps: NamedSteps) -> None:
        self.steps = steps
        self.names = [1 << task.alphabet.index(name) for name in task.mentioned]
        self.edges: list[Edge] = []
        self.fatal: dict[int, StepSet] = {}
        self.progress: dict[int, StepSet] = {}
        for state, moves in enumerate(steps.moves(task)):
            live = [move for move in moves if task.verdicts[move.target] >= 0]
            if live:
                self.edges += [Edge(state, m.target, m.on, (m.output,)) for m in live]
                self.fatal[state] = steps.others(steps.union(move.on for move in live))
                onward = [move for move in live if move.target != state or move.output % 2 == 0]
                self.progress[state] = steps.union(move.on for move in onward)
        self.ban = reduce(steps.both, self.fatal.values())
        self.passing = steps.others(steps.union(edge.on for edge in _on_cycles(self.edges, 0)))
        self.can_do_without = cache(self._can_do_without)
        self.goals = list(islice(dict.fromkeys(self._goals()), MAX_GOALS))

    def basic(self) -> list[Duty]:
        """What is never allowed, what is not from some time on, and what must recur."""
        steps = self.steps
        duties = []
        if self.ban:
            duties.append(Duty(When.ALWAYS, (steps.keeping_off(self.ban, 0),)))
        if self.passing != self.ban:
            duties.append(
                Duty(When.FROM_SOME_TIME_ON, (steps.keeping_off(self.passing, self.ban),))
            )
        recurring: dict[StepSet, Symbols] = {}
        for goal in self.goals:
            if not self.can_do_without(goal):
                recurring.setdefault(steps.minus(steps.matching(goal), self.passing), goal)
        for wanted, goal in recurring.items():
            if all(other == wanted or steps.minus(other, wanted) for other in recurring):
                duties.append(Duty(When.AGAIN_AND_AGAIN, (Stage(goal),)))
        return duties

    def anchored(self) -> Iterator[Duty]:
        """Bans that must hold for ever from some visit to a goal."""
        steps = self.steps
        if self.passing != self.ban:
            stage = steps.keeping_off(self.passing, self.ban)
            for goal in sorted(self.goals, key=steps.length)[:MAX_BANS]:
                for later in (False, True):
                    yield Duty(When.FROM_SOME_TIME_ON, (steps.timed(goal, stage, later),), goal)

    def further(self) -> Iterator[Duty]:
        """Recurring pairs of stages, and then responses, the shortest first."""
        yield from dict.fromkeys(self._pairs())
        responses = [
            self._response(stage, later) for stage in self._stages() for later in (False, True)
        ]
        yield from sorted(dict.fromkeys(filter(None, responses)), key=self._length)

    def _goals(self) -> Iterator[Symbols]:
        """What each state waits for, then the parts of that, and then each name."""
        steps = self.steps
        awaited = []
        for state, progress in self.progress.items():
            for spare in (steps.union([self.fatal[state], self.passing]), self.fatal[state]):
                awaited.append(steps.cover(steps.minus(progress, spare), spare))
        awaited = [goal for goal in awaited if goal and goal != steps.any_symbol]
        yield from awaited
        yield from (1 << column for goal in awaited for column in columns(goal))
        yield from self.names

    def _can_do_without(self, goal: Symbols) -> set[int]:
        """The states from which some accepted run never meets a goal."""
        edges = self._missing(self.steps.matching(goal))
        return _reaching(_on_cycles(edges, 0), edges)

    def _missing(self, goal: StepSet) -> list[Edge]:
        """The edges that a step can take without meeting a goal."""
        edges = [edge._replace(on=self.steps.minus(edge.on, goal)) for edge in self.edges]
        return [edge for edge in edges if edge.on]

    def _pairs(self) -> Iterator[Duty]:
        """A goal that must be followed by another, with no setback between them."""
        steps = self.steps
        for forth, back in product(self.edges, repeat=2):
            returns = forth[:2] == back[1::-1] and forth.source != forth.target
            if not returns or forth.priorities[0] % 2 == 0 or back.priorities[0] % 2 == 0:
                continue
            second = steps.minus(self.progress[back.source], back.on)
            if second:
                goal = steps.cover(second, self.ban)
                stage = steps.keeping_off(back.on, steps.union([second, self.ban]))._replace(
                    goal=goal
                )
                onward = self.progress[forth.source]
                first = Stage(steps.plainest(onward, steps.union([back.on, self.ban])))
                yield Duty(When.AGAIN_AND_AGAIN, (first, steps.timed(first.goal, stage, False)))
                yield Duty(When.AGAIN_AND_AGAIN, (first, steps.timed(first.goal, stage, True)))

    def _stages(self) -> Iterator[Stage]:
        """What a response may ask: a goal, a ban, or both."""
        steps = self.steps
        bans = [fatal for fatal in dict.fromkeys(self.fatal.values()) if fatal != self.ban]
        yield from (Stage(goal) for goal in self.goals if self.can_do_without(goal))
        for fatal, goal in product(bans[:MAX_BANS], [0, *self.goals]):
            reached = steps.matching(goal)
            spare = steps.union([reached, self.ban])
            if steps.minus(fatal, spare) and not steps.both(steps.minus(fatal, self.ban), reached):
                yield steps.keeping_off(fatal, spare)._replace(goal=goal)

    def _response(self, stage: Stage, later: bool) -> Duty | None:
        """The duty to do a stage after each step that, wherever it is taken, makes it necessary."""
        steps = self.steps
        reached = steps.matching(stage.goal)
        banned = steps.banned_by(stage)
        edges = self._missing(reached)
        breaches = [edge for edge in edges if steps.both(edge.on, banned)]
        free = _reaching(breaches, edges)
        if stage.goal:
            free |= self.can_do_without(stage.goal)
        harmless = [edge.on for edge in (self.edges if later else edges) if edge.target in free]
        spare = self.ban
        if not later:
            harmless += [steps.both(edge.on, banned) for edge in breaches]
            spare = steps.union([spare, reached])
        binding = steps.others(steps.union([*harmless, spare]))
        if not binding or (stage.allowed == 0 and not later):
            return None
        on = steps.cover(binding, spare)
        return Duty(When.WHENEVER, (steps.timed(on, stage, later),), on)

    def _length(self, duty: Duty) -> tuple[int, bool]:
        """How many names a response takes to say, and whether it must say when it begins."""
        (stage,) = duty.stages
        lists = duty.on, stage.goal, stage.avoid, stage.allowed or 0
        return sum(map(self.steps.length, lists)), stage.later is not None


class _Comparison:
    """A task and the automaton of some duties, side by side."""

    def __init__(self, task: Machine, duties: Machine, steps: NamedSteps) -> None:
        self.task = task
        self.duties = duties
        self.steps = steps
        self.pairs = [(0, 0)]
        self.edges: list[Edge] = []
        numbers = {(0, 0): 0}
        moves = steps.moves(task), steps.moves(duties)
        for source, (mine, theirs) in enumerate(self.pairs):
            steps.diagrams.spend(30 * len(moves[0][mine]) * len(moves[1][theirs]))
            for first, second in product(moves[0][mine], moves[1][theirs]):
                if on := steps.both(first.on, second.on):
                    pair = first.target, second.target
                    if pair not in numbers:
                        numbers[pair] = len(self.pairs)
                        self.pairs.append(pair)
                    priorities = first.output, second.output
                    self.edges.append(Edge(source, numbers[pair], on, priorities))

    def is_implied(self) -> bool:
        """Whether every run that the task accepts keeps the duties."""
        return not _on_cycles(self.edges, 0, 1)

    def finite_rest(self) -> Automaton | None:
        """The finite task of getting to where only the duties are left; None if a run need not."""
        unequal = _reaching(_on_cycles(self.edges, 1, 0), self.edges)
        if _on_cycles([edge for edge in self.edges if edge.target in unequal], 0):
            return None
        moves: dict[int, list[Move]] = {source: [] for source in unequal}
        for source, target, on, _ in self.edges:
            mine, theirs = self.pairs[target]
            # Where the duties are broken anyway, the finite task may do as it likes.
            if source in unequal and self.duties.verdicts[theirs] >= 0:
                place = target if target in unequal else DONE
                moves[source].append(Move(on, FAIL if self.task.verdicts[mine] < 0 else place))
        diagrams: dict[Hashable, int] = {}
        for source, leaving in moves.items():
            free = self.steps.others(self.steps.union(move.on for move in leaving))
            diagrams[source] = self.steps.diagram(leaving, (source, 0), free)
        return meaning.finite(self.steps, 0 if 0 in unequal else DONE, diagrams)
