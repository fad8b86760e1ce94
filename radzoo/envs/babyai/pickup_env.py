"""`radzoo/BabyAIPickup-v0`, on minigrid's own grid, dynamics and renderer."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from minigrid.core.mission import MissionSpace
from minigrid.core.roomgrid import RoomGrid

from radzoo.envs.babyai.missions import GOALS, MISSIONS, PAYS, mission_number
from radzoo.envs.babyai.rooms import GOAL_REWARD, MAX_STEPS, NO_GOAL, STEP_REWARD, Flags, lay_out
from radzoo.envs.babyai.tiles import (
    FIRST_ARROW,
    FIRST_GOAL,
    IMAGE_SHAPE,
    SIDE,
    TILE_PIXELS,
    world_object,
)


class PickupEnv(RoomGrid):
    """Pick up an object that fits the mission. Any pick-up ends the episode.

    An observation has the whole room as an RGB `image`, the `mission` and the agent's `direction`.
    A step pays -0.1, and a right pick-up 2 instead. `info["goal"]` is the object picked up, as a
    place in `GOALS`, or -1; `info["is_success"]` is whether it was right.

    Args:
        missions: The missions that `reset` draws from, unless its options give a "mission".
        max_steps: The time limit.
        render_mode: "rgb_array" or "human".

    Attributes:
        layout: The room at the last reset, as `radzoo.envs.babyai.tiles` numbers it.
    """

    def __init__(
        self,
        missions: Sequence[str] = MISSIONS,
        max_steps: int = MAX_STEPS,
        render_mode: str | None = None,
    ) -> None:
        if isinstance(missions, str) or len(missions) == 0:
            raise ValueError("missions must be a list of at least one mission")
        self._choices = [mission_number(mission) for mission in missions]
        super().__init__(
            room_size=SIDE,
            num_rows=1,
            num_cols=1,
            max_steps=max_steps,
            mission_space=_Missions(),
            render_mode=render_mode,
            highlight=False,
        )
        self.observation_space["image"] = spaces.Box(0, 255, IMAGE_SHAPE, np.uint8)  # type: ignore[index]
        self.reward_range = (STEP_REWARD, GOAL_REWARD)  # type: ignore[assignment]

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Lays out a new room.

        Args:
            seed: Fixes the mission and the layout.
            options: "mission" sets one of the 162. With "pays", which says of each of the 18 goals
                whether it is right, the mission may be any text.
        """
        options = options or {}
        if unknown := options.keys() - {"mission", "pays"}:
            raise ValueError(f"unknown option {unknown.pop()!r}: give 'mission' or 'pays'")
        self._asked: tuple[str, Flags] | None = None
        if "pays" in options:
            pays = np.array(options["pays"], bool)
            if pays.shape != (len(GOALS),) or not pays.any():
                raise ValueError(f"an object must fit: 'pays' is {len(GOALS)} flags, not all false")
            self._asked = str(options.get("mission", "")), pays
        elif "mission" in options:
            self._asked = _standard(mission_number(options["mission"]))
        return super().reset(seed=seed)

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """Moves as minigrid does, and judges a pick-up."""
        observation, _, _, out_of_time, _ = super().step(action)
        held = self.carrying
        goal = NO_GOAL if held is None else GOALS.index((held.color, held.type))
        paid = held is not None and bool(self._pays[goal])
        reward, info = GOAL_REWARD if paid else STEP_REWARD, {"goal": goal, "is_success": paid}
        return observation, reward, held is not None, out_of_time and held is None, info

    def gen_obs(self) -> dict[str, Any]:
        """The whole room from above, which leaves nothing hidden."""
        x, y = self.agent_pos
        image = self.grid.render(TILE_PIXELS, (x, y), self.agent_dir)
        return {"image": image, "direction": self.agent_dir, "mission": self.mission}

    def _gen_grid(self, width: int, height: int) -> None:
        super()._gen_grid(width, height)
        self.mission, self._pays = self._asked or _standard(self.np_random.choice(self._choices))
        self.layout = lay_out(self._pays[None], self.np_random)[0]
        for cell, tile in enumerate(self.layout.tolist()):
            y, x = divmod(cell, SIDE)
            if tile >= FIRST_ARROW:
                self.agent_pos, self.agent_dir = (x, y), tile - FIRST_ARROW
            elif tile >= FIRST_GOAL:
                self.put_obj(thing := world_object(tile - FIRST_GOAL), x, y)
                self.get_room(0, 0).objs.append(thing)


class _Missions(MissionSpace):
    def __init__(self) -> None:
        super().__init__(_as_it_is, [list(MISSIONS)])

    def contains(self, x: Any) -> bool:
        # minigrid's search for placeholders is misled where one mission begins with another.
        return isinstance(x, str) and x in MISSIONS


def _standard(number: int) -> tuple[str, Flags]:
    return MISSIONS[number], PAYS[number]


def _as_it_is(mission: str) -> str:
    return mission
