"""A grid of any size, with walls and any names."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from radzoo.envs.cells import CellCopies
from radzoo.envs.pictures import WALL, CellMap
from radzoo.envs.world import PositionGraph, World
from radzoo.tasks.alphabet import make_alphabet
from radzoo.tasks.automata.distances import distances_to
from radzoo.tasks.batch import Indices

MAX_CELLS = 100 * 100
_ATTEMPTS = 100


def neighbours(height: int, width: int) -> Indices:
    """`[cells, 4]`: the cells above, below, left and right of each, where the edges wrap."""
    cells = np.arange(height * width).reshape(height, width)
    return np.stack([np.roll(cells, by, axis).ravel() for axis in (0, 1) for by in (1, -1)], 1)


class WalledGridWorld(World):
    """A new map for each episode, on which every cell but a wall can be walked to.

    The actions are up, down, left and right, and a move into a wall stays put. The edges wrap, so
    a bounded map has a border of walls. An observation is uint8 `[height, width, names + 2]`: a
    plane for each name, then one for the walls and one for the agent.

    Args:
        alphabet: The names, or how many there are.
        height: The number of rows, a border included.
        width: The number of columns; by default, as many.
        copies: How many cells each name is on.
        wall_share: The most of the floor that is drawn over with straight walls. Each map takes a
            uniform share up to this, and pockets that are cut off are then filled in.
        border_chance: The chance that a map has a border.
        max_steps: The length at which an episode is cut off; by default 10 (height + width).
    """

    def __init__(
        self,
        alphabet: int | Sequence[str] = tuple("abcdefghijkl"),
        height: int = 15,
        width: int | None = None,
        copies: int = 2,
        wall_share: float = 0.3,
        border_chance: float = 1.0,
        max_steps: int | None = None,
    ) -> None:
        self.alphabet = make_alphabet(alphabet)
        self.height = height
        self.width = height if width is None else width
        self.copies = copies
        self.wall_share = wall_share
        self.border_chance = border_chance
        self.max_steps = 10 * (height + self.width) if max_steps is None else max_steps
        if min(height, self.width, copies, self.max_steps) < 1:
            raise ValueError("height, width, copies and max_steps must be positive")
        if height * self.width > MAX_CELLS:
            raise ValueError(f"a grid has at most {MAX_CELLS:,} cells")
        if not (0 <= wall_share < 1 and 0 <= border_chance <= 1):
            raise ValueError("wall_share and border_chance must lie between 0 and 1")
        shape = (height, self.width, len(self.alphabet) + 2)
        self.observation_space = spaces.Box(0, 1, shape, np.uint8)
        self.action_space = spaces.Discrete(4)
        self.max_copies = max(16, 2**24 // int(np.prod(shape)))

    def start(self, count: int) -> "WalledGrids":
        """Makes `count` copies, which wait for a reset."""
        return WalledGrids(self, count)


class WalledGrids(CellCopies):
    """Running copies of a walled grid. A cell may be a `WALL`, which `moves` ignores."""

    def __init__(self, world: WalledGridWorld, count: int) -> None:
        super().__init__(neighbours(world.height, world.width), count)
        self.world = world
        # A row for each symbol, one for an empty cell, and last, where WALL finds it, for a wall.
        n_names = len(world.alphabet)
        self._planes = np.eye(n_names + 2, dtype=np.uint8)
        self._planes[n_names:] = 0
        self._planes[WALL, n_names] = 1

    def reset(self, which: Indices, rng: np.random.Generator) -> None:
        """Draws new maps for some copies, and leaves the others alone."""
        world = self.world
        symbols = np.repeat(np.arange(len(world.alphabet)), world.copies)
        for copy in which:
            floor = rng.permutation(self._floor(len(symbols) + 1, rng))
            self.cells[copy] = WALL
            self.cells[copy, floor] = len(world.alphabet)
            self.cells[copy, floor[1 : len(symbols) + 1]] = symbols
            self.positions[copy] = floor[0]

    def step(self, actions: NDArray[Any]) -> Indices:
        """Moves every agent, and returns the symbols under them."""
        before = self.positions
        blocked = super().step(actions) == WALL
        self.positions = np.where(blocked, before, self.positions)
        return self.cells[self._everyone, self.positions]

    def observe(self) -> NDArray[np.uint8]:
        """Every copy's observation, in a new array."""
        planes = self._planes.take(self.cells, axis=0)
        planes[self._everyone, self.positions, -1] = 1
        return planes.reshape(-1, *self.world.observation_space.shape)

    def cell_map(self, copy: int) -> CellMap:
        """One copy, laid out for drawing."""
        world = self.world
        row, column = divmod(int(self.positions[copy]), world.width)
        return CellMap(self.cells[copy].reshape(-1, world.width), world.alphabet, (row, column))

    def position_graph(self, copy: int) -> PositionGraph:
        """The cells are the positions, and nothing leads into a wall."""
        cells = self.cells[copy]
        moves = np.where(cells[self.moves] == WALL, np.arange(len(cells))[:, None], self.moves)
        labels = np.where(cells == WALL, len(self.world.alphabet), cells)
        return PositionGraph(moves, labels, int(self.positions[copy]))

    def _floor(self, least: int, rng: np.random.Generator) -> list[int]:
        """The cells of one connected floor, which has at least so many."""
        for _ in range(_ATTEMPTS):
            is_open = ~self._walls(rng).ravel()
            if is_open.sum() < least:
                continue
            sources, actions = np.nonzero(is_open[:, None] & is_open[self.moves])
            links = zip(sources.tolist(), self.moves[sources, actions].tolist(), strict=True)
            floor = list(distances_to([int(rng.choice(np.flatnonzero(is_open)))], links))
            if len(floor) >= max(least, is_open.sum() // 2):
                return floor
        raise ValueError(f"{least - 1} symbols and an agent do not fit between this grid's walls")

    def _walls(self, rng: np.random.Generator) -> NDArray[np.bool_]:
        world = self.world
        walls = np.zeros((world.height, world.width), bool)
        floor = walls
        if rng.random() < world.border_chance:
            walls[:] = True
            floor = walls[1:-1, 1:-1]
            floor[:] = False
        wanted = rng.uniform(0, world.wall_share) * floor.size
        while np.count_nonzero(floor) < wanted:
            upright, line, begin, length = rng.random(4)
            lines = floor.T if upright < 0.5 else floor
            first = int(begin * lines.shape[1])
            lines[int(line * len(lines)), first : first + 1 + int(length * lines.shape[1] / 2)] = (
                True
            )
        return walls
