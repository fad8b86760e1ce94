"""From an actor's outputs to actions, for discrete and continuous action spaces."""

from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from numpy.typing import NDArray
from torch import Tensor, distributions


class Choice(distributions.Categorical):
    """One of n actions. The outputs are their logits."""

    def __init__(self, logits: Tensor) -> None:
        super().__init__(logits=logits, validate_args=False)

    @staticmethod
    def choose(outputs: NDArray[Any], rng: np.random.Generator | None) -> NDArray[Any]:
        """A sample for each row, or with no generator the best action."""
        return (outputs if rng is None else outputs + rng.gumbel(size=outputs.shape)).argmax(1)


class Gaussian(distributions.Independent):
    """A vector, which the world scales and clips. The outputs are its means, then its spreads."""

    def __init__(self, logits: Tensor) -> None:
        mean, scale = self._split(logits)
        super().__init__(
            distributions.Normal(mean, scale, validate_args=False), 1, validate_args=False
        )

    @classmethod
    def choose(cls, outputs: NDArray[Any], rng: np.random.Generator | None) -> NDArray[Any]:
        """A sample for each row, or with no generator the mean."""
        mean, scale = (part.numpy() for part in cls._split(torch.from_numpy(outputs)))
        return mean if rng is None else mean + scale * rng.standard_normal(mean.shape, np.float32)

    @staticmethod
    def _split(outputs: Tensor) -> tuple[Tensor, Tensor]:
        mean, spread = outputs.chunk(2, dim=-1)
        return mean, 0.02 + spread.sigmoid()


ActionLaw = type[Choice] | type[Gaussian]


def action_law(space: spaces.Discrete | spaces.Box) -> tuple[ActionLaw, int]:
    """The distribution for an action space, and how many outputs it needs."""
    if isinstance(space, spaces.Discrete):
        return Choice, int(space.n)
    return Gaussian, 2 * spaces.flatdim(space)
