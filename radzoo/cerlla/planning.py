"""What a task still costs after each first choice of an object, given the objects that there are.

The search is over the task's state and the objects that are gone. It knows no pose and no action:
getting to an object is left to the skills.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from radzoo.envs.babyai.fetch_layouts import MAX_STEPS
from radzoo.envs.babyai.pick_ups import Names, pick_up_table
from radzoo.envs.babyai.rooms import INSIDE, NO_GOAL
from radzoo.envs.babyai.tiles import SIDE
from radzoo.tasks import Task
from radzoo.tasks.batch import Indices

Costs = NDArray[np.float64]
Cells = int
"""A set of cells, as bits."""

# Between two objects the agent walks about their city-block distance, turns and picks up.
_TURN_AND_PICK_UP = 2
# A walk may prove shorter than was expected. To count on that is dear, but beats giving up.
_COST_OF_HASTE = 10
_FLOOR: Cells = sum(1 << cell for cell in INSIDE.tolist())


class Stock(NamedTuple):
    """The objects of a room, which stay the same while the agent walks.

    Attributes:
        cells: Where each is.
        goals: Which goal each is.
        boxes: The places among them of those that can be opened, which removes them unheard.
        region: The cells to which the agent can walk.
    """

    cells: tuple[int, ...]
    goals: tuple[int, ...]
    boxes: tuple[int, ...]
    region: Cells


class Plan(NamedTuple):
    """The first choices: to pick up each of n objects, and then to open each box among them.

    Attributes:
        objects: `[choices]`: each one's object.
        costs: `[choices, delays]`: the steps that remain after it, if so many steps went before
            it. It is infinite if the object is shut in, or if the rest could then not be done.
        settles: Whether any longer delay is as good as the last.
        waiting: The steps in which doing nothing achieves the task, which may be infinite.
    """

    objects: Indices
    costs: Costs
    settles: bool
    waiting: float


def region(start: Cells, occupied: Cells) -> Cells:
    """The cells that can be walked to from some cells."""
    while (grown := _around(start) & _FLOOR & ~occupied) != start:
        start = grown
    return start


def walk_costs(expected: Costs, delays: int, settles: bool) -> Costs:
    """`[..., delays]`: the cost of a walk and a pick-up of `expected` steps, made with each delay.

    Only an object that is faced already, and so is one step away, can be taken with no delay.
    """
    spare = np.arange(1, delays + 1) - expected[..., None]
    if settles:
        spare[..., -1] = spare[..., -1].clip(min=0)
    costs = expected[..., None] + np.maximum(-_COST_OF_HASTE * spare, spare)
    costs[expected > 1, 0] = np.inf
    return costs


@lru_cache(maxsize=4096)
def plan(task: Task, names: Names, stock: Stock) -> Plan:
    """Dynamic programming over the sets of objects that are gone, from the last to the first."""
    successors, outcomes = pick_up_table(task, names)
    delayed, settles = _delayed(successors[:, NO_GOAL])
    done = outcomes[delayed] > 0
    waiting = np.where(done.any(0), done.argmax(0), np.inf)
    count = len(stock.cells)
    objects = np.array([*range(count), *stock.boxes], np.int64)
    labels = np.array([*stock.goals, *(NO_GOAL for _ in stock.boxes)], np.int64)
    after = successors.T[labels[:, None, None], delayed]  # [choices, delays, states]
    places = np.column_stack(np.divmod(np.array(stock.cells, np.int64), SIDE))
    apart = np.abs(places[:, None] - places[objects]).sum(2)
    walks = walk_costs(apart + float(_TURN_AND_PICK_UP), len(delayed), settles)[..., None]
    column = objects[:, None, None]
    # By the objects that are gone, the last of them to go, and the task's state.
    remaining = np.empty((2**count, count, len(outcomes)))
    for gone in reversed(range(2**count)):
        can_take = _within_reach(stock, gone)[column]
        costs = np.where(can_take, remaining[gone | 1 << column, column, after], np.inf)
        remaining[gone] = np.minimum(waiting, (walks + costs).min((1, 2), initial=np.inf))
    return Plan(objects, costs[:, :, 0].copy(), settles, waiting[0])


def _delayed(idle: Indices) -> tuple[Indices, bool]:
    """`[delays, states]`: where steps that carry nothing lead, and whether they then stay."""
    delayed = [np.arange(len(idle)), idle]
    while not (settles := np.array_equal(idle[delayed[-1]], delayed[-1])):
        if len(delayed) > max(MAX_STEPS, len(idle)):
            break
        delayed.append(idle[delayed[-1]])
    return np.array(delayed), settles


def _within_reach(stock: Stock, gone: int) -> NDArray[np.bool_]:
    """Which objects are still there, and beside a cell that the agent can walk to."""
    left = sum(1 << cell for place, cell in enumerate(stock.cells) if not gone >> place & 1)
    touched = _around(region(stock.region, left)) & left
    return np.array([touched >> cell & 1 for cell in stock.cells], bool)


def _around(cells: Cells) -> Cells:
    return cells | cells << 1 | cells >> 1 | cells << SIDE | cells >> SIDE
