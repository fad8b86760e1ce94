"""What the grid worlds share: an agent that walks between labelled cells."""

from abc import abstractmethod
from typing import Any

import numpy as np
from rich.text import Text

from radzoo.envs.pictures import CellMap
from radzoo.envs.world import Copies, Picture, PositionGraph, Roles
from radzoo.kernels import kernel
from radzoo.tasks.batch import Indices


class CellCopies(Copies):
    """Copies whose whole state is a map and the agent's cell. A subclass resets and observes.

    Args:
        moves: `[cells, actions]`: where each action leads.
        count: The number of copies.

    Attributes:
        cells: `[copies, cells]`: each cell's symbol, or the alphabet's size where it has none.
        positions: Each agent's cell.
    """

    def __init__(self, moves: Indices, count: int) -> None:
        self.moves = moves
        self.cells = np.zeros((count, len(moves)), np.int64)
        self.positions = np.zeros(count, np.int64)
        self._everyone = np.arange(count)

    @abstractmethod
    def cell_map(self, copy: int) -> CellMap:
        """One copy, laid out for drawing."""

    def step(self, actions: Indices) -> Indices:
        """Moves every agent, and returns the symbols under them."""
        self.positions = _move(self.moves, self.positions, actions)
        return self.cells[self._everyone, self.positions]

    def state_dict(self) -> dict[str, Any]:
        """The state as plain data."""
        return {"cells": self.cells.tolist(), "positions": self.positions.tolist()}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Returns to a saved state."""
        self.cells = np.array(state["cells"])
        self.positions = np.array(state["positions"])

    def render(self, copy: int, roles: Roles | None = None) -> Picture:
        """One copy as a picture."""
        return self.cell_map(copy).picture(roles)

    def render_text(self, copy: int, roles: Roles | None = None) -> Text:
        """One copy for a terminal."""
        return self.cell_map(copy).text(roles)

    def position_graph(self, copy: int) -> PositionGraph:
        """The cells are the positions."""
        return PositionGraph(self.moves, self.cells[copy].copy(), int(self.positions[copy]))


@kernel
def _move(moves: Indices, positions: Indices, actions: Indices) -> Indices:
    moved = np.empty_like(positions)
    if len(actions) != len(positions):
        raise ValueError("every copy of the world needs exactly one action")
    for copy, action in enumerate(actions):
        if not 0 <= action < moves.shape[1]:
            raise ValueError("an action is outside the action space")
        moved[copy] = moves[positions[copy], action]
    return moved
