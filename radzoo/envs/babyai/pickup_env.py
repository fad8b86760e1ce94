"""`radzoo/BabyAIPickup-v0`, on minigrid's own grid, dynamics and renderer."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from minigrid.core.mission import MissionSpace

from radzoo.envs.babyai.missions import GOAL_MASKS, GOALS, MISSIONS, mission_number
from radzoo.envs.babyai.room_env import RoomEnv
from radzoo.envs.babyai.rooms import GOAL_REWARD, MAX_STEPS, NO_GOAL, STEP_REWARD, Flags, lay_out


class PickupEnv(RoomEnv):
    """Pick up an object that fits the mission. Any pick-up ends the episode.

    An observation has the whole room as an RGB `image`, the `mission` and the agent's `direction`.
    A step pays -0.1, and a right pick-up 2 instead. `info["goal"]` is the object picked up, as a
    place in `GOALS`, or -1; `info["is_success"]` is whether it was right.

    Args:
        missions: The missions that `reset` draws from, unless its options give a "mission".
        max_steps: The time limit.
        render_mode: "rgb_array" or "human".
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
        super().__init__(_Missions(), max_steps, render_mode)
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
            mask = np.array(options["pays"], bool)
            if mask.shape != (len(GOALS),) or not mask.any():
                raise ValueError(f"an object must fit: 'pays' is {len(GOALS)} flags, not all false")
            self._asked = str(options.get("mission", "")), mask
        elif "mission" in options:
            self._asked = _standard(mission_number(options["mission"]))
        return super().reset(seed=seed)

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """Moves as minigrid does, and judges a pick-up."""
        observation, _, _, out_of_time, _ = super().step(action)
        goal = self.goal_held
        picked = goal != NO_GOAL
        right = picked and bool(self._goal_mask[goal])
        reward = GOAL_REWARD if right else STEP_REWARD
        info = {"goal": goal, "is_success": right}
        return observation, reward, picked, out_of_time and not picked, info

    def _gen_grid(self, width: int, height: int) -> None:
        super()._gen_grid(width, height)
        self.mission, self._goal_mask = self._asked or _standard(
            self.np_random.choice(self._choices)
        )
        self.arrange(lay_out(self._goal_mask[None], self.np_random)[0])


class _Missions(MissionSpace):
    def __init__(self) -> None:
        super().__init__(_as_it_is, [list(MISSIONS)])

    def contains(self, x: Any) -> bool:
        # minigrid's search for placeholders is misled where one mission begins with another.
        return isinstance(x, str) and x in MISSIONS


def _standard(number: int) -> tuple[str, Flags]:
    return MISSIONS[number], GOAL_MASKS[number]


def _as_it_is(mission: str) -> str:
    return mission
