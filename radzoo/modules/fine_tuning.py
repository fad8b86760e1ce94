"""`init_from`: starts a model from another's weights, unless that would overrule its config."""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor, nn

from radzoo.nn.task_encoder import TaskEncoder
from radzoo.storage import PathLike
from radzoo.zoo.cards import Card, list_models
from radzoo.zoo.loading import fill, read_weights

Weights = dict[str, Tensor]

# Arguments that change no weight's shape, but what the weights mean.
_FITTED_UNDER = ("embedder", "quoted", "whiten", "scale", "gain")


def start_from(model: nn.Module, source: PathLike) -> None:
    """Gives a model the weights of a released model or an exported folder, to fine-tune."""
    card = Card.read(source)
    world = getattr(model, "world", None)
    if world is not None and card.alphabet not in (None, list(world.alphabet)):
        raise ValueError(
            f"{source} was trained in a world whose names are {card.alphabet}, in that order, "
            f"and this world's are {list(world.alphabet)}"
        )
    encoders = _encoders(model)
    asked_for = {place: _weights_of(encoder) for place, encoder in encoders.items()}
    fill(model, read_weights(source), source)
    adopt_settings(model, card.model, source)
    for place, encoder in encoders.items():
        if not _same_encoder(encoder, asked_for[place], card, place):
            raise ValueError(
                f"init_from would replace the {place or 'encoder'} that was asked for with that of "
                f"{source}, which is another. Give it the name and `pretrained` with which "
                f"{source} was trained, or drop init_from"
            )


def adopt_settings(part: Any, spec: Any, source: PathLike) -> None:
    """Gives `part` the settings that it leaves open, and refuses those that differ."""
    if isinstance(spec, list):
        for item, saved in zip(part or (), spec, strict=False):
            adopt_settings(item, saved, source)
    if not isinstance(spec, dict) or not isinstance(part, nn.Module):
        return
    for name, saved in spec.get("arguments", {}).items():
        given = getattr(part, name, saved)
        if name not in _FITTED_UNDER:
            adopt_settings(given, saved, source)
        elif given is None:
            setattr(part, name, saved)
        elif given != saved:
            raise ValueError(
                f"the {type(part).__name__} of {source} was trained with {name} = {saved!r}, "
                f"not {given!r}"
            )


def origins(model: nn.Module) -> dict[str, str]:
    """Returns the hash of the zoo encoder that each part began as, by its place in the model."""
    found = {place: getattr(part, "origin", None) for place, part in _encoders(model).items()}
    return {place: origin for place, origin in found.items() if origin is not None}


def _same_encoder(loaded: TaskEncoder, asked_for: Weights, card: Card, place: str) -> bool:
    """Whether a loaded encoder is the one that was asked for, or was trained from it."""
    weights = _weights_of(loaded)
    if _equal(weights, asked_for):
        return True
    origin = getattr(loaded, "origin", None)
    if origin is None:  # it was built from its class, so only freezing it asks for its weights
        return not loaded.frozen
    if "origins" in card.training:
        return card.training["origins"].get(place, "untrained") == origin
    # Up to 0.2.0 cards gave no origin. A released encoder, at least, was trained from no other.
    return not loaded.frozen and not any(_equal(weights, other) for other in _released(loaded))


def _encoders(model: nn.Module) -> dict[str, TaskEncoder]:
    """The innermost task encoders that have parameters, by their places."""
    parts = {place: part for place, part in model.named_modules() if isinstance(part, TaskEncoder)}
    return {
        place: part
        for place, part in parts.items()
        if list(part.parameters()) and sum(isinstance(m, TaskEncoder) for m in part.modules()) == 1
    }


def _released(encoder: TaskEncoder) -> Iterator[Weights]:
    for name in list_models():
        if Card.read(name).model["architecture"] == type(encoder).__name__:
            yield read_weights(name)


def _weights_of(part: nn.Module) -> Weights:
    return {name: tensor.cpu().clone() for name, tensor in part.state_dict().items()}


def _equal(first: Weights, second: Weights) -> bool:
    return first.keys() == second.keys() and all(torch.equal(first[k], second[k]) for k in first)
