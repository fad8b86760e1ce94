"""Reference outputs: a few fixed inputs that pin what a model computes."""

from typing import Any

import numpy as np
import torch
from torch import nn

from radzoo.cerlla.composition import Composer
from radzoo.envs.babyai.missions import PAYS
from radzoo.envs.babyai.rooms import lay_out
from radzoo.envs.babyai.tiles import draw
from radzoo.nn import Agent, TaskEncoder, TextHead
from radzoo.tasks import RADSampler, Row, TaskSet

_COUNT = 3


def make_reference(model: nn.Module) -> dict[str, Any] | None:
    """Inputs and outputs for an agent, a task encoder or a composer. Other models have none."""
    rng = np.random.default_rng(0)
    if isinstance(model, Composer):
        first, second = model.symbols[0], model.symbols[-1]
        rooms = lay_out(PAYS[:_COUNT], rng).tolist()
        reference = {"rooms": rooms, "expression": f"~{first} & {second}"}
    elif isinstance(model, Agent | TaskEncoder):
        reference = _task_inputs(model, rng)
    else:
        return None
    outputs = reference_outputs(model, reference)
    return reference | {"outputs": outputs.double().round(decimals=5).tolist()}


def _task_inputs(model: Agent | TaskEncoder, rng: np.random.Generator) -> dict[str, Any]:
    alphabet = model.world.alphabet if isinstance(model, Agent) else getattr(model, "n_symbols", 10)
    tasks = RADSampler(alphabet, max_stages=3).sample(_COUNT, rng)
    reference: dict[str, Any] = {"rows": [Row(task).to_line() for task in tasks]}
    if isinstance(model, Agent):
        copies = model.world.start(_COUNT)
        copies.reset(np.arange(_COUNT), rng)
        observations = copies.observe().ravel()
        places = np.flatnonzero(observations)
        reference["observations"] = [places.tolist(), observations[places].tolist()]
    return reference


@torch.no_grad()
def reference_outputs(model: nn.Module, reference: dict[str, Any]) -> torch.Tensor:
    """What a model gives for a card's inputs. A text head is left holding made-up vectors."""
    if isinstance(model, Composer):
        images = draw(np.array(reference["rooms"], np.uint8))
        return model.world_values(images, reference["expression"]).amax(2)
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
