"""What a step pays."""

import math
from dataclasses import astuple, dataclass

import numpy as np
from numpy.typing import NDArray

from radzoo.tasks.automata.machine import Kind
from radzoo.tasks.automata.packing import Machines
from radzoo.tasks.automata.parity import WAITING


@dataclass(frozen=True)
class Rewards:
    """The rewards of tasks. A reward machine's edges pay their own, and shaping adds to either.

    Attributes:
        achieved: For the step that achieves a task.
        failed: For the step that fails it.
        visit: For each accepting visit of an endless task.
        shaping: The scale of potential-based shaping (Ng, Harada and Russell, ICML 1999). A state
            that is d steps from its next gain has the potential `shaping / (1 + d)`.
        discount: The learner's discount, with which shaping leaves the best policy as it is.
        stay: For a visit that leaves the task as it was, as each step of `F G a` does; by default
            the same as for any other. Such visits can come on every step, and outweigh the rest.
    """

    achieved: float = 1.0
    failed: float = -1.0
    visit: float = 1.0
    shaping: float = 0.0
    discount: float = 1.0
    stay: float | None = None

    def __post_init__(self) -> None:
        if not all(number is None or math.isfinite(number) for number in astuple(self)):
            raise ValueError(f"rewards must be finite numbers, not {self}")
        if self.shaping < 0 or not 0 < self.discount <= 1:
            raise ValueError("shaping must be at least 0, and its discount above 0 and at most 1")

    def of_edges(self, machines: Machines) -> NDArray[np.float64]:
        """`[leaves]`: what each edge pays, before shaping."""
        outcomes = machines.outcomes[machines.targets]
        rewards = np.where(edge_marks(machines) > 0, self.visit, 0.0)
        rewards[outcomes > 0] = self.achieved
        rewards[outcomes < 0] = self.failed
        return np.where(machines.kinds == Kind.REWARDS, machines.outputs, rewards)

    def potentials(self, steps_left: NDArray[np.integer]) -> NDArray[np.float64]:
        """`[states]`. A state with nothing more to gain has none, as shaping requires."""
        return np.where(steps_left > 0, self.shaping / (1 + np.abs(steps_left)), 0.0)


def edge_marks(machines: Machines) -> NDArray[np.int8]:
    """`[leaves]`: +1 for an accepting visit, -1 for an edge that breaks a stay, and otherwise 0."""
    marks = np.where(machines.outputs % 2 == 0, 1, -1).astype(np.int8)
    marks[(machines.kinds != Kind.ENDLESS) | (machines.outputs == WAITING)] = 0
    return marks
