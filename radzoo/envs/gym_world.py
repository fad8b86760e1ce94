"""A user's Gymnasium environment and labeller, as a world to train in."""

from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from radzoo.envs.world import Copies, World
from radzoo.tasks.alphabet import column, make_alphabet
from radzoo.tasks.batch import Indices


class GymWorld(World):
    """Copies of a registered Gymnasium environment. Its own rewards are ignored.

    Args:
        env_id: Its id. Register it in the labeller's module, which is imported first.
        labeller: `labeller(observation, info)` gives each step's symbol, or None.
        alphabet: The symbols that the labeller can give.
        env_kwargs: Arguments for `gymnasium.make`.
        observation_key: Which entry the policy sees, if observations are dictionaries.
        max_steps: The length at which an episode is cut off, if it has not ended by itself.
    """

    def __init__(
        self,
        env_id: str,
        labeller: Callable[[Any, dict[str, Any]], Any],
        alphabet: list[str],
        env_kwargs: dict[str, Any] | None = None,
        observation_key: str | None = None,
        max_steps: int = 1000,
    ) -> None:
        # A model's card holds these arguments, and must not be able to name code beside `labeller`.
        if ":" in env_id:
            raise ValueError(f"register {env_id!r} in the labeller's module, and give its id alone")
        if not callable(labeller):
            raise ValueError(f"the labeller must be a function, not {labeller!r}")
        self.env_id, self.labeller, self.alphabet = env_id, labeller, make_alphabet(alphabet)
        self.env_kwargs, self.observation_key, self.max_steps = (
            env_kwargs,
            observation_key,
            max_steps,
        )
        with self.make() as env:
            seen, actions = env.observation_space, env.action_space
        if isinstance(seen, spaces.Dict):
            if observation_key not in seen.spaces:
                raise ValueError(f"set observation_key to one of {list(seen.spaces)}")
            seen = seen.spaces[observation_key or ""]
        elif observation_key is not None:
            raise ValueError(f"{env_id}'s observations are not dictionaries: drop observation_key")
        if not isinstance(seen, spaces.Box) or not isinstance(
            actions, spaces.Discrete | spaces.Box
        ):
            raise ValueError(
                f"observations must be a Box, and actions Discrete or a Box: {seen}, {actions}"
            )
        self.observation_space, self.action_space = seen, actions

    def make(self) -> gymnasium.Env[Any, Any]:
        """One new environment."""
        try:
            return gymnasium.make(self.env_id, disable_env_checker=True, **self.env_kwargs or {})
        except (gymnasium.error.Error, TypeError) as error:
            raise ValueError(f"cannot make {self.env_id}: {error}") from None

    def start(self, count: int) -> "GymCopies":
        """Makes `count` copies, which wait for a reset."""
        return GymCopies(self, count)


class GymCopies(Copies):
    """Running environments. Their state is each episode's seed and actions, which replay it."""

    def __init__(self, world: GymWorld, count: int) -> None:
        self.world, self.envs = world, [world.make() for _ in range(count)]
        space = world.observation_space
        self._observations = np.zeros((count, *space.shape), space.dtype)
        self._seeds = [0] * count
        self._actions: list[list[Any]] = [[] for _ in range(count)]
        self.terminated, self.truncated = np.zeros(count, bool), np.zeros(count, bool)

    def reset(self, which: Indices, rng: np.random.Generator) -> None:
        """Starts new episodes in some copies, and leaves the others alone."""
        for copy in which:
            self._begin(copy, int(rng.integers(2**31)))

    def step(self, actions: NDArray[Any]) -> Indices:
        """Acts in every copy whose environment has not ended."""
        symbols = np.full(len(self.envs), len(self.world.alphabet))
        for copy in np.flatnonzero(~(self.terminated | self.truncated)).tolist():
            symbols[copy] = self._act(copy, actions[copy])
        return symbols

    def observe(self) -> NDArray[Any]:
        """Every copy's observation, in a new array."""
        return self._observations.copy()

    def state_dict(self) -> dict[str, Any]:
        """The state as plain data."""
        return {"seeds": self._seeds, "actions": [np.array(a).tolist() for a in self._actions]}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Replays each episode up to where it was."""
        for copy, (seed, actions) in enumerate(zip(state["seeds"], state["actions"], strict=True)):
            self._begin(copy, seed)
            for action in np.array(actions, self.world.action_space.dtype):
                self._act(copy, action)

    def _begin(self, copy: int, seed: int) -> None:
        self._seeds[copy], self._actions[copy] = seed, []
        self.terminated[copy] = self.truncated[copy] = False
        self._see(copy, self.envs[copy].reset(seed=seed)[0])

    def _act(self, copy: int, action: Any) -> int:
        self._actions[copy].append(action)
        observation, _, self.terminated[copy], self.truncated[copy], info = self.envs[copy].step(
            action
        )
        self._see(copy, observation)
        return column(self.world.alphabet, self.world.labeller(observation, info))

    def _see(self, copy: int, observation: Any) -> None:
        key = self.world.observation_key
        self._observations[copy] = observation if key is None else observation[key]
