"""Plans: labels on the mentions of a text and on their pairs, and the task that they make."""

import operator
from dataclasses import dataclass
from enum import IntEnum
from functools import reduce
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from radzoo.formalizer.refusal import RefusalError
from radzoo.tasks import Task
from radzoo.tasks.alphabet import Alphabet

MAX_PROGRESS_STATES = 4_096
MAX_ALTERNATIVES = 64

Names = set[str | None]


class Role(IntEnum):
    """What a mention is."""

    WORD = 0  # no symbol at all, like the "one" of "one of"
    HARMLESS = 1
    GOAL = 2
    HAZARD = 3


class Link(IntEnum):
    """How one goal stands to another."""

    SAME_STEP = 0  # either will do, or one step is named twice
    BEFORE = 1
    AFTER = 2
    ANY_ORDER = 3
    ALTERNATIVE = 4


MIRRORED = [Link.SAME_STEP, Link.AFTER, Link.BEFORE, Link.ANY_ORDER, Link.ALTERNATIVE]
"""For each link, the link seen from its other end."""


@dataclass(frozen=True, eq=False)
class Plan:
    """A reading of the mentions in a text.

    Attributes:
        symbols: Each mention's symbol; None stands for all the others.
        roles: Each mention's `Role`.
        links: `[goal, goal]`: their `Link`. Other entries play no part.
        guards: `[hazard, goal]`: whether the hazard is fatal while the goal is due.
    """

    symbols: tuple[str | None, ...]
    roles: NDArray[np.int64]
    links: NDArray[np.int64]
    guards: NDArray[np.bool_]

    def compile(self, alphabet: Alphabet) -> Task:
        """The plan's task. Refuses a plan that is incomplete or at odds with itself."""
        steps = self._steps()
        goals = {step: {self.symbols[mention] for mention in steps[step]} for step in steps}
        hazards = self._hazards(goals, alphabet)
        tasks = [
            self._progress(branch, goals, hazards, alphabet) for branch in self._branches([*steps])
        ]
        return reduce(operator.or_, tasks)

    def _steps(self) -> dict[int, list[int]]:
        """The goal mentions of each step, under the first of them."""
        goals = np.flatnonzero(self.roles == Role.GOAL).tolist()
        if not goals:
            raise RefusalError("it gives no goal to reach")
        if any(self.symbols[goal] is None for goal in goals):
            raise RefusalError("one of its goals is not a named symbol")
        return group_steps(goals, self.links)

    def _hazards(self, goals: dict[int, Names], alphabet: Alphabet) -> dict[int, Names]:
        """The symbols that are fatal while each step is due."""
        hazards: dict[int, Names] = {step: set() for step in goals}
        harmless = {self.symbols[m] for m in np.flatnonzero(self.roles == Role.HARMLESS)}
        for mention in np.flatnonzero(self.roles == Role.HAZARD):
            guarded = [step for step in goals if self.guards[mention, step]]
            symbol = self.symbols[mention]
            if not guarded:
                raise RefusalError(f"it is not clear when to avoid {symbol or 'the others'}")
            others = set(alphabet).difference(harmless, *(goals[step] for step in guarded))
            for step in guarded:
                hazards[step] |= {symbol} if symbol else others
        return hazards

    def _branches(self, steps: list[int]) -> list[frozenset[int]]:
        """The largest sets of steps in which none is an alternative to another."""
        branches = {frozenset(steps)}
        for first, second in combinations(steps, 2):
            if self.links[first, second] == Link.ALTERNATIVE:
                split = {branch - {step} for branch in branches for step in (first, second)}
                branches = {part for part in split if not any(part < other for other in split)}
                if len(branches) > MAX_ALTERNATIVES:
                    raise RefusalError(f"it has more than {MAX_ALTERNATIVES} alternatives")
        return list(branches)

    def _progress(
        self,
        steps: frozenset[int],
        goals: dict[int, Names],
        hazards: dict[int, Names],
        alphabet: Alphabet,
    ) -> Task:
        """The task of doing all these steps. A state is the set of steps that remain."""
        earlier = {b: {a for a in steps - {b} if self.links[a, b] == Link.BEFORE} for b in steps}
        if any(not earlier[a] < earlier[b] for b in steps for a in earlier[b]):
            raise RefusalError("the order of its steps is not clear")
        achieved, failed, start = range(3)
        table = [[achieved] * len(alphabet), [failed] * len(alphabet)]
        number, queue = {frozenset[int](): achieved, steps: start}, [steps]
        for remaining in queue:
            if len(queue) > MAX_PROGRESS_STATES:
                raise RefusalError(f"it needs more than {MAX_PROGRESS_STATES:,} states")
            due = [step for step in remaining if not earlier[step] & remaining]
            moves = {symbol: failed for step in due for symbol in hazards[step]}
            for symbol in {symbol for step in due for symbol in goals[step]}:
                if symbol in moves:
                    raise RefusalError(f"it says both to reach and to avoid {symbol}")
                after = remaining - {step for step in due if symbol in goals[step]}
                if after not in number:
                    number[after] = len(number) + 1
                    queue.append(after)
                moves[symbol] = number[after]
            table.append([moves.get(symbol, number[remaining]) for symbol in alphabet])
        return Task.from_table(table, [achieved], start, alphabet)


def group_steps(goals: list[int], links: NDArray[np.int64]) -> dict[int, list[int]]:
    """Groups goal mentions into steps, each under its first mention."""
    steps: dict[int, list[int]] = {}
    for goal in goals:
        first = next((step for step in steps if links[step, goal] == Link.SAME_STEP), goal)
        steps.setdefault(first, []).append(goal)
    return steps
