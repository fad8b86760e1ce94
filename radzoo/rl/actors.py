"""What chooses the actions in the episode loop."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from radzoo.envs.product import Product
from radzoo.envs.world import Flags
from radzoo.tasks.batch import Indices
from radzoo.tasks.tracker import Labels, Tracker


class Actor(ABC):
    """Acts in the copies of a product whose episodes are running."""

    @abstractmethod
    def act(self, product: Product, copies: Indices) -> NDArray[Any]:
        """The world's action for each of these copies, `[len(copies), *action shape]`."""

    def begin(self, copies: Indices, tasks: Indices) -> None:  # noqa: B027
        """Hears that these copies start episodes on the tasks at these places of the pool."""

    def follow(self, labels: Labels) -> None:  # noqa: B027
        """Hears every copy's label after a step."""

    def gives_up(self, copies: Indices) -> Flags:
        """In which of these copies it takes no further step."""
        return np.zeros(len(copies), bool)


class AgentActor(Actor):
    """Shows an agent each episode's observation and remaining task, through its `act`."""

    def __init__(self, agent: Any) -> None:
        self.agent = agent

    def act(self, product: Product, copies: Indices) -> NDArray[Any]:
        """The agent's actions, sampled with the product's generator."""
        tracker, states = self._shown(product)
        tasks = [tracker.remainder(state) for state in states[copies].tolist()]
        return self.agent.act(product.copies.observe()[copies], tasks, product.rng)

    def _shown(self, product: Product) -> tuple[Tracker, Indices]:
        return product.tracker, product.states


class ConditionedActor(AgentActor):
    """Shows an agent a conditioning task in place of the one that scores the episode.

    Args:
        agent: The agent, which gives up once its conditioning task is decided.
        product: The product that it acts in.
        conditioning_tasks: One for each task of the product's pool.
    """

    def __init__(self, agent: Any, product: Product, conditioning_tasks: Any) -> None:
        super().__init__(agent)
        self._tracker = Tracker(product.world.alphabet)
        self._starts = self._tracker.add(conditioning_tasks)
        self._states = np.full(len(product.states), self._starts[0])

    def begin(self, copies: Indices, tasks: Indices) -> None:
        """Starts these copies' conditioning tasks."""
        self._states[copies] = self._starts[tasks]

    def follow(self, labels: Labels) -> None:
        """Advances the conditioning tasks."""
        self._states = self._tracker.step(self._states, labels).states

    def gives_up(self, copies: Indices) -> Flags:
        """Where the conditioning task is achieved or has failed."""
        states = self._states[copies].tolist()
        return np.array([self._tracker.remainder(state).trivial for state in states], bool)

    def _shown(self, product: Product) -> tuple[Tracker, Indices]:
        return self._tracker, self._states
