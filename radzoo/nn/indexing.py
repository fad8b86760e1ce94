"""Picks rows of tensors by NumPy indices."""

import torch
from torch import Tensor

from radzoo.tasks.batch import Indices


def rows(table: Tensor, indices: Indices) -> Tensor:
    """Some rows of a tensor. This is several times quicker than indexing with an array."""
    return table.index_select(0, torch.from_numpy(indices).to(table.device))
