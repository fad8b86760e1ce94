"""Task heads made of other task encoders."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from radzoo.nn.task_encoder import TaskEncoder
from radzoo.tasks.alphabet import Alphabet
from radzoo.tasks.batch import Indices, TaskBatch


class ConcatHead(TaskEncoder):
    """Several encoders' vectors, end to end.

    Args:
        parts: The encoders.
    """

    def __init__(self, parts: list[TaskEncoder]) -> None:
        super().__init__()
        if len({part.per_symbol for part in parts}) != 1:
            raise ValueError("ConcatHead needs parts that all give one vector, or all one a symbol")
        self.parts: Any = nn.ModuleList(parts)
        self.dim = sum(part.dim for part in parts)
        self.per_symbol = parts[0].per_symbol
        self.reads_all_kinds = all(part.reads_all_kinds for part in parts)
        self.n_symbols = next((part.n_symbols for part in parts if part.n_symbols), None)
        # An agent cuts a task short only if every part can read what is left.
        if all(part.familiar_states or part.familiar_stages for part in parts):
            self.familiar_states = _least(part.familiar_states for part in parts)
            self.familiar_stages = _least(part.familiar_stages for part in parts)

    def encode(self, batch: TaskBatch, states: Indices) -> Tensor:
        """The vectors of the tasks that remain in some states of a batch."""
        return torch.cat([part.encode(batch, states) for part in self.parts], dim=-1)

    def encode_text(self, sentences: list[str], alphabet: Alphabet | None = None) -> Tensor:
        """Every part's vectors of the same instructions."""
        return torch.cat([part.encode_text(sentences, alphabet) for part in self.parts], dim=-1)


class LookaheadHead(TaskEncoder):
    """For each symbol: how it would change the task's embedding, beside the embedding itself.

    Args:
        encoder: Embeds the task, and the task after each symbol.
    """

    per_symbol = True

    def __init__(self, encoder: TaskEncoder) -> None:
        super().__init__()
        if encoder.per_symbol:
            raise ValueError("LookaheadHead needs an encoder that gives one vector for a task")
        self.encoder = encoder
        self.dim = 2 * encoder.dim
        self.n_symbols = encoder.n_symbols
        self.familiar_states = encoder.familiar_states
        self.familiar_stages = encoder.familiar_stages

    def encode(self, batch: TaskBatch, states: Indices) -> Tensor:
        """The vectors of the tasks that remain in some states of a batch."""
        wanted = np.column_stack([states, batch.successors[states, :-1]])
        distinct, position = np.unique(wanted, return_inverse=True)
        vectors = self.encoder.encode(batch, distinct)[self.tensor(position.reshape(wanted.shape))]
        now = vectors[:, :1]
        after = vectors[:, 1:]
        return torch.cat([after - now, now.expand_as(after)], dim=-1)


def _least(limits: Iterable[int | None]) -> int | None:
    return min((limit for limit in limits if limit is not None), default=None)
