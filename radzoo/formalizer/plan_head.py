"""The layers that read a plan off a language model's token vectors."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from radzoo.formalizer.plan import MIRRORED, Link, Role
from radzoo.formalizer.refusal import REASONS

MAX_OFFSET = 6


class TextBatch(NamedTuple):
    """B masked texts of up to T tokens and M mentions.

    Attributes:
        tokens: `[B, T]`.
        present: `[B, T]`: which tokens are not padding.
        positions: `[B, M]`: each mention's last token.
        symbols: `[B, M]`: a number that the mentions of one symbol share, or -1 for padding.
    """

    tokens: Tensor
    present: Tensor
    positions: Tensor
    symbols: Tensor


class PlanLogits(NamedTuple):
    """Scores in the shapes of `Beliefs`, for a batch."""

    verdict: Tensor
    roles: Tensor
    links: Tensor
    guards: Tensor


class PlanHead(nn.Module):
    """Scores a verdict for the text, a role for each mention, and a link and guard for each pair.

    Args:
        n_inputs: The width of the token vectors.
        width: The width of its own layers.
    """

    def __init__(self, n_inputs: int, width: int) -> None:
        super().__init__()
        self.narrow = nn.Sequential(nn.LayerNorm(n_inputs), nn.Linear(n_inputs, width))
        self.forwards = nn.LSTM(width, width // 2, batch_first=True)
        self.backwards = nn.LSTM(width, width // 2, batch_first=True)
        self.verdict_evidence = nn.Sequential(nn.Linear(2 * width, width), nn.GELU())
        self.verdict = nn.Linear(width, 1 + len(REASONS))
        self.role = nn.Linear(2 * width, len(Role))
        self.ends = nn.Linear(2 * width, 4 * width)
        self.boundary = nn.Linear(2 * width, width // 4)
        self.between = nn.Linear(width // 2, width)
        self.offset = nn.Embedding(2 * (2 * MAX_OFFSET + 1), width)
        self.pair = nn.Sequential(nn.LayerNorm(width), nn.GELU(), nn.Linear(width, width))
        self.legs = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, width), nn.Sigmoid())
        self.detour = nn.Sequential(nn.LayerNorm(width // 2), nn.Linear(width // 2, width))
        self.scores = nn.Sequential(
            nn.LayerNorm(width),
            nn.Linear(width, width),
            nn.GELU(),
            nn.Linear(width, len(Link) + 2),
        )

    def forward(self, vectors: Tensor, batch: TextBatch) -> PlanLogits:
        """Scores the plans of a batch from its `[B, T, n_inputs]` token vectors."""
        words = self._in_context(self.narrow(vectors), batch.present)
        evidence = self.verdict_evidence(words).masked_fill(~batch.present[..., None], -1)
        mentions = _select(words, batch.positions)
        scores = self.scores(self._pairs(words, mentions, batch))
        links, guards = scores.split([len(Link), 2], dim=-1)
        links = links + links.transpose(1, 2)[..., MIRRORED]
        return PlanLogits(self.verdict(evidence.amax(1)), self.role(mentions), links, guards)

    def _in_context(self, words: Tensor, present: Tensor) -> Tensor:
        """Adds what comes before and after each word. Padding stays last in both directions."""
        steps = torch.arange(words.shape[1], device=words.device)
        reverse = (present.sum(1, keepdim=True) - 1 - steps) % len(steps)
        following = _select(self.backwards(_select(words, reverse))[0], reverse)
        return torch.cat([words, self.forwards(words)[0], following], dim=-1)

    def _pairs(self, words: Tensor, mentions: Tensor, batch: TextBatch) -> Tensor:
        """`[B, M, M, width]`: a vector for each ordered pair of mentions."""
        left, right, left_factor, right_factor = self.ends(mentions).chunk(4, dim=-1)
        # Counting the likes of "then" between two mentions works at any length of text.
        counts = _select((self.boundary(words) - 2).sigmoid().cumsum(1), batch.positions)
        between = (counts[:, None] - counts[:, :, None]).tanh()
        order = torch.arange(mentions.shape[1], device=words.device)
        offset = (order - order[:, None]).clamp(-MAX_OFFSET, MAX_OFFSET) + MAX_OFFSET
        same_symbol = batch.symbols[:, None] == batch.symbols[:, :, None]
        pairs = self.pair(
            left[:, :, None]
            + right[:, None]
            + left_factor[:, :, None] * right_factor[:, None]
            + self.between(torch.cat([between.relu(), (-between).relu()], dim=-1))
            + self.offset(2 * offset + same_symbol)
        )
        # What holds by way of a third mention: order is transitive, and a step can be named twice.
        first, second = self.legs(pairs).chunk(2, dim=-1)
        first = first * (batch.symbols >= 0)[:, None, :, None]
        return pairs + self.detour(torch.einsum("bikd,bkjd->bijd", first, second))


def _select(vectors: Tensor, positions: Tensor) -> Tensor:
    return vectors.take_along_dim(positions[..., None], dim=1)
