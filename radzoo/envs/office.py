"""The Office of Toro Icarte et al., "Reward Machines" (JAIR 2022)."""

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from radzoo.envs.cells import CellCopies
from radzoo.envs.pictures import WALL, CellMap
from radzoo.envs.world import World, check_max_steps
from radzoo.tasks.batch import Indices

WIDTH, HEIGHT = 12, 9
START = (2, 1)
PLACES = {
    "a": [(1, 1)],
    "b": [(1, 7)],
    "c": [(10, 7)],
    "d": [(10, 1)],
    "e": [(7, 4)],  # the mail
    "f": [(8, 2), (3, 6)],  # coffee
    "g": [(4, 4)],  # the office
    "n": [(4, 1), (7, 1), (4, 7), (7, 7), (1, 4), (10, 4)],  # plants
}
"""Each name's cells as (x, y), counted from the bottom left."""

_ROOM = 3
_DIRECTIONS = ((0, 1), (1, 0), (0, -1), (-1, 0))
_DOORS = {
    *(((x, y), (x + 1, y)) for x in (2, 5, 8) for y in (1, 7)),
    *(((x, 5), (x, 6)) for x in (1, 4, 7, 10)),
    *(((x, 2), (x, 3)) for x in (1, 10)),
}
_CELLS = [(x, y) for y in range(HEIGHT) for x in range(WIDTH)]

Cell = tuple[int, int]


class OfficeWorld(World):
    """Twelve rooms of 3x3 cells, joined by doors. Actions are up, right, down and left.

    A move into a wall stays put. The map and the start never change.

    Args:
        one_hot: Whether the position is observed as 108 flags, rather than as x and y.
        max_steps: The length at which an episode is cut off.
    """

    alphabet = tuple(PLACES)
    observations_repeat = True

    def __init__(self, one_hot: bool = False, max_steps: int = 1000) -> None:
        check_max_steps(max_steps)
        self.one_hot = one_hot
        self.max_steps = max_steps
        self.views = np.eye(len(_CELLS), dtype=np.uint8) if one_hot else np.array(_CELLS, np.uint8)
        self.observation_space = spaces.Box(self.views.min(0), self.views.max(0), dtype=np.uint8)
        self.action_space = spaces.Discrete(len(_DIRECTIONS))

    def start(self, count: int) -> "Offices":
        """Makes `count` copies, which wait for a reset."""
        return Offices(self, count)


class Offices(CellCopies):
    """Running copies of the Office."""

    def __init__(self, world: OfficeWorld, count: int) -> None:
        moves = [[_CELLS.index(_moved(cell, way)) for way in _DIRECTIONS] for cell in _CELLS]
        super().__init__(np.array(moves), count)
        self.world = world
        self.cells[:] = len(PLACES)
        for symbol, cells in enumerate(PLACES.values()):
            self.cells[:, [_CELLS.index(cell) for cell in cells]] = symbol

    def reset(self, which: Indices, rng: np.random.Generator) -> None:
        """Puts some agents back at the start."""
        self.positions[which] = _CELLS.index(START)

    def observe(self) -> NDArray[np.uint8]:
        """Every agent's position."""
        return self.world.views[self.positions]

    def cell_map(self, copy: int) -> CellMap:
        """The rooms with a line of cells for each wall, in which a door is a gap."""
        drawn = np.full((HEIGHT + HEIGHT // _ROOM + 1, WIDTH + WIDTH // _ROOM + 1), WALL)
        for cell, symbol in zip(_CELLS, self.cells[copy], strict=True):
            drawn[_place(cell)] = symbol
        for one_side, other_side in _DOORS:
            drawn[tuple(np.add(_place(one_side), _place(other_side)) // 2)] = len(PLACES)
        return CellMap(drawn, self.world.alphabet, _place(_CELLS[self.positions[copy]]))


def _moved(cell: Cell, direction: Cell) -> Cell:
    target = (cell[0] + direction[0], cell[1] + direction[1])
    same_room = all(a // _ROOM == b // _ROOM for a, b in zip(cell, target, strict=True))
    return target if same_room or (cell, target) in _DOORS or (target, cell) in _DOORS else cell


def _place(cell: Cell) -> Cell:
    """A cell's row and column in the drawing."""
    x, y = cell
    down = HEIGHT - 1 - y
    return down + down // _ROOM + 1, x + x // _ROOM + 1
