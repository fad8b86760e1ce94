"""Generated instructions for training the formalizer."""

from itertools import chain
from random import Random
from typing import Any

from radzoo.datamodules.base import OneBatch, SeededData
from radzoo.formalizer.wording import Example, held_out_examples, training_example


class InstructionData(SeededData):
    """A stream of fresh texts, with families of wording kept out of it for validation and test.

    The loaders give iterators, because Lightning copies a list's items to convert their precision.

    Args:
        batch_size: The texts of one update.
        batches: The updates of one iteration. Its texts are grouped by length, to save on padding.
        per_family: How many texts each held-out family has.
    """

    def __init__(self, batch_size: int = 16, batches: int = 64, per_family: int = 70) -> None:
        super().__init__()
        if min(batch_size, batches, per_family) < 1:
            raise ValueError("batch_size, batches and per_family must be positive")
        self.batch_size = batch_size
        self.batches = batches
        self.per_family = per_family

    def iteration(self, number: int, rank: int = 0) -> list[list[Example]]:
        """An iteration's batches. They depend on the seed, the process and the iteration alone."""
        rng = Random(f"{self.seed} {rank} {number}")
        size = self.batch_size
        examples = [training_example(rng) for _ in range(size * self.batches)]
        examples.sort(key=lambda example: example.masked.length)
        batches = [examples[start : start + size] for start in range(0, len(examples), size)]
        return rng.sample(batches, len(batches))

    def held_out(self, split: str) -> list[Example]:
        """The texts of every family of the split "validation" or "test"."""
        return list(chain(*held_out_examples(split, self.per_family).values()))

    def train_dataloader(self) -> OneBatch:
        """All of an iteration's batches at once, so that no checkpoint falls between two."""
        trainer: Any = self.trainer
        return OneBatch(lambda: iter(self.iteration(trainer.current_epoch, trainer.global_rank)))

    def val_dataloader(self) -> OneBatch:
        """All the validation families at once."""
        return OneBatch(lambda: iter(self.held_out("validation")))

    def test_dataloader(self) -> OneBatch:
        """All the test families at once."""
        return OneBatch(lambda: iter(self.held_out("test")))
