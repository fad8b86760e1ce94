"""Follows a task's automaton with the skills, one pick-up after another.

The idea is that of "Skill Machines: Temporal Logic Skill Composition in Reinforcement Learning"
(Nangue Tasse, Jarvis, James and Rosman, 2024), which plans on the automaton alone. Here objects get
used up, so the plan also counts which are left.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from radzoo.cerlla.pictures import Pictures
from radzoo.cerlla.planning import Stock, plan, region, walk_costs
from radzoo.cerlla.sight import Sight, survey
from radzoo.envs.babyai.missions import GOALS
from radzoo.envs.babyai.pick_ups import Names, finite_task
from radzoo.envs.babyai.rooms import Action
from radzoo.tasks import Task
from radzoo.tasks.compound import Goal

if TYPE_CHECKING:
    from radzoo.cerlla.composition import Composer


def follow_tasks(skills: Composer, pictures: Pictures, tasks: Sequence[Any]) -> list[int]:
    """The next action in each picture, under the task that remains there."""
    meanings = skills.meanings()
    if strays := [type(task).__name__ for task in tasks if not isinstance(task, Goal)]:
        raise ValueError(f"a mission is text and a task is a Task, not {strays[0]}")
    finite = [finite_task(task, list(meanings)) for task in tasks]
    desired = skills.desired_goals()
    names = tuple(
        frozenset(name for name, symbol in meanings.items() if desired[symbol][goal])
        for goal in range(len(GOALS))
    )
    sights = survey(skills, pictures)
    return [_next_action(task, names, sight) for task, sight in zip(finite, sights, strict=True)]


def _next_action(task: Task, names: Names, sight: Sight) -> int:
    """Heads for the object from which the task is done soonest. With no such object, it waits."""
    cells = sight.cells.tolist()
    goals = sight.goals.tolist()
    boxes = tuple(place for place, goal in enumerate(goals) if "box" in names[goal])
    walkable = region(1 << sight.agent, sum(1 << cell for cell in cells))
    objects, later, settles, waiting = plan(
        task, names, Stock(tuple(cells), tuple(goals), boxes, walkable)
    )
    costs = later + walk_costs(sight.steps[objects], later.shape[1], settles)
    if waiting <= costs.min(initial=np.inf):
        return Action.DONE
    choice, delay = np.unravel_index(costs.argmin(), costs.shape)
    target = objects[choice]
    if cells[target] != sight.front:
        return int(sight.motions[target])
    if delay > 0:
        return Action.DONE
    return Action.PICKUP if choice < len(cells) else Action.TOGGLE
