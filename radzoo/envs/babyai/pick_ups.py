"""A task as a table over what one step in the room can do: pick up a goal, or nothing."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from radzoo.envs.babyai.missions import ATTRIBUTES, GOALS
from radzoo.tasks import Task
from radzoo.tasks.alphabet import holding
from radzoo.tasks.automata.dense import Outcomes
from radzoo.tasks.batch import Indices
from radzoo.tasks.compound import Compound, as_goal

Names = tuple[frozenset[str], ...]
"""For each of the 18 goals, the names that hold when it is picked up."""

TRUE_NAMES: Names = tuple(map(frozenset, GOALS))


class PickUpTable(NamedTuple):
    """A finite task in the room.

    Attributes:
        successors: `[states, 19]`: where each pick-up leads, and last, where any other step does.
        outcomes: `[states]`: +1 where it is achieved, -1 where it has failed, and otherwise 0.
    """

    successors: Indices
    outcomes: Outcomes


def finite_task(task: Any, known: Sequence[str] = ATTRIBUTES) -> Task:
    """A task or a compound as one automaton. It must be finite, and mention only `known` names."""
    goal = as_goal(task)
    if goal.endless or not isinstance(goal, Task | Compound):
        kind = "an endless task" if goal.endless else "a reward machine"
        raise ValueError(f"the room's objects get used up, so it takes finite tasks, not {kind}")
    whole = _product(goal) if isinstance(goal, Compound) else goal
    if unknown := [name for name in whole.mentioned if name not in known]:
        raise ValueError(f"{unknown[0]!r} is none of the known attributes: {', '.join(known)}")
    return whole


@lru_cache(maxsize=4096)
def pick_up_table(task: Task, names: Names = TRUE_NAMES) -> PickUpTable:
    """Tabulates a finite task, for goals that have these names."""
    steps = [
        holding(task.alphabet, held.intersection(task.mentioned), task.exclusive)
        for held in (*names, frozenset())
    ]
    successors = [
        [state if outcome else task.automaton.step(state, step)[0] for step in steps]
        for state, outcome in enumerate(task.outcomes)
    ]
    return PickUpTable(np.array(successors), task.outcomes)


@lru_cache(maxsize=1024)
def _product(compound: Compound) -> Task:
    return compound.to_task()
