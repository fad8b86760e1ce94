"""`radzoo/BabyAIFetch-v0`, on minigrid's own grid, dynamics and renderer."""

from typing import Any

from minigrid.core.mission import MissionSpace

from radzoo.envs.babyai.fetch_layouts import MAX_STEPS, OBJECTS, check_settings, lay_out_for
from radzoo.envs.babyai.missions import ATTRIBUTES, GOALS
from radzoo.envs.babyai.pick_ups import finite_task
from radzoo.envs.babyai.room_env import RoomEnv
from radzoo.envs.babyai.rooms import NO_GOAL


class FetchEnv(RoomEnv):
    """The room in which a pick-up removes the object, and play goes on.

    It pays nothing and ends only at its time limit: `TaskWrapper` adds tasks and their rewards.
    An observation has the whole room as an RGB `image`, the agent's `direction`, and a `mission`
    that never changes. `info["propositions"]` holds the colour and the type of what a step picked
    up, and `info["goal"]` is its place in `GOALS`, or -1.

    Args:
        objects: How many objects a room has, unless its task needs more.
        max_steps: The time limit.
        render_mode: "rgb_array" or "human".
    """

    metadata = RoomEnv.metadata | {"reads_tasks": True}
    alphabet = ATTRIBUTES

    def __init__(
        self, objects: int = OBJECTS, max_steps: int = MAX_STEPS, render_mode: str | None = None
    ) -> None:
        check_settings(objects, max_steps)
        super().__init__(MissionSpace(_mission), max_steps, render_mode)
        self.objects = objects
        self.mission = _mission()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Lays out a new room.

        Args:
            seed: Fixes the layout.
            options: With a finite "task" over the attributes, that task can be done in the room.
        """
        options = options or {}
        if unknown := options.keys() - {"task"}:
            raise ValueError(f"unknown option {unknown.pop()!r}: give 'task'")
        task = options.get("task")
        self._task = None if task is None else finite_task(task)
        observation, _ = super().reset(seed=seed)
        return observation, {"propositions": set(), "goal": NO_GOAL}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """Moves as minigrid does, and takes away what was picked up."""
        observation, _, _, out_of_time, _ = super().step(action)
        goal = self.goal_held
        self.carrying = None
        names = set() if goal == NO_GOAL else set(GOALS[goal])
        return observation, 0.0, False, out_of_time, {"propositions": names, "goal": goal}

    def _gen_grid(self, width: int, height: int) -> None:
        super()._gen_grid(width, height)
        self.arrange(lay_out_for(self._task, self.objects, self.max_steps, self.np_random))


def _mission() -> str:
    return "pick up objects"
