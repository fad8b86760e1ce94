"""Boolean composition of world value functions.

See "A Boolean Task Algebra for Reinforcement Learning" (Nangue Tasse, James and Rosman, 2020).
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from radzoo.cerlla.expressions import Algebra, Expression
from radzoo.cerlla.mission_agent import MissionAgent
from radzoo.cerlla.pictures import Pictures
from radzoo.envs.babyai.missions import GOAL_MASKS
from radzoo.envs.babyai.rooms import lay_out


def compose(
    expression: Expression, skill: Callable[[str], Tensor], q_max: Tensor, q_min: Tensor
) -> Tensor:
    """The world value function of an expression: AND is min, OR is max, NOT Q is Qmax + Qmin - Q.

    Args:
        expression: What to compose.
        skill: Gives each symbol's values, `[..., goals, actions]`.
        q_max: The values of the task in which every goal is rewarded.
        q_min: The values of the task in which none is.
    """
    algebra = Algebra(torch.minimum, torch.maximum, lambda q: q_max + q_min - q)
    return expression.evaluate(skill, algebra)


class Composer(MissionAgent):
    """An agent that reads a mission as an expression over its skills, and composes them.

    Attributes:
        symbols: The names of its skills.
    """

    operations = "radzoo.cerlla.operations.ComposerOperations"
    symbols: Sequence[str]

    def bounds(self, pictures: Pictures) -> Tensor:
        """Q_max and Q_min, stacked: `[2, B, 18, 7]`."""
        raise NotImplementedError

    def skill(self, symbol: str, q_max: Tensor, q_min: Tensor) -> Tensor:
        """One symbol's world value function, `[B, 18, 7]`."""
        raise NotImplementedError

    def world_values(self, images: Any, expression: str | Expression) -> Tensor:
        """Q(s, g, a) of an expression over `symbols`: `[B, 18, 7]` for images `[B, 56, 56, 3]`."""
        expression = Expression.parse(str(expression), self.symbols)
        return self._composed(expression, *self.bounds(Pictures.of_images(images, self.device)))

    def action_values(self, pictures: Pictures, readings: Sequence[Expression]) -> Tensor:
        """Each action's value towards the best goal."""
        bounds = self.bounds(pictures)
        groups = defaultdict(list)
        for row, expression in enumerate(readings):
            groups[expression].append(row)
        values = torch.empty_like(bounds[0])
        for expression, rows in groups.items():
            values[rows] = self._composed(expression, *bounds[:, rows])
        return values.amax(1)

    @torch.no_grad()
    def desired_goals(self) -> dict[str, NDArray[np.bool_]]:
        """For each symbol, the goals that its values treat as Q_max does, seen in one room."""
        room = lay_out(GOAL_MASKS[:1], np.random.default_rng(0))
        bounds = self.bounds(Pictures.of_tiles(room, self.device))
        gaps = {s: (self.skill(s, *bounds) - bounds).abs().sum((1, 3)) for s in self.symbols}
        return {symbol: (high < low).cpu().numpy() for symbol, (high, low) in gaps.items()}

    def _composed(self, expression: Expression, q_max: Tensor, q_min: Tensor) -> Tensor:
        return compose(expression, lambda symbol: self.skill(symbol, q_max, q_min), q_max, q_min)
