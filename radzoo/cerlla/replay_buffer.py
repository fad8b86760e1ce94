"""The DQNs' replay buffer. A transition takes about a hundred bytes, as rooms are held as tiles."""

from typing import Any

import numpy as np
import torch
from tensordict import TensorDict
from torchrl.data import ReplayBuffer, TensorStorage

from radzoo.envs.babyai.tiles import SIDE

# In this order, these are also the bytes of a row in the checkpoints of 0.2.0.
TRANSITION = np.dtype([
    ("before", np.uint8, SIDE * SIDE),
    ("after", np.uint8, SIDE * SIDE),
    ("action", np.uint8),
    ("mission", np.uint8),
    ("goal", np.int8),
    ("success", np.bool_),
])  # fmt: skip


def make_buffer(capacity: int, generator: torch.Generator) -> ReplayBuffer:
    """Returns a buffer of the latest transitions, which it samples uniformly."""
    slots = transitions(np.zeros(capacity, TRANSITION))
    buffer = ReplayBuffer(storage=TensorStorage(slots), generator=generator)
    buffer.empty()
    return buffer


def transitions(columns: Any) -> TensorDict:
    """Returns a batch for the buffer, from an array for each field of `TRANSITION`."""
    names = TRANSITION.names or ()
    arrays = {name: np.array(columns[name], TRANSITION[name].base) for name in names}
    return TensorDict(arrays, batch_size=[len(arrays["action"])])


def contents(buffer: ReplayBuffer) -> dict[str, Any]:
    """Returns the filled part of a buffer, as plain data. Its own `state_dict` holds every slot."""
    columns = buffer[:].clone().to_dict() if len(buffer) else {}
    return {"columns": columns, "added": buffer.write_count}


def refill(buffer: ReplayBuffer, saved: dict[str, Any]) -> None:
    """Puts what `contents` returned, or what 0.2.0 stored, into an empty buffer."""
    if not saved["added"]:
        return
    if "rows" in saved:
        batch = transitions(saved["rows"].cpu().numpy().view(TRANSITION))
    else:
        batch = TensorDict(saved["columns"], batch_size=[len(saved["columns"]["action"])]).cpu()
    buffer.extend(batch)
    # Writing the newest again brings a buffer that had wrapped round to its next slot.
    if newest := saved["added"] % len(batch):
        buffer.extend(batch[:newest])
