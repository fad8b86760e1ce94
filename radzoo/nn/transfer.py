"""Moves arrays from the worlds, which run on the CPU, to the device of a network."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

_ALIGNMENT = 16


def to_device(arrays: Sequence[NDArray[Any] | Tensor], like: Tensor) -> list[Tensor]:
    """Some arrays on the device of `like`, in one transfer. Floats also take its type."""
    tensors = [with_floats_as(array, like.dtype) for array in arrays]
    if len(tensors) > 1 and not like.is_cpu and all(each.is_cpu for each in tensors):
        return send_packed(tensors, like.device)
    return [send(each, like.device) for each in tensors]


def with_floats_as(array: NDArray[Any] | Tensor, dtype: torch.dtype) -> Tensor:
    """An array as a tensor. Floats change type before they move, as some devices lack float64."""
    tensor = torch.as_tensor(array)
    return tensor.to(dtype) if tensor.is_floating_point() else tensor


def send(tensor: Tensor, device: torch.device) -> Tensor:
    """A tensor on a device, without waiting for the work that is queued on a GPU."""
    if tensor.device == device:
        return tensor
    # CUDA has read memory that is not pinned by the time the call returns. Apple's MPS has not.
    at_once = device.type == "cuda" and tensor.is_cpu and not tensor.is_pinned()
    return tensor.to(device, non_blocking=at_once)


def send_packed(tensors: Sequence[Tensor], device: torch.device) -> list[Tensor]:
    """Sends CPU tensors of any types as one run of bytes, and returns views of what arrives."""
    sizes = [-(-each.nbytes // _ALIGNMENT) * _ALIGNMENT for each in tensors]
    starts = np.cumsum([0, *sizes]).tolist()

    def views(packed: Tensor) -> list[Tensor]:
        return [
            packed[start : start + each.nbytes].view(each.dtype).view(each.shape)
            for start, each in zip(starts, tensors, strict=False)
        ]

    packed = torch.empty(starts[-1], dtype=torch.uint8)
    for place, each in zip(views(packed), tensors, strict=True):
        place.copy_(each)
    return views(send(packed, device))
