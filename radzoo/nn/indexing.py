"""Picks rows of tensors by NumPy indices."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import torch
from torch import Tensor

from radzoo.tasks.batch import Indices


def rows(table: Tensor, indices: Indices) -> Tensor:
    """Some rows of a tensor. This is several times quicker than indexing with an array."""
    return table.index_select(0, torch.from_numpy(indices).to(table.device))


def distinct(items: Iterable[Any]) -> tuple[list[Any], Indices]:
    """The distinct items, in the order met, and each item's place among them."""
    places: dict[Any, int] = {}
    position = [places.setdefault(item, len(places)) for item in items]
    return list(places), np.array(position, np.int64)
