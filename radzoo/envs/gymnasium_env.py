"""The Gymnasium face of a grid world."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from radzoo.envs.grid import GridWorld, LetterWorld, TokenWorld

_ONLY_COPY = np.zeros(1, np.int64)


class GridEnv(gymnasium.Env[Any, Any]):
    """One copy of a grid world, with no task and so no reward: `TaskWrapper` adds those.

    `info["symbol"]` is the name of the symbol under the agent, or None.
    """

    metadata = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}  # noqa: RUF012

    def __init__(self, world: GridWorld, render_mode: str | None = None) -> None:
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError(f"unknown render mode {render_mode!r}")
        self.world, self.alphabet, self.render_mode = world, world.alphabet, render_mode
        self.observation_space, self.action_space = world.observation_space, world.action_space
        self.grids, self.steps = world.start(1), 0
        self._names = (*world.alphabet, None)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.uint8], dict[str, Any]]:
        """Starts an episode. The agent stands on no symbol."""
        super().reset(seed=seed)
        self.grids.reset(_ONLY_COPY, self.np_random)
        self.steps = 0
        return self.grids.observe()[0], {"symbol": None}

    def step(self, action: Any) -> tuple[NDArray[np.uint8], float, bool, bool, dict[str, Any]]:
        """Moves the agent."""
        actions = np.asarray(action).reshape(-1)
        if actions.dtype.kind not in "iu":
            raise ValueError(f"an action is an integer, not {action!r}")
        symbol = self._names[self.grids.step(actions.astype(np.int64))[0]]
        self.steps += 1
        truncated = self.steps >= self.world.max_steps
        return self.grids.observe()[0], 0.0, False, truncated, {"symbol": symbol}

    def render(self) -> Any:
        """The grid as text or as an RGB array, as `render_mode` says."""
        if self.render_mode == "ansi":
            return self.grids.render_text(0).plain
        return self.grids.render(0) if self.render_mode else None


class TokenEnv(GridEnv):
    """`radzoo/TokenEnv-v0`. It takes the settings of `TokenWorld`."""

    def __init__(self, render_mode: str | None = None, **settings: Any) -> None:
        super().__init__(TokenWorld(**settings), render_mode)


class LetterEnv(GridEnv):
    """`radzoo/LetterWorld-v0`. It takes the settings of `LetterWorld`."""

    def __init__(self, render_mode: str | None = None, **settings: Any) -> None:
        super().__init__(LetterWorld(**settings), render_mode)


def symbol_in_info(observation: Any, info: dict[str, Any]) -> str | None:
    """The labeller for these environments."""
    return info["symbol"]
