"""The policy for FlatWorld."""

from functools import cache

import numpy as np
import torch
from torch import Tensor, nn

from radzoo.envs.flatworld import (
    CENTRES,
    COLOURS,
    EDGE,
    HAS_COLOUR,
    MOVES,
    RADII,
    STRIDE,
    FlatWorld,
    colours_at,
)
from radzoo.envs.world import World
from radzoo.nn.binding import Gates, bind
from radzoo.nn.policy import Policy, mlp, orthogonal

_HIDDEN = 48
_SAMPLES = 101  # along each side of the table of distances


class FlatWorldPolicy(Policy):
    """Binds the task to the pieces of the map, each of which carries one set of colours.

    A piece's gates come from the vectors of the colours that it has and of those that it lacks.
    Its readings say, for each move, whether that enters it and how much nearer it comes.

    Args:
        world: FlatWorld.
        task_dim: The length of the task head's vector for one name.
        channels: How many gates each piece gets.
        width: The width of the trunk.
        depth: Its number of layers.
    """

    per_symbol = True
    members: Tensor
    moves: Tensor
    centres: Tensor
    radii: Tensor
    disc_colours: Tensor
    ways: Tensor

    def __init__(
        self, world: World, task_dim: int, channels: int = 4, width: int = 128, depth: int = 2
    ) -> None:
        super().__init__(world, task_dim)
        if not isinstance(world, FlatWorld):
            raise ValueError(f"FlatWorldPolicy needs FlatWorld, not {type(world).__name__}")
        self.channels = channels
        self.width = width
        self.depth = depth
        pieces = [[name in label for name in COLOURS] for label in world.label_sets or () if label]
        constants = {
            "members": pieces,
            "moves": MOVES,
            "centres": CENTRES,
            "radii": RADII,
            "disc_colours": HAS_COLOUR,
            "ways": _ways(tuple(map(tuple, pieces))),
        }
        for name, values in constants.items():
            self.register_buffer(name, torch.tensor(values, dtype=torch.float32), persistent=False)
        self.of_names = orthogonal(nn.Linear(task_dim, 2 * _HIDDEN), 1.0)
        self.gates = Gates(_HIDDEN, channels, _HIDDEN, len(pieces))
        n_inputs = 2 + len(pieces) * channels + channels * (2 * len(MOVES) + 1) + _HIDDEN
        self.trunk = mlp([n_inputs, *[width] * depth], last_gain=2**0.5)
        self.weighing = orthogonal(nn.Linear(width, len(MOVES) + 2 * channels), 0.1)
        self.actor = nn.Identity()
        self.critic = mlp([width, 1], last_gain=1.0)

    def see(self, observations: Tensor) -> Tensor:
        """The position, which moves leave the square, and each piece's readings."""
        after = observations[:, None] + self.moves
        in_discs = (after[:, :, None] - self.centres).norm(dim=3)
        colours = ((in_discs < self.radii).to(after.dtype) @ self.disc_colours).clamp(max=1)
        enters = (2 * self.members - 1) @ colours.mT == self.members.sum(1, keepdim=True)
        row, column = (
            ((observations / EDGE + 1) / 2 * (_SAMPLES - 1)).round().long().clamp(0, _SAMPLES - 1).T
        )
        readings = torch.cat([enters.to(after.dtype), self.ways[row, column]], dim=2)
        leaves = (after.abs().amax(2) > EDGE).to(after.dtype)
        return torch.cat([observations / EDGE, leaves, readings.flatten(1)], dim=1)

    def read(self, vectors: Tensor) -> Tensor:
        """The task's summary, then each piece's gates."""
        if_present, if_absent = self.of_names(vectors).relu().chunk(2, dim=2)
        pieces = self.members @ if_present - (1 - self.members) @ if_absent / 3
        logits, summary = self.gates(pieces)
        return torch.cat([summary, logits.sigmoid().flatten(1)], dim=1)

    def join(self, seen: Tensor, read: Tensor) -> tuple[Tensor, Tensor]:
        """The logits, in which the trunk weighs each move's readings, and the trunk's output."""
        position, leaves, readings = seen.tensor_split([2, 2 + len(MOVES)], dim=1)
        gates = read[:, _HIDDEN:].unflatten(1, (-1, self.channels))
        bound = bind(gates, readings.unflatten(1, (len(self.members), -1)))
        hidden = self.trunk(torch.cat([position, bound.flatten(1), read], dim=1)).relu()
        logits, weights = self.weighing(hidden).tensor_split([len(MOVES)], dim=1)
        of_moves = bound[..., :-1].reshape(seen.shape[0], -1, len(MOVES))
        return logits + 4 * (weights[..., None] * of_moves).sum(1) - 1e4 * leaves, hidden


@cache
def _ways(pieces: tuple[tuple[bool, ...], ...]) -> np.ndarray:
    """`[x, y, pieces, moves + 1]`: how well each move heads for each piece, then how near it is."""
    axis = torch.linspace(-EDGE, EDGE, _SAMPLES, dtype=torch.float64)
    points = torch.cartesian_prod(axis, axis)
    colours = colours_at(points.numpy())
    tables = []
    for piece in pieces:
        inside = points[(colours == piece).all(1)]
        distances, nearest = torch.cdist(points, inside).min(1)
        headings = nn.functional.normalize(inside[nearest] - points) @ torch.from_numpy(MOVES.T)
        nearness = (-distances[:, None] / 4).exp()
        tables.append(torch.cat([(headings / STRIDE).relu() ** 2 * nearness, nearness], dim=1))
    return torch.stack(tables, dim=1).unflatten(0, (_SAMPLES, _SAMPLES)).numpy()
