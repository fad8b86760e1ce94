"""From a policy's raw actions to the members of a world's action space."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray


def parts(space: spaces.Space[Any]) -> list[spaces.Space[Any]]:
    """The spaces that a `Tuple` or a `Dict` is made of, in order. Any other space is refused."""
    if isinstance(space, spaces.Tuple):
        return list(space.spaces)
    if isinstance(space, spaces.Dict):
        return list(space.spaces.values())
    raise ValueError(f"actions must be Discrete, a Box, or a Tuple or Dict of those, not {space}")


def raw_size(space: spaces.Space[Any]) -> int:
    """How many numbers a raw action has: one for each `Discrete`, and each entry of a `Box`."""
    if isinstance(space, spaces.Discrete):
        return 1
    if isinstance(space, spaces.Box):
        return spaces.flatdim(space)
    return sum(raw_size(part) for part in parts(space))


def to_actions(space: spaces.Space[Any], raw: NDArray[Any]) -> NDArray[Any]:
    """The actions that raw actions stand for.

    Args:
        space: One copy's action space.
        raw: For `Discrete`, `[B]` indices from 0. For a `Box`, `[B, raw_size]` numbers, of which
            -1 and 1 are the bounds if it has them. For a `Tuple` or a `Dict`, `[B, raw_size]`:
            its parts' numbers, end to end.

    Returns:
        An array with one member of the space in each row. For a `Tuple` or a `Dict`, that is a
        `[B]` array of tuples or dictionaries.
    """
    if isinstance(space, spaces.Discrete):
        return (raw.reshape(len(raw)) + space.start).astype(space.dtype, copy=False)
    if isinstance(space, spaces.Box):
        vectors = raw.reshape(len(raw), *space.shape)
        if space.is_bounded():
            vectors = space.low + (vectors + 1) / 2 * (space.high - space.low)
        return vectors.clip(space.low, space.high).astype(space.dtype)
    ends = np.cumsum([raw_size(part) for part in parts(space)])
    columns = map(to_actions, parts(space), np.split(raw, ends[:-1], axis=1))
    rows: Any = zip(*columns, strict=True)
    if isinstance(space, spaces.Dict):
        rows = (dict(zip(space.spaces, row, strict=True)) for row in rows)
    return np.fromiter(rows, object, len(raw))
