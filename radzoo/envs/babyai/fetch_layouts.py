"""Rooms in which a task of several pick-ups can be done, and all that can happen in them."""

import numpy as np

from radzoo.envs.babyai.missions import GOALS
from radzoo.envs.babyai.pick_ups import PickUpTable, pick_up_table
from radzoo.envs.babyai.rooms import DISTRACTORS, EMPTY, INSIDE, LABELS, NO_GOAL, Action, effects
from radzoo.envs.babyai.tiles import AHEAD, FIRST_ARROW, FIRST_GOAL, FLOOR, Tiles
from radzoo.envs.search import fewest_steps
from radzoo.envs.world import PositionGraph, check_max_steps
from radzoo.tasks import Task
from radzoo.tasks.automata.distances import distances_to
from radzoo.tasks.batch import Indices

MAX_STEPS = 100
OBJECTS = 1 + DISTRACTORS
MAX_OBJECTS = 10
_ATTEMPTS = 500
_PLACE_INSIDE = np.searchsorted(INSIDE, np.arange(len(EMPTY))).clip(max=len(INSIDE) - 1)


def check_settings(objects: int, max_steps: int) -> None:
    """Refuses a number of objects or a time limit that the room cannot have."""
    if not 1 <= objects <= MAX_OBJECTS:
        raise ValueError(f"a room has from 1 to {MAX_OBJECTS} objects, not {objects}")
    check_max_steps(max_steps)


def lay_out_for(task: Task | None, objects: int, max_steps: int, rng: np.random.Generator) -> Tiles:
    """A room in which a task, if there is one, can be done in time.

    It holds the objects of one way to do the task, drawn at random, and others of any kind up to
    `objects`. It has more only if the task needs more.
    """
    if task is None or task.achieved:
        return _scatter([], objects, rng)
    table = pick_up_table(task)
    ways = _Ways(table)
    for _ in range(_ATTEMPTS):
        tiles = _scatter(ways.draw(objects, rng), objects, rng)
        moves, picked, start = _positions(tiles)
        columns = picked % len(LABELS)
        never_ends = np.zeros(len(moves), bool)
        if fewest_steps(moves, columns, never_ends, start, *table, max_steps) > 0:
            return tiles
    raise ValueError(
        f"in none of {_ATTEMPTS} random rooms can the task be done in time: its deadlines, or the "
        f"limit of {max_steps} steps, are too tight"
    )


def fetch_graph(tiles: Tiles) -> PositionGraph:
    """A position is the objects that are gone, a cell, a direction, and what was just picked up."""
    moves, picked, start = _positions(tiles)
    return PositionGraph(moves, LABELS[picked], start)


class _Ways:
    """The sequences of pick-ups that do a task, if walking took no more time than it allows."""

    def __init__(self, table: PickUpTable) -> None:
        idle = table.successors[:, NO_GOAL].tolist()
        # A step must pass before the next pick-up, in which to turn or to move.
        after = table.successors[table.successors[:, :NO_GOAL], NO_GOAL].tolist()
        self._edges: list[list[tuple[int, int]]] = []
        done = []
        for state in range(len(idle)):
            waiting = {state: None}
            later = idle[state]
            while later not in waiting:
                waiting[later] = None
                later = idle[later]
            self._edges.append([edge for at in waiting for edge in enumerate(after[at])])
            if any(table.outcomes[at] > 0 for at in waiting):
                done.append(state)
        links = {(state, to) for state, edges in enumerate(self._edges) for _, to in edges}
        self._needed = distances_to(done, links)
        if 0 not in self._needed:
            raise ValueError(
                "the task can be done in no room: an object has one colour and one type, and a "
                "step that carries nothing lies between two pick-ups"
            )
        if self._needed[0] > MAX_OBJECTS:
            raise ValueError(
                f"the task needs {self._needed[0]} objects, and a room has at most {MAX_OBJECTS}"
            )

    def draw(self, objects: int, rng: np.random.Generator) -> list[int]:
        """The goals of a way with at most this many objects, or else of a shortest one."""
        goals = []
        state = 0
        left = max(objects, self._needed[0])
        while self._needed[state]:
            choices = [
                (goal, target)
                for goal, target in self._edges[state]
                if target != state and self._needed.get(target, left) < left
            ]
            goal, state = choices[rng.integers(len(choices))]
            goals.append(goal)
            left -= 1
        return goals


def _scatter(needed: list[int], objects: int, rng: np.random.Generator) -> Tiles:
    others = rng.integers(len(GOALS), size=max(0, objects - len(needed))).tolist()
    contents = [FIRST_ARROW + rng.integers(len(AHEAD)), *(FIRST_GOAL + g for g in needed + others)]
    tiles = EMPTY.copy()
    tiles[rng.choice(INSIDE, len(contents), replace=False)] = contents
    return tiles


def _positions(room: Tiles) -> tuple[np.ndarray, Indices, int]:
    """Where each action leads, the goal that is picked up on arriving, and the start."""
    tiles = room.astype(np.int64)
    start = int(tiles.argmax())
    start_direction = int(tiles[start]) - FIRST_ARROW
    tiles[start] = FLOOR
    objects = np.flatnonzero(tiles >= FIRST_GOAL)
    bits = np.zeros(len(tiles), np.int64)
    bits[objects] = 2 ** np.arange(len(objects))
    shape = (2 ** len(objects), len(INSIDE), len(AHEAD))
    gone, places, directions = np.indices(shape).reshape(3, -1, 1)
    front = INSIDE[places] + AHEAD[directions]
    facing = np.where(gone & bits[front], FLOOR, tiles[front])
    moved, turned, opened, goals = effects(np.arange(len(Action)), directions, facing)
    picked = goals != NO_GOAL
    gone = np.where(opened | picked, gone | bits[front], gone)
    places = np.where(moved, _PLACE_INSIDE[front], places)
    moves = np.ravel_multi_index((gone, places, turned), shape)
    # A pick-up arrives at a twin of its position, which differs by its label alone.
    originals = moves[picked]
    moves[picked] = len(moves) + np.arange(len(originals))
    held = np.concatenate([np.full(len(moves), NO_GOAL), goals[picked]])
    moves = np.concatenate([moves, moves[originals]], dtype=np.int32)
    return moves, held, int(_PLACE_INSIDE[start]) * len(AHEAD) + start_direction
