"""Reference outputs: a few fixed inputs that pin what a model computes."""

from typing import Any

import numpy as np
import torch
from torch import nn

from radzoo.nn import Agent, TaskEncoder, TextHead
from radzoo.tasks import RADSampler, Row, TaskSet

_COUNT = 3


def make_reference(model: nn.Module) -> dict[str, Any] | None:
    """Inputs and outputs for an agent or a task encoder. Other models have none."""
    if not isinstance(model, Agent | TaskEncoder):
        return None
    rng = np.random.default_rng(0)
    alphabet = model.world.alphabet if isinstance(model, Agent) else getattr(model, "n_symbols", 10)
    tasks = RADSampler(alphabet, max_stages=3).sample(_COUNT, rng)
    reference: dict[str, Any] = {"rows": [Row(task).to_line() for task in tasks]}
    if isinstance(model, Agent):
        copies = model.world.start(_COUNT)
        copies.reset(np.arange(_COUNT), rng)
        observations = copies.observe().ravel()
        places = np.flatnonzero(observations)
        reference["observations"] = [places.tolist(), observations[places].tolist()]
    return reference | {
        "outputs": reference_outputs(model, reference).double().round(decimals=5).tolist()
    }


@torch.no_grad()
def reference_outputs(model: nn.Module, reference: dict[str, Any]) -> torch.Tensor:
    """What a model gives for a card's inputs. A text head is left holding made-up vectors."""
    tasks = [Row.from_line(line).task for line in reference["rows"]]
    reachable = [remainder for task in tasks for remainder in task.remainders()]
    for head in model.modules():
        if isinstance(head, TextHead):
            waves = np.sin(np.arange(len(reachable) * head.dim, dtype=np.float32)) / head.dim**0.5
            vectors = waves.reshape(len(reachable), -1)
            head.study(TaskSet([Row(t, None, v) for t, v in zip(reachable, vectors, strict=True)]))
    if not isinstance(model, Agent):
        return model(tasks)
    observations = np.zeros((len(tasks), *model.world.observation_space.shape), np.float32)
    np.put(observations, *reference["observations"])
    return torch.column_stack(model(observations, tasks))
