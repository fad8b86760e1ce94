"""The Gymnasium face of any world."""

from pkgutil import resolve_name
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from radzoo.envs.world import Copies, World
from radzoo.tasks.compound import as_goal

_ONLY_COPY = np.zeros(1, np.int64)


def register_world(env_id: str, world: str) -> None:
    """Registers a world's class, named as "module:Class". `gymnasium.make` takes its settings."""
    gymnasium.register(
        env_id,
        f"{__name__}:WorldEnv",
        kwargs={"world": world},
        additional_wrappers=(_OneLimit.wrapper_spec(),),
    )


class WorldEnv(gymnasium.Env[Any, Any]):
    """One copy of a world, with no task and so no reward: `TaskWrapper` adds those.

    `info["propositions"]` is the set of the names that hold on a step. Where that is at most one,
    `info["symbol"]` is the name or None. A world that lays itself out to suit a task takes it from
    `reset(options={"task": task})`, which `TaskWrapper` passes on.

    Args:
        world: The world, or its class as "module:Class".
        render_mode: "rgb_array" for pictures, or "ansi" for text.
        **settings: The arguments of the world's class.

    Attributes:
        copies: The running copy.
        max_steps: The length at which it cuts an episode off, or None.
    """

    metadata = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}  # noqa: RUF012

    def __init__(self, world: World | str, render_mode: str | None = None, **settings: Any) -> None:
        if isinstance(world, str):
            world = resolve_name(world)(**settings)
        elif settings:
            raise ValueError(f"{min(settings)} is a setting for a world that is yet to be made")
        assert isinstance(world, World)
        self.world = world
        self.alphabet = world.alphabet
        self.render_mode = render_mode
        self.observation_space = world.observation_space
        self.action_space = world.action_space
        self.copies = (world.for_rendering() if render_mode else world).start(1)
        modes = _render_modes(type(self.copies))
        if render_mode not in (None, *modes):
            raise ValueError(f"unknown render mode {render_mode!r}: this world has {modes}")
        self.metadata = self.metadata | {"render_modes": modes, "reads_tasks": world.reads_tasks}
        self.max_steps: int | None = world.max_steps
        self.steps = 0

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[Any], dict[str, Any]]:
        """Starts an episode. Only steps carry names, so the first info has none."""
        super().reset(seed=seed)
        task = (options or {}).get("task")
        if task is not None and self.world.reads_tasks:
            self.copies.reset_for(_ONLY_COPY, [as_goal(task).over(self.alphabet)], self.np_random)
        else:
            self.copies.reset(_ONLY_COPY, self.np_random)
        self.steps = 0
        return self.copies.observe()[0], self._info(())

    def step(self, action: Any) -> tuple[NDArray[Any], float, bool, bool, dict[str, Any]]:
        """Acts in the world."""
        label = self.copies.step(self._batched(action))[0]
        if self.world.exclusive:
            names = self.alphabet[label : label + 1]
        else:
            names = tuple(self.alphabet[place] for place in label.nonzero()[0])
        self.steps += 1
        terminated = bool(self.copies.terminated)
        out_of_time = self.max_steps is not None and self.steps >= self.max_steps
        truncated = out_of_time or bool(self.copies.truncated)
        return self.copies.observe()[0], 0.0, terminated, truncated, self._info(names)

    def render(self) -> Any:
        """The world as an RGB array or as text, as `render_mode` says."""
        if self.render_mode == "ansi":
            text = self.copies.render_text(0)
            return None if text is None else text.plain
        return self.copies.render(0) if self.render_mode else None

    def close(self) -> None:
        """Frees whatever the world holds."""
        self.copies.close()

    def _batched(self, action: Any) -> NDArray[Any]:
        space = self.action_space
        if isinstance(space, spaces.Discrete):
            actions = np.asarray(action).reshape(-1)
            if actions.dtype.kind not in "iu":
                raise ValueError(f"an action is an integer, not {action!r}")
            return actions.astype(np.int64)
        if isinstance(space, spaces.Box):
            vector = np.asarray(action, space.dtype)
            if vector.shape != space.shape or not np.isfinite(vector).all():
                raise ValueError(f"an action is finite, of shape {space.shape}, not {action!r}")
            return vector.clip(space.low, space.high)[None]
        return np.fromiter([action], object, 1)

    def _info(self, names: tuple[str, ...]) -> dict[str, Any]:
        if self.world.exclusive:
            return {"propositions": set(names), "symbol": names[0] if names else None}
        return {"propositions": set(names)}


class _OneLimit(gymnasium.Wrapper[Any, Any, Any, Any], gymnasium.utils.RecordConstructorArgs):
    """Lets `gymnasium.make(..., max_episode_steps=)` replace the world's limit, even a shorter one.

    Only a wrapper outside Gymnasium's `TimeLimit` can tell that there is one.
    """

    def __init__(self, env: gymnasium.Env[Any, Any]) -> None:
        gymnasium.utils.RecordConstructorArgs.__init__(self)
        gymnasium.Wrapper.__init__(self, env)
        if env.spec is not None and env.spec.max_episode_steps is not None:
            env.set_wrapper_attr("max_steps", None)


def _render_modes(copies: type[Copies]) -> list[str]:
    """The modes whose methods a world's copies implement."""
    methods = {"ansi": "render_text", "rgb_array": "render"}
    return [
        mode for mode, name in methods.items() if getattr(copies, name) is not getattr(Copies, name)
    ]


def symbol_in_info(observation: Any, info: dict[str, Any]) -> str | None:
    """The labeller for radzoo's environments in which a step carries at most one name."""
    return info["symbol"]


def propositions_in_info(observation: Any, info: dict[str, Any]) -> set[str]:
    """The labeller for all of radzoo's environments."""
    return info["propositions"]
