"""Loads released and exported models."""

import hashlib
from typing import Any

import safetensors.torch
import torch
from torch import Tensor, nn

from radzoo.nn.task_encoder import TaskEncoder
from radzoo.storage import PathLike
from radzoo.zoo.architectures import Trusted, build
from radzoo.zoo.cards import WEIGHTS_FILE, Card, find_model


def load(name_or_folder: PathLike, device: Any = "cpu", trust: Trusted = ()) -> Any:
    """Loads a model, frozen and in eval mode. Call `requires_grad_()` on it to train it.

    Args:
        name_or_folder: A name from `list_models`; a folder written by `radzoo export`; or such a
            folder on the Hugging Face Hub, as `hf://owner/name` with an optional `@revision`.
        device: Where to put it.
        trust: Your own classes that the model may contain, or their dotted names. Without them,
            nothing but radzoo's own architectures is built.
    """
    folder = find_model(name_or_folder)
    return restore(Card.read(folder).model, read_weights(folder), name_or_folder, trust).to(device)


def encoder(
    name: str = "rad-encoder-v1", frozen: bool = True, pretrained: bool = True
) -> TaskEncoder:
    """A task encoder from the zoo, as a head for a config.

    Args:
        name: A released encoder, an exported folder, or its address on the Hub.
        frozen: Whether training leaves it as it is.
        pretrained: Whether to load its weights, or only its architecture.
    """
    folder = find_model(name)
    card = Card.read(folder)
    model = load(folder) if pretrained else build(card.model)
    if not isinstance(model, TaskEncoder):
        raise ValueError(f"{name} is not a task encoder: it is {type(model).__name__}")
    # `init_from` reads this, and refuses to put another encoder in its place.
    origin: Any = card.sha256 if pretrained else "untrained"
    model.origin = origin
    return model.requires_grad_(not frozen).train()


def read_weights(name_or_folder: PathLike) -> dict[str, Tensor]:
    """A model's weights, once their hash has matched its card."""
    folder = find_model(name_or_folder)
    path = folder / WEIGHTS_FILE
    if not path.is_file():
        raise ValueError(f"{path} is missing")
    data = path.read_bytes()
    if hashlib.sha256(data).hexdigest() != Card.read(folder).sha256:
        raise ValueError(f"{path} is corrupt: its SHA-256 hash is not the one on its card")
    try:
        return safetensors.torch.load(data)
    except safetensors.SafetensorError as error:
        raise ValueError(f"{path} is corrupt: {error}") from None


def restore(
    spec: Any, weights: dict[str, Tensor], source: PathLike, trust: Trusted = ()
) -> nn.Module:
    """Builds a model and fills in its weights."""
    try:
        with torch.random.fork_rng(devices=[]):  # loading must not disturb a seeded program
            model = build(spec, trust)
    except (RuntimeError, LookupError, AttributeError, ArithmeticError, MemoryError) as error:
        raise ValueError(f"cannot build the model that {source} describes: {error}") from error
    if not isinstance(model, nn.Module):
        raise ValueError(f"{source} is corrupt: it does not describe a model")
    fill(model, weights, source)
    return model.requires_grad_(False).eval()


def fill(model: nn.Module, weights: dict[str, Tensor], source: PathLike) -> None:
    """Loads weights into a model, or names the first that does not fit."""
    wanted = {name: list(tensor.shape) for name, tensor in model.state_dict().items()}
    given = {name: list(tensor.shape) for name, tensor in weights.items()}
    for name in wanted | given:
        if wanted.get(name) != given.get(name):
            raise ValueError(
                f"the weights of {source} do not fit this {type(model).__name__}: {name} is "
                f"{given.get(name, 'absent')} there, and {wanted.get(name, 'absent')} here"
            )
    model.load_state_dict(weights)
