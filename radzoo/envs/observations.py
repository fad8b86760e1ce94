"""From a stock environment's observations to ones that a network can read."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces

ObservationKey = str | Sequence[str] | None
"""The entry of a dictionary that the agent sees, several entries, or None for all."""


class Observer:
    """Picks entries of an observation, and flattens some kinds of space into a float32 vector.

    Flattening lays the parts end to end, with each discrete one as a one-hot vector.

    Args:
        space: The environment's observation space.
        key: Which entries to keep, if that is a `Dict`.
        flattened: The kinds of space to flatten. One that holds text or a graph stays as it is.
        as_floats: Whether the `Box` that a key picks becomes float32, in its own shape.

    Attributes:
        space: The space of the results.
        flattens: Whether they are flattened.
    """

    def __init__(
        self,
        space: spaces.Space[Any],
        key: ObservationKey,
        flattened: tuple[type, ...],
        as_floats: bool = False,
    ) -> None:
        self._key = key
        self._picked = picked_space(space, key)
        self.flattens = isinstance(self._picked, flattened) and is_numeric(self._picked)
        self._as_floats = as_floats
        self.space = self._picked
        if self.flattens:
            self.space = _in_floats(spaces.flatten_space(self._picked))
        elif as_floats:
            self.space = _in_floats(self._picked)

    def __call__(self, observation: Any) -> Any:
        """One observation as a member of `space`."""
        picked = self.pick(observation)
        if self.flattens:
            return np.asarray(spaces.flatten(self._picked, picked), np.float32)
        return picked

    def pick(self, observations: Any) -> Any:
        """The entries that are kept, of one observation or of a vector environment's batch."""
        if self._key is None:
            return observations
        if isinstance(self._key, str):
            entry = observations[self._key]
            return np.asarray(entry, np.float32) if self._as_floats else entry
        return {key: observations[key] for key in self._key}


def is_numeric(space: spaces.Space[Any]) -> bool:
    """Whether every member of a space is the same number of numbers."""
    if isinstance(space, spaces.Dict):
        return all(map(is_numeric, space.spaces.values()))
    if isinstance(space, spaces.Tuple):
        return all(map(is_numeric, space.spaces))
    return isinstance(
        space, spaces.Box | spaces.Discrete | spaces.MultiDiscrete | spaces.MultiBinary
    )


def picked_space(space: spaces.Space[Any], key: ObservationKey) -> spaces.Space[Any]:
    """The space of the entries that are kept."""
    if key is None:
        return space
    if not isinstance(space, spaces.Dict):
        raise ValueError(f"observations in {space} are not dictionaries: drop observation_key")
    keys = [key] if isinstance(key, str) else list(key)
    if not keys or not set(keys) <= set(space.spaces):
        raise ValueError(f"set observation_key to one or more of {list(space.spaces)}, not {key!r}")
    return space[key] if isinstance(key, str) else spaces.Dict([(k, space[k]) for k in keys])


def _in_floats(box: Any) -> spaces.Box:
    limit = np.finfo(np.float32).max  # many environments write "no bound" as the largest float64
    low = box.low.astype(float).clip(-limit, limit).astype(np.float32)
    high = box.high.astype(float).clip(-limit, limit).astype(np.float32)
    return spaces.Box(low, high)
