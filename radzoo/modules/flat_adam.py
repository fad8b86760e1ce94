"""Adam for small networks, where the time goes on the number of tensors and not their size."""

from collections.abc import Callable, Iterable, Sequence

import torch
from torch import Tensor, nn


class FlatAdam(torch.optim.Adam):
    """Makes the trainable parameters views of one vector, and optimises that.

    Clipping, averaging across processes and the update are then one operation each.
    """

    def __init__(self, parameters: Iterable[nn.Parameter], lr: float, eps: float = 1e-8) -> None:
        self.parts = [parameter for parameter in parameters if parameter.requires_grad]
        self.vector = nn.Parameter(nn.utils.parameters_to_vector(self.parts).detach())
        nn.utils.vector_to_parameters(self.vector.detach(), self.parts)
        super().__init__([self.vector], lr=lr, eps=eps, fused=True)

    def descend(
        self,
        outputs: Sequence[Tensor],
        output_gradients: Sequence[Tensor] | None,
        max_norm: float,
        average: Callable[[Tensor], Tensor],
    ) -> None:
        """Back-propagates, averages across processes, clips, and takes a step."""
        parts = torch.autograd.grad(outputs, self.parts, output_gradients, materialize_grads=True)
        gradient = average(torch.cat([part.reshape(-1) for part in parts]))
        # The fused kernel divides the gradient by `grad_scale`, which saves clipping a pass.
        self.grad_scale = (gradient.dot(gradient).sqrt_() / max_norm).clamp_(min=1)
        self.vector.grad = gradient
        self.step()
        self.vector.grad = None
