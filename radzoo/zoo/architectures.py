"""Models as plain data, and back. Only what a fixed table or the user names is built."""

import inspect
from collections.abc import Callable, Sequence
from pkgutil import resolve_name
from typing import Any

from torch import nn

from radzoo.importing import collector_paused

ARCHITECTURES = {
    "AdaptedBert": "radzoo.formalizer.adapters",
    "AdaptedT5": "radzoo.formalizer.adapters",
    "Agent": "radzoo.nn.agent",
    "BoundPolicy": "radzoo.nn.binding",
    "Cerlla": "radzoo.cerlla.agent",
    "ConcatHead": "radzoo.nn.heads",
    "ConvPolicy": "radzoo.nn.conv_policy",
    "FetchWorld": "radzoo.envs.babyai.world",
    "FlatWorld": "radzoo.envs.flatworld",
    "FlatWorldPolicy": "radzoo.nn.flatworld_policy",
    "Formalizer": "radzoo.formalizer.model",
    "GeneralPolicy": "radzoo.nn.general_policy",
    "GruDQN": "radzoo.cerlla.mission_dqn",
    "GuardEncoder": "radzoo.nn.guard_encoder",
    "GymWorld": "radzoo.envs.gym_world",
    "LetterWorld": "radzoo.envs.grid",
    "LookaheadHead": "radzoo.nn.heads",
    "OfficeWorld": "radzoo.envs.office",
    "OneHotHead": "radzoo.nn.baselines",
    "OneStepHead": "radzoo.nn.baselines",
    "PlanningPolicy": "radzoo.nn.planning_policy",
    "RadEncoder": "radzoo.nn.rad_encoder",
    "RoomWorld": "radzoo.envs.babyai.world",
    "SafetyGymWorld": "radzoo.envs.safety_gym",
    "SentenceDQN": "radzoo.cerlla.mission_dqn",
    "SketchFormalizer": "radzoo.formalizer.sketches.model",
    "SketchWriter": "radzoo.formalizer.sketches.writer",
    "SymbolEncoder": "radzoo.nn.symbol_encoder",
    "SymbolGridPolicy": "radzoo.nn.grid_policy",
    "TextHead": "radzoo.nn.text_head",
    "TokenWorld": "radzoo.envs.grid",
    "WalledGridWorld": "radzoo.envs.walled_grid",
    "WarehousePolicy": "radzoo.nn.warehouse_policy",
    "WarehouseWorld": "radzoo.envs.warehouse",
    "WorldValues": "radzoo.cerlla.world_values",
    "ZonesNMWorld": "radzoo.envs.zones",
    "ZonesPolicy": "radzoo.nn.zones_policy",
    "ZonesWorld": "radzoo.envs.zones",
}
Trusted = Sequence[Callable[..., Any] | str]


def to_spec(part: Any, own: list[Any] | None = None) -> Any:
    """A model, or any argument of one, as JSON data.

    An object is its class and its constructor's arguments, which it must keep in attributes of the
    same names. It may list some in `unsaved` to leave them out. Each class or function that is not
    radzoo's is added to `own`.
    """
    own = [] if own is None else own
    if isinstance(part, str | int | float | None):
        return part
    if isinstance(part, list | tuple | nn.ModuleList):
        return [to_spec(item, own) for item in part]
    if isinstance(part, set | frozenset):
        return sorted(part)
    if isinstance(part, dict):
        return {key: to_spec(value, own) for key, value in part.items()}
    if inspect.isfunction(part):
        own.append(part)
        return {"function": _path(part)}
    cls = type(part)
    known = ARCHITECTURES.get(cls.__name__) == cls.__module__
    if not known:
        own.append(cls)
    name = cls.__name__ if known else _path(cls)
    return {"architecture": name, "arguments": to_spec(_saved_arguments(part), own)}


def own_code(model: Any) -> dict[str, Any]:
    """The classes and functions in a model that loading it has to trust, by dotted name."""
    own: list[Any] = []
    to_spec(model, own)
    return {_path(each): each for each in own}


def with_arguments(part: Any, changes: dict[str, Any]) -> Any:
    """A new object like `part`, with some of its saved arguments changed."""
    name = type(part).__name__
    arguments = _saved_arguments(part)
    if unknown := changes.keys() - arguments.keys():
        raise ValueError(f"{name} has no setting {min(unknown)!r}: it has {', '.join(arguments)}")
    try:
        return type(part)(**arguments | changes)
    except TypeError as error:
        raise ValueError(f"bad arguments for {name}: {error}") from None


def build(spec: Any, trust: Trusted = ()) -> Any:
    """The inverse of `to_spec`, without weights.

    Args:
        spec: Data from a card or a checkpoint.
        trust: The user's own classes and functions that may be used, or their dotted names.
    """
    if isinstance(spec, list):
        return [build(item, trust) for item in spec]
    if not isinstance(spec, dict):
        return spec
    if spec.keys() == {"function"}:
        return _trusted(str(spec["function"]), trust)
    if spec.keys() != {"architecture", "arguments"}:
        return {key: build(value, trust) for key, value in spec.items()}
    name = str(spec["architecture"])
    known = name in ARCHITECTURES
    with collector_paused():
        cls = resolve_name(f"{ARCHITECTURES[name]}:{name}") if known else _trusted(name, trust)
    try:
        # Such as a server's address, to which a card could otherwise send the user's key.
        if private := set(getattr(cls, "unsaved", ())).intersection(spec["arguments"]):
            raise ValueError(f"a saved {name} may not set {min(private)!r}")
        return cls(**build(spec["arguments"], trust))
    except TypeError as error:
        raise ValueError(f"bad arguments for {name}: {error}") from None


def _saved_arguments(part: Any) -> dict[str, Any]:
    cls = type(part)
    arguments = {}
    for name, parameter in inspect.signature(cls).parameters.items():
        variadic = parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
        if variadic or name in getattr(part, "unsaved", ()):
            continue
        if not hasattr(part, name):
            raise ValueError(f"to be saved, {cls.__name__} must keep its argument as self.{name}")
        arguments[name] = getattr(part, name)
    return arguments


def _trusted(name: str, trust: Trusted) -> Any:
    for trusted in trust if isinstance(trust, list | tuple) else [trust]:
        try:
            cls = resolve_name(trusted) if isinstance(trusted, str) else trusted
        except (ImportError, AttributeError) as error:
            raise ValueError(f"cannot import {trusted}: {error}") from None
        if not callable(cls):
            raise ValueError(f"only a class or a function can be trusted, and {trusted} is neither")
        if _path(cls) == name:
            return cls
    raise ValueError(
        f"{name!r} is not part of radzoo, and loading runs no other code unless "
        f"you name it: --trust {name} on the command line, or trust=[{name!r}] in Python"
    )


def _path(cls: Any) -> str:
    return f"{cls.__module__}.{cls.__qualname__}"
