"""Tasks and reward machines that are put together from stages, with no formula to translate."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import reduce
from math import inf
from typing import Any, NamedTuple

from radzoo.tasks.alphabet import Alphabet
from radzoo.tasks.automata.construction import construct
from radzoo.tasks.automata.diagrams import NO, YES, Cube, Diagrams
from radzoo.tasks.automata.machine import Kind
from radzoo.tasks.automata.parity import BREAK, VISIT, WAITING
from radzoo.tasks.reward_machine import RewardMachine
from radzoo.tasks.task import Task

Cubes = tuple[Cube, ...]
"""A guard, which holds if any of its cubes does."""

_DONE = "done"
_FAILED: frozenset[Any] = frozenset()


class Stage(NamedTuple):
    """`!avoid U reach`, within `deadline` steps. In a reward machine, passing it pays `reward`."""

    reach: Cubes
    avoid: Cubes = ()
    deadline: float = inf
    reward: float = 0.0


Chain = tuple[Stage, ...]


@dataclass(frozen=True)
class Recipe:
    """The parts of a task or a reward machine.

    Attributes:
        kind: What to build.
        chains: Chains of stages to finish, in any interleaving.
        either: Whether finishing one of them is enough.
        strict: Whether a chain passes one stage a step, and fails for good at a stage's hazard. If
            not, it is the nested formula `!a U (b & (!c U d))`, in which a later b starts afresh.
        ban: What must never hold.
        responses: Pairs of a trigger, and the stage that must be passed after it.
        patrol: In an endless task, a chain to go round for ever once the others are finished.
        stay: In an endless task, what must hold from some step on.
        repeats: Whether a reward machine starts again when it is finished.
        step_reward: What a reward machine pays on a step that pays nothing else.
        failure_reward: What it pays on failing.
    """

    kind: Kind = Kind.FINITE
    chains: tuple[Chain, ...] = ()
    either: bool = False
    strict: bool = False
    ban: Cubes = ()
    responses: tuple[tuple[Cubes, Stage], ...] = ()
    patrol: Chain = ()
    stay: Cubes = ({},)
    repeats: bool = False
    step_reward: float = 0.0
    failure_reward: float = 0.0

    def build(self, names: Alphabet, exclusive: bool) -> Task | RewardMachine:
        """The task or the reward machine. A cube's variables are places in `names`."""
        builder = _Builder(self)
        automaton = construct(
            self.kind,
            names,
            exclusive,
            builder.diagrams,
            builder.start,
            builder.transitions,
            builder.outcome,
        )
        return RewardMachine(automaton) if self.kind == Kind.REWARDS else Task(automaton)


class _Progress:
    """Steps one chain. Its state is `_DONE`, or the stages that it may be at, with their time left.

    A step's diagram has a next state and a reward in each leaf.
    """

    def __init__(self, diagrams: Diagrams, chain: Chain, strict: bool) -> None:
        self.diagrams = diagrams
        self.chain = chain
        self.strict = strict
        self.reach = [_condition(diagrams, stage.reach) for stage in chain]
        self.avoid = [_condition(diagrams, stage.avoid) for stage in chain]
        self.start = self._entering(0)
        self._steps: dict[Hashable, int] = {_DONE: self._leaf(_DONE), _FAILED: self._leaf(_FAILED)}
        self._unions: dict[tuple[int, int], int] = {}

    def step(self, state: Any) -> int:
        if state not in self._steps:
            self._steps[state] = reduce(self._either, (self._attempt(*place) for place in state))
        return self._steps[state]

    def _attempt(self, stage: int, time_left: float) -> int:
        choose = self.diagrams.choose
        failing = self._leaf(_FAILED)
        waiting = self._leaf(frozenset([(stage, time_left - 1)])) if time_left else failing
        after = self._entering(stage + 1)
        if self.strict:
            passing = self._leaf(after, self.chain[stage].reward)
            return choose(self.avoid[stage], failing, choose(self.reach[stage], passing, waiting))
        passing = choose(self.reach[stage], self.step(after), failing)
        return self._either(passing, choose(self.avoid[stage], failing, waiting))

    def _entering(self, stage: int) -> Any:
        if stage == len(self.chain):
            return _DONE
        return frozenset([(stage, self.chain[stage].deadline)])

    def _either(self, first: int, second: int) -> int:
        return self.diagrams.combine(self._union, first, second, self._unions)

    def _union(self, first: tuple[Any, float], second: tuple[Any, float]) -> tuple[Any, float]:
        if _DONE in (first[0], second[0]):
            return _DONE, 0.0
        # Of two tries at a stage, the one with more time counts. Nothing before a stage that
        # cannot fail matters any more.
        tries = dict(sorted(first[0] | second[0]))
        safe = [s for s, time_left in tries.items() if time_left == inf and self.avoid[s] == NO]
        earliest = max(safe, default=0)
        return frozenset(place for place in tries.items() if place[0] >= earliest), 0.0

    def _leaf(self, state: Any, reward: float = 0.0) -> int:
        return self.diagrams.leaf((state, reward))


class _Builder:
    """Runs a recipe's parts side by side. A state has one entry for each chain and response."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self.diagrams = diagrams = Diagrams()
        self.chains = [_Progress(diagrams, chain, recipe.strict) for chain in recipe.chains]
        self.responses = [_Progress(diagrams, (stage,), False) for _, stage in recipe.responses]
        self.triggers = [_condition(diagrams, trigger) for trigger, _ in recipe.responses]
        self.patrol = _Progress(diagrams, recipe.patrol, recipe.strict)
        self.ban = _condition(diagrams, recipe.ban)
        self.stay = _condition(diagrams, recipe.stay)
        chains = tuple(chain.start for chain in self.chains)
        self.start = (chains, (_DONE,) * len(self.responses), self.patrol.start)
        self._joined: dict[tuple[int, int], int] = {}
        self._settled: dict[int, int] = {}

    def outcome(self, state: Any) -> int:
        if state == _FAILED:
            return -1
        return 1 if state == _DONE else 0

    def transitions(self, state: Any) -> int:
        chains, responses, patrol = state
        diagrams = self.diagrams
        steps = [chain.step(at) for chain, at in zip(self.chains, chains, strict=True)]
        for response, trigger, at in zip(self.responses, self.triggers, responses, strict=True):
            step = response.step(at)
            if at == _DONE:
                step = diagrams.choose(trigger, response.step(response.start), step)
            steps.append(step)
        patrolling = self._finished(chains)
        steps.append(self.patrol.step(patrol) if patrolling else diagrams.leaf((patrol, 0.0)))
        joined = diagrams.choose(self.stay, diagrams.leaf((True,)), diagrams.leaf((False,)))
        for step in steps:
            joined = diagrams.combine(_appended, joined, step, self._joined)
        settled = diagrams.relabel(self._settle, joined, self._settled)
        return diagrams.choose(self.ban, diagrams.leaf(self._failure()), settled)

    def _settle(self, joined: tuple[Any, ...]) -> tuple[Any, float]:
        """From what each part does on a step to the next state and the output."""
        recipe = self.recipe
        stays, *steps = joined
        *states, patrol = (state for state, _ in steps)
        chains = tuple(states[: len(self.chains)])
        responses = tuple(states[len(self.chains) :])
        lost = chains.count(_FAILED)
        if _FAILED in responses or (lost and (lost == len(chains) or not recipe.either)):
            return self._failure()
        finished = self._finished(chains)
        if finished:
            chains = (_DONE,) * len(chains)
        complete = finished and responses.count(_DONE) == len(responses) and patrol == _DONE
        if patrol == _FAILED or complete:
            patrol = self.patrol.start
        after = (chains, responses, patrol)
        if recipe.kind == Kind.ENDLESS:
            if not finished or not stays:
                return after, BREAK
            return after, VISIT if complete else WAITING
        if complete:
            after = self.start if recipe.repeats else _DONE  # type: ignore[assignment]
        return after, sum(reward for _, reward in steps) or recipe.step_reward

    def _finished(self, chains: tuple[Any, ...]) -> bool:
        done = chains.count(_DONE)
        return done == len(chains) or (self.recipe.either and done > 0)

    def _failure(self) -> tuple[Any, float]:
        return _FAILED, self.recipe.failure_reward


def _appended(steps: tuple[Any, ...], step: Any) -> tuple[Any, ...]:
    return (*steps, step)


def _condition(diagrams: Diagrams, guard: Cubes) -> int:
    either = NO
    for cube in guard:
        both = YES
        for variable in sorted(cube, reverse=True):
            sides = (NO, both) if cube[variable] else (both, NO)
            both = diagrams.branch(variable, *sides)
        either = diagrams.choose(both, YES, either)
    return either
