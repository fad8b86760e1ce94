"""Tells exactly, and in microseconds, whether a module has changed."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

_BUILT_IN = frozenset(vars(nn.Module()))


class Snapshot:
    """A copy of all that a module and the modules within it hold.

    That is every attribute, with the contents of lists, dictionaries and sets, and so every layer
    and hook; and every byte of every tensor, and of every array that is an attribute itself.
    Torch's own count of a tensor's changes would miss `.data` and the fused optimisers.
    """

    def __init__(self, module: nn.Module) -> None:
        self._modules = [module]
        self._empty: list[Any] = []
        self._tensors: list[Tensor] = []
        # Copying a module's attributes adds the modules among them to the list.
        self._copies = [self._copy_attributes(part) for part in self._modules]
        self._attributes = [vars(part) for part in self._modules]
        self._layouts = _layouts(self._tensors)
        self._memory = [_bytes_of(tensor).numpy().data for tensor in self._tensors]
        self._bytes = [bytearray(memory) for memory in self._memory]

    def holds(self) -> bool:
        """Whether the module is still as it was."""
        try:
            same_attributes = self._copies == self._attributes and not any(self._empty)
        except (RuntimeError, ValueError):  # `==` met a new tensor or array, of several entries
            return False
        # The addresses come before the bytes, as memory that a tensor has left may be freed.
        return (
            same_attributes
            and self._layouts == _layouts(self._tensors)
            and self._bytes == self._memory
        )

    def _copy_attributes(self, module: nn.Module) -> dict[str, Any]:
        copies: dict[str, Any] = {}
        for name, value in vars(module).items():
            if name in _BUILT_IN and isinstance(value, dict | set) and not value:
                # Each module has a dozen empty tables of hooks, which are quicker to check apart.
                self._empty.append(value)
                copies[name] = value
            elif isinstance(value, np.ndarray):
                copies[name] = _ArrayCopy(value)
            else:
                copies[name] = self._copy(value)
        return copies

    def _copy(self, value: Any) -> Any:
        """Something that equals `value` until that is changed or replaced."""
        if isinstance(value, Tensor):
            in_one_piece = value.is_cpu and value.layout == torch.strided and value.is_contiguous()
            if not in_one_piece or value.numel() < 2:
                return _TensorCopy(value)
            self._tensors.append(value)  # the usual case, for which `holds` reads the memory itself
            return value
        if isinstance(value, dict):
            return {key: self._copy(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self._copy(item) for item in value]
        if isinstance(value, tuple):
            return tuple(self._copy(item) for item in value)
        if isinstance(value, set):
            return set(value)
        if isinstance(value, nn.Module) and value not in self._modules:
            self._modules.append(value)
        return value


class _TensorCopy:
    """Equals a tensor with the same bytes, on whatever device."""

    def __init__(self, tensor: Tensor) -> None:
        self._kind = (tensor.device, tensor.dtype, tensor.shape)
        self._bytes = _bytes_of(tensor).clone()

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Tensor)
            and (other.device, other.dtype, other.shape) == self._kind
            and torch.equal(_bytes_of(other), self._bytes)
        )


class _ArrayCopy:
    """Equals an array with the same bytes."""

    def __init__(self, array: NDArray[Any]) -> None:
        self._contents = (array.dtype, array.shape, array.tobytes())

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, np.ndarray)
            and (other.dtype, other.shape, other.tobytes()) == self._contents
        )


def _layouts(tensors: list[Tensor]) -> list[Any]:
    """Where and how the tensors lie in memory, which assigning to `.data` changes."""
    return [
        *map(Tensor.data_ptr, tensors),
        *map(Tensor.numel, tensors),
        *map(Tensor.stride, tensors),
    ]


def _bytes_of(tensor: Tensor) -> Tensor:
    """A tensor's values as bytes, among which NaN equals itself. It is a view where it can be."""
    values = tensor.detach().to_dense().contiguous()
    return values.as_strided([values.numel()], [1]).view(torch.uint8)
