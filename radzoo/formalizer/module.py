"""Trains the formalizer's adapters and head on generated instructions."""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from radzoo.formalizer.evaluation import FIGURES, best_threshold, score_examples
from radzoo.formalizer.model import Formalizer
from radzoo.formalizer.plan import Role
from radzoo.formalizer.plan_head import PlanLogits
from radzoo.formalizer.refusal import REASONS
from radzoo.formalizer.wording import Example
from radzoo.modules.base import ZooModule, annealing, require_positive
from radzoo.zoo.architectures import to_spec

_UNLABELLED = -100


class FormalizerModule(ZooModule):
    """Supervised learning of every label in a plan. A step is one text.

    Args:
        model: The formalizer.
        total_steps: How many texts to train on.
        learning_rate: The highest learning rate.
        warmup_steps: Over how many texts the learning rate rises at first.
        anneal_steps: Over how many texts it falls; by default it does not.
        init_from: A zoo name or an exported folder whose weights to start from.
    """

    def __init__(
        self,
        model: Formalizer,
        total_steps: int,
        learning_rate: float = 1.5e-3,
        warmup_steps: int = 1_000,
        anneal_steps: int | None = None,
        init_from: str | None = None,
    ) -> None:
        super().__init__(model, total_steps, init_from)
        require_positive(learning_rate=learning_rate, warmup_steps=warmup_steps)
        self.learning_rate = learning_rate
        self.warmup_steps, self.anneal_steps = warmup_steps, anneal_steps
        self.automatic_optimization = False
        self._losses: list[float] = []

    @property
    def steps_per_iteration(self) -> int:
        """The texts of one iteration."""
        data = self.trainer.datamodule  # type: ignore[attr-defined]
        return data.batch_size * data.batches

    def default_figures(self) -> list[dict[str, Any]]:
        """The held-out families of wording, and texts to refuse."""
        return FIGURES

    def configure_optimizers(self) -> list[torch.optim.Optimizer]:
        """Muon for the hidden matrices, which then learn from fewer texts; Adam for the rest."""
        adapters = set(self.model.language_model.parameters())
        matrices: list[Tensor] = []
        others: list[Tensor] = []
        for weights in self.parameters():
            hidden = weights in adapters or (weights.ndim == 2 and min(weights.shape) >= 32)
            (matrices if hidden else others).append(weights)
        return [
            torch.optim.Muon(matrices, momentum=0.9, adjust_lr_fn="match_rms_adamw"),
            torch.optim.Adam(others, betas=(0.9, 0.98)),
        ]

    def training_step(self, batch: list[Example], index: int) -> None:
        """Makes one update."""
        loss = plan_loss(self.model.logits([example.masked for example in batch]), batch)
        self.zero_grad()
        self.manual_backward(loss)
        torch.nn.utils.clip_grad_norm_(self.parameters(), 1.0)
        steps = self.steps_done + (index + 1) * len(batch) * self.trainer.world_size
        factor = min(steps / self.warmup_steps, annealing(steps, self.anneal_steps))
        for optimizer in self.optimizers():  # type: ignore[union-attr]
            optimizer.param_groups[0]["lr"] = self.learning_rate * factor
            optimizer.step()
        self._losses.append(loss.item())

    def on_train_batch_end(self, *arguments: Any) -> None:
        """Reports each iteration's loss. After the last, it chooses the threshold for refusing."""
        super().on_train_batch_end(*arguments)
        if not self.trainer.is_last_batch:
            return
        self.report({"loss": np.mean(self._losses)})
        self._losses.clear()
        if self.iteration == self.trainer.max_epochs:
            examples = self.trainer.datamodule.held_out("validation")  # type: ignore[attr-defined]
            self.model.min_confidence = best_threshold(self.model, examples)
            self.spec = to_spec(self.model)

    def validation_step(self, batch: list[Example], *_: Any) -> None:
        """Reads the validation families."""
        self.report(score_examples(self.model, batch), "val")

    def test_step(self, batch: list[Example], *_: Any) -> None:
        """Reads the test families."""
        self.report(score_examples(self.model, batch), "test")


def plan_loss(logits: PlanLogits, examples: list[Example]) -> Tensor:
    """Cross-entropy for each text. A text to be refused has no label but its verdict."""
    labels = [np.full(scores.shape[:-1], _UNLABELLED) for scores in logits]
    verdicts, roles, links, guards = labels
    for row, example in enumerate(examples):
        verdicts[row] = [None, *REASONS].index(example.refusal)
        if example.refusal is None:
            plan, n = example.plan, len(example.plan.roles)
            goal, hazard = plan.roles == Role.GOAL, plan.roles == Role.HAZARD
            roles[row, :n] = plan.roles
            links[row, :n, :n] = np.where(np.triu(np.outer(goal, goal), 1), plan.links, _UNLABELLED)
            guards[row, :n, :n] = np.where(np.outer(hazard, goal), plan.guards, _UNLABELLED)
    total = logits.verdict.new_zeros(())
    for scores, label in zip(logits, labels, strict=True):
        target = torch.from_numpy(label).to(scores.device)
        losses = cross_entropy(scores.movedim(-1, 1), target, reduction="none")
        # Pairs grow as the square of a text's length; the root keeps long texts from taking over.
        counts = (target != _UNLABELLED).reshape(len(examples), -1).sum(1).clamp(min=1)
        total = total + (losses.reshape(len(examples), -1).sum(1) / counts.sqrt()).mean()
    return total
