"""What a world must bring: dynamics and a labeller, for many copies at once."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from radzoo.tasks.alphabet import Alphabet
from radzoo.tasks.batch import Indices
from radzoo.tasks.tracker import Labels


class Copies(ABC):
    """The running state of several copies of a world.

    Attributes:
        terminated: In which copies the world itself has ended the episode.
        truncated: In which it has cut the episode off.
    """

    terminated: Any = False
    truncated: Any = False

    @abstractmethod
    def reset(self, which: Indices, rng: np.random.Generator) -> None:
        """Starts new episodes in some copies, and leaves the others alone."""

    @abstractmethod
    def step(self, actions: NDArray[Any]) -> Labels:
        """Acts in every copy, and returns what each step carries.

        In an `exclusive` world that is int64 `[B]`, a symbol's place or the alphabet's size for
        none. In any other it is bool `[B, names]`.
        """

    @abstractmethod
    def observe(self) -> NDArray[Any]:
        """Every copy's observation, in a new array."""

    @abstractmethod
    def state_dict(self) -> dict[str, Any]:
        """The state as plain data."""

    @abstractmethod
    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Returns to a saved state."""


class World(ABC):
    """The settings of an environment that knows nothing of tasks.

    Attributes:
        alphabet: The names that its steps can carry.
        exclusive: Whether a step carries at most one of them.
        label_sets: The only sets of names that can hold together, if the world declares them.
        observation_space: One copy's observations.
        action_space: One copy's actions: `Discrete` or a `Box`.
        max_steps: The length at which an episode is cut off.
    """

    alphabet: Alphabet
    exclusive: bool = True
    label_sets: tuple[frozenset[str], ...] | None = None
    observation_space: spaces.Box
    action_space: Any
    max_steps: int

    @abstractmethod
    def start(self, count: int) -> Copies:
        """Makes `count` copies, which wait for a reset."""

    def to_actions(self, chosen: NDArray[Any]) -> NDArray[Any]:
        """A policy's choices as actions: indices from 0, or vectors in which 1 is a bound."""
        space = self.action_space
        if isinstance(space, spaces.Discrete):
            return chosen + space.start
        vectors = chosen.reshape(-1, *space.shape)
        if space.is_bounded():
            vectors = space.low + (vectors + 1) / 2 * (space.high - space.low)
        return vectors.clip(space.low, space.high).astype(space.dtype)
