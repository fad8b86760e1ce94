"""A replay memory. A transition takes about a hundred bytes, since rooms are held as tiles."""

from typing import Any

import numpy as np
import torch

from radzoo.envs.babyai.tiles import SIDE

TRANSITION = np.dtype([
    ("before", np.uint8, SIDE * SIDE),
    ("after", np.uint8, SIDE * SIDE),
    ("action", np.uint8),
    ("mission", np.uint8),
    ("goal", np.int8),
    ("paid", np.bool_),
])  # fmt: skip


class Memory:
    """The latest transitions, sampled uniformly."""

    def __init__(self, capacity: int) -> None:
        self._rows, self._added = np.zeros(capacity, TRANSITION), 0

    def __len__(self) -> int:
        return min(self._added, len(self._rows))

    def add(self, **columns: np.ndarray) -> None:
        """Stores a batch, given as each field of `TRANSITION`."""
        count = len(columns["action"])
        places = np.arange(self._added, self._added + count) % len(self._rows)
        for name, column in columns.items():
            self._rows[name][places] = column
        self._added += count

    def sample(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """A structured array of transitions."""
        return self._rows[rng.integers(len(self), size=count)]

    def state_dict(self) -> dict[str, Any]:
        """The contents, as plain data."""
        return {"rows": torch.tensor(self._rows[: len(self)].view(np.uint8)), "added": self._added}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Takes back what `state_dict` gave."""
        self._added = state["added"]
        self._rows[: len(self)] = state["rows"].cpu().numpy().view(TRANSITION)
