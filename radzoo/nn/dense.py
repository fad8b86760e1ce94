"""A linear layer whose larger products go through oneDNN.

Torch multiplies float32 matrices with MKL, which on AMD processors runs at half oneDNN's speed.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

_FEWEST_MULTIPLICATIONS = 4_000_000  # below this, oneDNN's cost for a call outweighs the gain


class Dense(nn.Linear):
    """`nn.Linear`, with a bias."""

    def forward(self, inputs: Tensor) -> Tensor:
        """The same function as `nn.Linear`'s."""
        suited = (
            inputs.numel() * self.out_features >= _FEWEST_MULTIPLICATIONS
            and (inputs.is_cpu, inputs.dtype, inputs.dim()) == (True, torch.float32, 2)
            and torch.backends.mkldnn.is_available()
            and not torch.is_autocast_enabled("cpu")
        )
        return (_Linear.apply if suited else linear)(inputs, self.weight, self.bias)


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        inputs = inputs.contiguous()  # oneDNN is hundreds of times slower on a slice of columns
        context.save_for_backward(inputs, weight)
        return _linear(inputs, weight, bias)

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, Tensor, Tensor]:
        (inputs, weight), gradient = context.saved_tensors, gradient.contiguous()
        for_inputs = _linear(gradient, weight.T) if context.needs_input_grad[0] else None
        return for_inputs, _linear(gradient.T, inputs.T), gradient.sum(0)


def _linear(inputs: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    return torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, "none", [], "")
