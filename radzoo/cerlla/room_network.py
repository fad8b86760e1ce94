"""The action-value network that the world value functions and both baselines share."""

import torch
from torch import Tensor, nn

from radzoo.cerlla.pictures import PATCH_SIZE, VIEW_CELLS, Pictures
from radzoo.envs.babyai.rooms import STEP_REWARD, Action

DISCOUNT = 0.95
LOWEST_VALUE = STEP_REWARD / (1 - DISCOUNT)
"""The value of wandering for ever, and the penalty for ending at the wrong goal.

As the two are equal, a goal that is not in the room has this one value whatever the agent does.
"""
QUERY_SIZE = 32
_SCENERY = 3


class RoomNetwork(nn.Module):
    """Action values from pixels, for each of several queries: a goal's vector, or a mission's.

    An 8x8 convolution of stride 8 and two 1x1 ones describe each cell. A query marks the cells
    that it matches. One duelling MLP, shared by all queries, reads the marks and the scenery from
    where the agent stands, so the way to one goal teaches the way to all.

    Args:
        width: The width of the MLP.
        depth: Its number of hidden layers.
        tasks: How many sets of action values each query has.
    """

    def __init__(self, width: int, depth: int, tasks: int = 1) -> None:
        super().__init__()
        if min(width, depth) < 1:
            raise ValueError(f"width and depth must be positive, not {width} and {depth}")
        self.cells = nn.Sequential(
            nn.Linear(PATCH_SIZE, 64),
            nn.LayerNorm(64),
            nn.ReLU(),
            nn.Linear(64, 64),
            nn.ReLU(),
            nn.Linear(64, QUERY_SIZE + _SCENERY),
        )
        self.scenery = nn.Linear(_SCENERY * VIEW_CELLS, width)
        self.marks = nn.Linear(VIEW_CELLS, width, bias=False)
        nn.init.normal_(self.marks.weight, std=0.3)  # few cells are marked at once
        hidden = [
            part for _ in range(depth - 1) for part in (nn.Linear(width, width), nn.ReLU(True))
        ]
        self.head = nn.Sequential(
            nn.ReLU(True), *hidden, nn.Linear(width, tasks * (1 + len(Action)))
        )

    def forward(self, pictures: Pictures, queries: Tensor) -> Tensor:
        """Values `[B, Q, tasks, 7]` for queries `[B, Q, 32]`, or `[1, Q, 32]` common to all."""
        patches = pictures.patches.to(self.scenery.weight.dtype)
        keys, scenery = self.cells(patches).mT.split([QUERY_SIZE, _SCENERY], 1)
        marks = queries @ keys / 6  # with no squashing, which can leave a goal blind for good
        views = pictures.views[:, None]

        def around_agent(maps: Tensor) -> Tensor:
            return maps.expand(len(views), -1, -1).gather(2, views.expand(-1, maps.shape[1], -1))

        hidden = self.marks(around_agent(marks))
        hidden = hidden + self.scenery(around_agent(scenery).flatten(1))[:, None]
        outputs = self.head(hidden)
        outputs = outputs.to(torch.promote_types(outputs.dtype, torch.float32))
        outputs = outputs.unflatten(2, (-1, 1 + len(Action)))
        value, advantages = outputs.split([1, len(Action)], 3)
        return LOWEST_VALUE + value + advantages - advantages.mean(3, keepdim=True)
