"""TokenEnv and LetterWorld: one grid of symbols on a torus, with different settings."""

from collections.abc import Sequence
from string import ascii_lowercase
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from radzoo.envs.cells import CellCopies
from radzoo.envs.pictures import CellMap
from radzoo.envs.world import World
from radzoo.kernels import kernel
from radzoo.tasks.alphabet import make_alphabet
from radzoo.tasks.batch import Indices


class GridWorld(World):
    """A square torus with each symbol on a few cells, seen from the agent's own position.

    Args:
        alphabet: The symbols.
        map_seed: Fixes the map and the start for every episode. None draws new ones each time.
        size: The length of a side.
        copies: How many cells each symbol is on.
        max_steps: The length at which an episode is cut off.

    Attributes:
        moves: `[cells, actions]`: where each action leads.
        views: `[cells, cells]`: the cell at each place of the view from each position.
        planes: The observation's channel for each symbol, and last for the agent.
    """

    directions: Sequence[tuple[int, int]]
    letter_layout: bool
    """LetterWorld's conventions: channels last, the agent centred, and every cell within reach."""

    def __init__(
        self, alphabet: Sequence[str], map_seed: int | None, size: int, copies: int, max_steps: int
    ) -> None:
        self.alphabet = make_alphabet(alphabet)
        self.map_seed = map_seed
        self.size = size
        self.copies = copies
        self.max_steps = max_steps
        self.observations_repeat = map_seed is not None
        n_symbols = len(self.alphabet)
        if min(size, copies, max_steps) < 1 or size > 64:
            raise ValueError("size, copies and max_steps must be positive, and size at most 64")
        if n_symbols * copies >= size * size:
            raise ValueError(f"{n_symbols * copies} symbols and an agent do not fit {size}x{size}")
        rows, columns = np.divmod(np.arange(size * size), size)

        def shifted(down: Any, right: Any) -> Indices:
            return (rows[:, None] + down) % size * size + (columns[:, None] + right) % size

        centre = size // 2 if self.letter_layout else 0
        self.moves = shifted(*np.transpose(self.directions))
        self.views = shifted(rows - centre, columns - centre)
        self.own_place = centre * size + centre
        self.planes = np.roll(np.arange(n_symbols + 1), 0 if self.letter_layout else -1)
        shape = (size, size, n_symbols + 1) if self.letter_layout else (n_symbols + 1, size, size)
        self.observation_space = spaces.Box(0, 1, shape, np.uint8)
        self.action_space = spaces.Discrete(len(self.directions))

    def start(self, count: int) -> "Grids":
        """Makes `count` copies, which wait for a reset."""
        return Grids(self, count)


class TokenWorld(GridWorld):
    """The paper's TokenEnv. Actions are down, right, up, left and stay.

    Args:
        map_seed: Fixes the map and the start for every episode. None draws new ones each time.
        n_tokens: The number of tokens, named "0", "1" and so on.
        size: The length of a side.
        copies: How many cells each token is on.
        max_steps: The length at which an episode is cut off.
    """

    directions = ((1, 0), (0, 1), (-1, 0), (0, -1), (0, 0))
    letter_layout = False

    def __init__(
        self,
        map_seed: int | None = None,
        n_tokens: int = 10,
        size: int = 7,
        copies: int = 2,
        max_steps: int = 100,
    ) -> None:
        self.n_tokens = n_tokens
        super().__init__(make_alphabet(n_tokens), map_seed, size, copies, max_steps)


class LetterWorld(GridWorld):
    """The LetterWorld of LTL2Action and DeepLTL. Actions are up, down, left and right.

    Args:
        map_seed: Fixes the map for every episode. None draws a new one each time.
        n_letters: The number of letters, from "a" on.
        size: The length of a side.
        copies: How many cells each letter is on.
        max_steps: The length at which an episode is cut off.
    """

    directions = ((-1, 0), (1, 0), (0, -1), (0, 1))
    letter_layout = True

    def __init__(
        self,
        map_seed: int | None = None,
        n_letters: int = 12,
        size: int = 7,
        copies: int = 2,
        max_steps: int = 75,
    ) -> None:
        if not 1 <= n_letters <= 26:
            raise ValueError(f"n_letters must be between 1 and 26, not {n_letters}")
        self.n_letters = n_letters
        super().__init__(list(ascii_lowercase[:n_letters]), map_seed, size, copies, max_steps)


class Grids(CellCopies):
    """Running copies of a grid world."""

    def __init__(self, world: GridWorld, count: int) -> None:
        super().__init__(world.moves, count)
        self.world = world
        self._fixed_map = None
        if world.map_seed is not None:
            self._fixed_map = self._draw(1, np.random.default_rng(world.map_seed))

    def reset(self, which: Indices, rng: np.random.Generator) -> None:
        """Starts new episodes in some copies, and leaves the others alone."""
        self.cells[which], self.positions[which] = self._fixed_map or self._draw(len(which), rng)

    def observe(self) -> NDArray[np.uint8]:
        """Every copy's observation, in a new array."""
        world = self.world
        count = len(self.cells)
        observations = np.zeros((count, *world.observation_space.shape), np.uint8)
        strides = (len(world.planes), 1) if world.letter_layout else (1, world.size**2)
        flat = observations.reshape(count, -1)
        _paint(
            flat, self.cells, world.views[self.positions], world.planes, world.own_place, *strides
        )
        return observations

    def cell_map(self, copy: int) -> CellMap:
        """One copy's grid, as it lies rather than as the agent sees it."""
        size = self.world.size
        agent = divmod(int(self.positions[copy]), size)
        return CellMap(self.cells[copy].reshape(size, size), self.world.alphabet, agent)

    def _draw(self, count: int, rng: np.random.Generator) -> tuple[Indices, Indices]:
        world = self.world
        return _draw(
            count, len(world.alphabet), world.copies, world.moves, world.letter_layout, rng
        )


@kernel
def _paint(
    observations: NDArray[np.uint8],
    cells: Indices,
    views: Indices,
    planes: Indices,
    own_place: int,
    place_stride: int,
    plane_stride: int,
) -> None:
    for copy in range(len(cells)):
        observations[copy, own_place * place_stride + planes[-1] * plane_stride] = 1
        for place, cell in enumerate(views[copy]):
            symbol = cells[copy, cell]
            if symbol < len(planes) - 1:
                observations[copy, place * place_stride + planes[symbol] * plane_stride] = 1


@kernel
def _draw(
    count: int,
    n_symbols: int,
    copies: int,
    moves: Indices,
    open_map: bool,
    rng: np.random.Generator,
) -> tuple[Indices, Indices]:
    """Maps and starts. An open map starts at cell 0, with every cell a clear walk from there."""
    n_cells = len(moves)
    cells = np.empty((count, n_cells), np.int64)
    starts = np.empty(count, np.int64)
    first_shuffled = 1 if open_map else 0
    for copy in range(count):
        for attempt in range(100_001):
            if attempt == 100_000:
                raise ValueError("the grid is too crowded for every cell to be within reach")
            order = np.arange(n_cells)
            cells[copy] = n_symbols
            for place in range(first_shuffled, n_symbols * copies + 1):
                other = place + int(rng.random() * (n_cells - place))
                order[place], order[other] = order[other], order[place]
                if place:
                    cells[copy, order[place]] = (place - 1) // copies
            starts[copy] = order[0]
            if not open_map or _all_within_reach(cells[copy], n_symbols, moves):
                break
    return cells, starts


@kernel
def _all_within_reach(cells: Indices, empty: int, moves: Indices) -> bool:
    seen = np.zeros(len(cells), np.bool_)
    seen[0] = True
    waiting = [0]
    while waiting:
        cell = waiting.pop()
        if cells[cell] == empty:
            for neighbour in moves[cell]:
                if not seen[neighbour]:
                    seen[neighbour] = True
                    waiting.append(neighbour)
    return bool(seen.all())
