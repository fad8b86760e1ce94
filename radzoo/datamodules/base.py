"""What the data modules share: a seeded stream of batches that are not tensors."""

from collections.abc import Callable, Iterator
from typing import Any

import torch
from lightning import LightningDataModule

from radzoo.zoo.runs import refuse_to_build


class OneBatch:
    """A loader of one batch an epoch. Having a length keeps Lightning from fetching it early."""

    def __init__(self, make: Callable[[], Any]) -> None:
        self.make = make

    def __len__(self) -> int:
        return 1

    def __iter__(self) -> Iterator[Any]:
        yield self.make()


class SeededData(LightningDataModule):
    """Batches depend only on the seed, the process and the iteration."""

    load_from_checkpoint: Any = staticmethod(refuse_to_build)

    def __init__(self) -> None:
        super().__init__()
        self.seed = torch.initial_seed()

    @property
    def fingerprint(self) -> dict[str, str]:
        """A digest of each file's contents that training reads, by the name of its argument.

        A checkpoint stores them, and resuming is refused if one has changed.
        """
        return {}

    def transfer_batch_to_device(self, batch: Any, *_: Any) -> Any:
        """Tasks and texts stay on the CPU; the model makes its own tensors of them."""
        return batch

    def state_dict(self) -> dict[str, Any]:
        """The stream's seed."""
        return {"seed": self.seed}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        """Goes on with a saved stream."""
        self.seed = state_dict["seed"]
