"""One minigrid room that is seen whole, and the same view of minigrid's own levels."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from minigrid.core.mission import MissionSpace
from minigrid.core.roomgrid import RoomGrid
from minigrid.minigrid_env import MiniGridEnv
from numpy.typing import NDArray

from radzoo.envs.babyai.missions import GOALS
from radzoo.envs.babyai.rooms import NO_GOAL
from radzoo.envs.babyai.tiles import (
    FIRST_ARROW,
    FIRST_GOAL,
    FLOOR,
    IMAGE_SHAPE,
    SIDE,
    TILE_PIXELS,
    WALL,
    Tiles,
    world_object,
)


class RoomEnv(RoomGrid):
    """What radzoo's BabyAI environments share.

    Attributes:
        layout: The room at the last reset, as `radzoo.envs.babyai.tiles` numbers it.
    """

    def __init__(self, missions: MissionSpace, max_steps: int, render_mode: str | None) -> None:
        super().__init__(
            room_size=SIDE,
            num_rows=1,
            num_cols=1,
            max_steps=max_steps,
            mission_space=missions,
            render_mode=render_mode,
            highlight=False,
        )
        self.observation_space = _with_whole_image(self.observation_space)

    def gen_obs(self) -> dict[str, Any]:
        """The whole room from above, which leaves nothing hidden."""
        return {"image": _whole_image(self), "direction": self.agent_dir, "mission": self.mission}

    @property
    def goal_held(self) -> int:
        """What the agent carries, as a place in `GOALS`, or `NO_GOAL`."""
        return NO_GOAL if self.carrying is None else _tile_of(self.carrying) - FIRST_GOAL

    @property
    def tiles(self) -> Tiles:
        """The room as it is now, as `radzoo.envs.babyai.tiles` numbers it."""
        tiles = np.array([_tile_of(thing) for thing in self.grid.grid], np.uint8)
        x, y = self.agent_pos
        tiles[y * SIDE + x] = FIRST_ARROW + self.agent_dir
        return tiles

    def arrange(self, tiles: Tiles) -> None:
        """Puts the agent and the objects where these tiles have them, and nothing else."""
        self.layout = tiles
        objects = self.get_room(0, 0).objs
        objects.clear()
        for cell, tile in enumerate(tiles.tolist()):
            y, x = divmod(cell, SIDE)
            if tile != WALL:
                self.grid.set(x, y, None)
            if tile >= FIRST_ARROW:
                self.agent_pos = (x, y)
                self.agent_dir = tile - FIRST_ARROW
            elif tile >= FIRST_GOAL:
                objects.append(world_object(tile - FIRST_GOAL))
                self.put_obj(objects[-1], x, y)


class WholeRoom(gymnasium.ObservationWrapper[Any, Any, Any], gymnasium.utils.RecordConstructorArgs):
    """Shows one of minigrid's own 7x7 rooms, such as `BabyAI-PickupDist-v0`, as the agents need.

    The `image` becomes the whole room from above, without the highlight that minigrid's
    `RGBImgObsWrapper` draws over the agent's field of view. Nothing else changes.
    """

    def __init__(self, env: gymnasium.Env[Any, Any]) -> None:
        gymnasium.utils.RecordConstructorArgs.__init__(self)
        gymnasium.ObservationWrapper.__init__(self, env)
        level = env.unwrapped
        if not isinstance(level, MiniGridEnv):
            raise ValueError(f"{type(level).__name__} is not a minigrid environment")
        if (level.width, level.height) != (SIDE, SIDE):
            raise ValueError(f"the grid must be {SIDE}x{SIDE}, not {level.width}x{level.height}")
        self._level = level
        self.observation_space = _with_whole_image(env.observation_space)

    def observation(self, observation: dict[str, Any]) -> dict[str, Any]:
        """The observation with the new image."""
        return observation | {"image": _whole_image(self._level)}


def _whole_image(level: MiniGridEnv) -> NDArray[np.uint8]:
    x, y = level.agent_pos
    return level.grid.render(TILE_PIXELS, (x, y), level.agent_dir)


def _with_whole_image(space: Any) -> spaces.Dict:
    return spaces.Dict({**space, "image": spaces.Box(0, 255, IMAGE_SHAPE, np.uint8)})


def _tile_of(thing: Any) -> int:
    if thing is None:
        return FLOOR
    return WALL if thing.type == "wall" else FIRST_GOAL + GOALS.index((thing.color, thing.type))
