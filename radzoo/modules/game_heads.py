"""What an encoder is trained through and then released without: its readouts in the game."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from radzoo.tasks.batch import TaskBatch


class GameHeads(nn.Module):
    """The head that names a distinguishing symbol, and the directions that hold symbols' effects.

    Args:
        dim: The size of the encoder's vectors.
        n_symbols: The size of its alphabet, or None if it gives a vector for each symbol.
    """

    axes: Tensor

    def __init__(self, dim: int, n_symbols: int | None) -> None:
        super().__init__()
        self.per_symbol = n_symbols is None
        n_logits = 1 if n_symbols is None else n_symbols + 1
        n_axes = 4 if n_symbols is None else n_symbols + 1
        if dim <= n_axes:
            raise ValueError(f"the encoder's dim must be above {n_axes}, not {dim}")
        self.namer = nn.Sequential(nn.Linear(2 * dim, 64), nn.ReLU(), nn.Linear(64, n_logits))
        # The same for every run, so that fine-tuning finds the effects where they already are.
        axes = np.linalg.qr(np.random.default_rng(0).normal(size=(dim, n_axes)))[0]
        self.register_buffer("axes", torch.tensor(axes, dtype=torch.float32))

    def move_logits(self, left: Tensor, right: Tensor) -> Tensor:
        """For pairs of embeddings, a score for each symbol and last for the step with none."""
        contrast = nn.functional.normalize((left - right).flatten(1), eps=1e-3).view_as(left)
        # Both orders of the pair, since the best symbol does not depend on which comes first.
        forward, back = (
            self.namer(torch.cat([c, left + right], -1)) for c in (contrast, -contrast)
        )
        logits = forward + back
        return nn.functional.pad(logits.squeeze(-1), (0, 1)) if self.per_symbol else logits

    def effect_losses(self, vectors: Tensor, batch: TaskBatch) -> dict[str, Tensor]:
        """The error along the effect directions, and the squared length of all the others."""
        targets = _for_each_symbol(batch) if self.per_symbol else _for_the_task(batch)
        along = vectors @ self.axes
        error = along - torch.as_tensor(targets, dtype=along.dtype).to(along.device)
        return {
            "effect": squared_length(error),
            "rest": squared_length(vectors - along @ self.axes.T),
        }


def squared_length(vectors: Tensor) -> Tensor:
    """The mean squared length of some embeddings."""
    return vectors.square().flatten(1).sum(1).mean()


def shortfall(distances: Tensor, margin: float) -> Tensor:
    """The mean square of how far some distances fall below a margin, on a log scale."""
    return (margin / (distances + 1e-6)).log().relu().square().mean()


def _lengths(batch: TaskBatch) -> NDArray[np.float64]:
    steps = batch.steps_left
    return np.where(steps < 0, 0, 0.5 * np.log2(np.maximum(steps, 0.25)))


def _for_the_task(batch: TaskBatch) -> NDArray[np.float64]:
    """Each symbol's effect, and the task's length.

    The effects are nearly centred, so that a task with nothing to avoid still looks like one that
    has. Later stages get no direction: they put off a policy that was trained on single stages.
    """
    centred = batch.effects - 0.9 * batch.effects.mean(1, keepdims=True)
    return np.column_stack([centred, _lengths(batch)])


def _for_each_symbol(batch: TaskBatch) -> NDArray[np.float64]:
    """The effect now, its mean after a step of progress, the setback, and the task's length."""
    goals = batch.effects > 0
    total = np.einsum("ng,ngs->ns", goals, batch.effects[batch.successors[:, :-1]])
    afterwards = total / np.maximum(goals.sum(1, keepdims=True), 1)
    lengths = np.broadcast_to(0.3 * _lengths(batch)[:, None], goals.shape)
    return np.stack([batch.effects, 0.5 * afterwards, 0.5 * batch.setbacks, lengths], axis=-1)
