"""Reference outputs: a few fixed inputs that pin what a model computes."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from radzoo.zoo.operations import operations_of


def make_reference(model: nn.Module) -> dict[str, Any] | None:
    """The `reference` of a card: the inputs and their `outputs`. Some families have none."""
    inputs = operations_of(model).reference_inputs(np.random.default_rng(0))
    if inputs is None:
        return None
    outputs = reference_outputs(model, inputs)
    return inputs | {"outputs": outputs.double().round(decimals=5).tolist()}


@torch.no_grad()
def reference_outputs(model: nn.Module, reference: dict[str, Any]) -> Tensor:
    """What a model gives for a card's inputs. A text head is left holding made-up vectors."""
    return operations_of(model).reference_outputs(reference)
