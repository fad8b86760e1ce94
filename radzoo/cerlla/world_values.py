"""World value functions of the BabyAI room, from pixels."""

from collections.abc import Sequence
from functools import cache

import torch
from torch import Tensor, nn

from radzoo.cerlla.composition import Composer
from radzoo.cerlla.expressions import Expression
from radzoo.cerlla.local_parser import LocalParser, UnreadableMissionError
from radzoo.cerlla.pictures import Pictures
from radzoo.cerlla.room_network import QUERY_SIZE, RoomNetwork
from radzoo.envs.babyai.missions import ALL_MEANINGS, ATTRIBUTES, GOALS, HAS_ATTRIBUTE, MEANINGS
from radzoo.envs.babyai.words import words
from radzoo.tasks.batch import Indices

_TRUTH = {words(mission): meaning for mission, meaning in MEANINGS.items()}


class WorldValues(Composer):
    """Q_max and Q_min over 18 goals and 7 actions, and the nine attributes' skills made of them.

    As an agent it is the oracle of CERLLA's experiments. Its task is an expression over the
    attributes, such as "key & ~red", or one of the 162 missions, whose meaning it looks up.
    Other missions go to a parser that has been told all the true meanings.

    Args:
        width: The width of the network.
        depth: Its number of hidden layers.
    """

    symbols = ATTRIBUTES

    def __init__(self, width: int = 192, depth: int = 3) -> None:
        super().__init__()
        self.width = width
        self.depth = depth
        self.network = RoomNetwork(width, depth, tasks=2)
        self.goals = nn.Parameter(torch.randn(1, len(GOALS), QUERY_SIZE))

    def queries(self, missions: Sequence[str]) -> Tensor:
        """The goals' vectors, `[1, 18, 32]`, which are the same whatever the mission."""
        return self.goals

    def bounds(self, pictures: Pictures) -> Tensor:
        """Q_max and Q_min, stacked: `[2, B, 18, 7]`."""
        return self.network(pictures, self.goals).movedim(2, 0)

    def skill(self, symbol: str, q_max: Tensor, q_min: Tensor) -> Tensor:
        """Q_max for the goals that have an attribute, and Q_min for the others."""
        has = torch.as_tensor(HAS_ATTRIBUTE[ATTRIBUTES.index(symbol)], device=q_max.device)
        return torch.where(has[:, None], q_max, q_min)

    def goal_values(self, pictures: Pictures, goals: Indices) -> Tensor:
        """Q_max of one goal in each picture, `[B, 7]`."""
        return self.network(pictures, self.goals[0, goals, None])[:, 0, 0]

    def meanings(self) -> dict[str, str]:
        """Its symbols are the attributes themselves."""
        return {name: name for name in ATTRIBUTES}

    def parse(self, mission: str) -> Expression:
        """A mission's true expression, or an expression as it is written."""
        sentence = words(mission)
        if sentence[:1] != ("pick",):
            return Expression.parse(mission, ATTRIBUTES)
        if sentence in _TRUTH:
            return Expression.parse(_TRUTH[sentence], ATTRIBUTES)
        try:
            return _told_parser()(mission)
        except UnreadableMissionError as error:
            raise UnreadableMissionError(f"not one of the 162 missions, and {error}") from None


@cache
def _told_parser() -> LocalParser:
    """The parser that has been given every mission's true meaning."""
    return LocalParser({m: Expression.parse(text, ATTRIBUTES) for m, text in ALL_MEANINGS.items()})
