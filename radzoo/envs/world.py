"""What a world must bring: dynamics and a labeller, for many copies at once."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from radzoo.envs.actions import to_actions
from radzoo.tasks.alphabet import Alphabet
from radzoo.tasks.batch import Indices
from radzoo.tasks.tracker import Labels

if TYPE_CHECKING:
    from rich.text import Text

Flags = NDArray[np.bool_]
Picture = NDArray[np.uint8]
"""RGB pixels, `[height, width, 3]`."""
Roles = Mapping[int, int]
"""For the places of some names, +1 if they are goals just now, or -1 if they would fail."""


class PositionGraph(NamedTuple):
    """All that can happen in one episode of a finite, deterministic world.

    A position is any state of the world, such as a cell together with the doors that are open.

    Attributes:
        moves: `[positions, actions]`: the position that each action leads to.
        labels: `[positions]` or `[positions, names]`: the label of a step that arrives there.
        start: The present position.
        ends: `[positions]`: where the world ends the episode, if it does anywhere.
    """

    moves: Indices
    labels: Labels
    start: int
    ends: Flags | None = None


class Copies(ABC):
    """The running state of B copies of a world. A `with` block closes them.

    Five methods are required. The others add layouts that suit the task, pictures for `play`, the
    exact optimum, and ways to save the steps of episodes that are finished or lost.

    Attributes:
        terminated: `[B]`, or False: in which copies the world itself has ended the episode.
        truncated: `[B]`, or False: in which its own time limit has cut the episode off.
    """

    terminated: Flags | bool = False
    truncated: Flags | bool = False

    @abstractmethod
    def reset(self, which: Indices, rng: np.random.Generator) -> None:
        """Starts new episodes in the copies with these numbers, and leaves the others alone."""

    @abstractmethod
    def step(self, actions: NDArray[Any]) -> Labels:
        """Takes `actions`, `[B, *action shape]`, and returns each copy's label.

        In an `exclusive` world the labels are int64 `[B]`: a name's place, or the number of names
        for none. In any other they are bool `[B, names]`. A copy whose episode is over may be
        stepped before its reset, and its label is then not used.
        """

    @abstractmethod
    def observe(self) -> NDArray[Any]:
        """Every copy's observation, in a new array `[B, *observation shape]`."""

    @abstractmethod
    def state_dict(self) -> dict[str, Any]:
        """The state as plain data."""

    @abstractmethod
    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Returns to a saved state."""

    def reset_for(self, which: Indices, tasks: Sequence[Any], rng: np.random.Generator) -> None:
        """Like `reset`, given each new episode's task. It is used if the world `reads_tasks`."""
        self.reset(which, rng)

    def retire(self, which: Indices) -> None:  # noqa: B027
        """Hears that these copies' results go unused until a reset, so they need not move."""

    def gone(self) -> Flags | None:
        """`[B, names]`: the names that cannot hold again before a reset, if the world can tell."""
        return None

    def context(self, copy: int) -> tuple[Any, dict[str, Any]]:
        """The observation and the info of one copy's last step, for a reward that is computed."""
        return self.observe()[copy], {}

    def render(self, copy: int, roles: Roles | None = None) -> Picture | None:
        """One copy as a new picture of any size, or None if the world cannot draw itself."""
        return None

    def render_text(self, copy: int, roles: Roles | None = None) -> Text | None:
        """One copy as lines for a terminal, each with its line ending, or None."""
        return None

    def position_graph(self, copy: int) -> PositionGraph | None:
        """One copy's episode from here on, or None if it cannot be searched."""
        return None

    def close(self) -> None:  # noqa: B027
        """Releases any processes, windows or files. It may be called twice."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class World(ABC):
    """The settings of an environment. It pays no reward: `Product` adds tasks and their rewards.

    To be exported with an agent, it keeps each constructor argument in an attribute of that name.

    Attributes:
        alphabet: The names that its steps can carry, in order.
        observation_space: One copy's observations.
        action_space: One copy's actions: `Discrete`, a `Box`, or a `Tuple` or `Dict` of those.
        max_steps: The length at which an episode is cut off.
        exclusive: Whether at most one name holds on a step.
        label_sets: Every set of names that a step can carry, if the world declares them.
        reads_tasks: Whether an episode's layout depends on its task; see `Copies.reset_for`.
        max_copies: The most copies that an evaluation runs at once, or None for no limit.
        observations_repeat: Whether a few observations recur all the time, as on one small map.
            PPO then runs the network once for each distinct one.
    """

    alphabet: Alphabet
    observation_space: spaces.Box
    action_space: Any
    max_steps: int
    exclusive: bool = True
    label_sets: tuple[frozenset[str], ...] | None = None
    reads_tasks: bool = False
    max_copies: int | None = None
    observations_repeat: bool = False

    @abstractmethod
    def start(self, count: int) -> Copies:
        """Makes `count` copies, which wait for a reset."""

    def for_rendering(self) -> World:
        """The same world, set up so that its copies can `render`. Most need no setting up."""
        return self

    def to_observations(self, observations: Any) -> Any:
        """A batch that a user gives `act`, as `Copies.observe` would give it."""
        return observations

    def to_actions(self, chosen: NDArray[Any]) -> NDArray[Any]:
        """A policy's choices as actions: indices from 0, or vectors in which 1 is a bound."""
        return to_actions(self.action_space, chosen)


def check_max_steps(max_steps: int) -> None:
    """Refuses a time limit that leaves an episode no step."""
    if max_steps < 1:
        raise ValueError(f"max_steps must be positive, not {max_steps}")
