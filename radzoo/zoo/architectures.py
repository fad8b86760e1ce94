"""Models as plain data, and back. Only classes in a fixed table, or named by the user, are built."""

import inspect
from collections.abc import Sequence
from pkgutil import resolve_name
from typing import Any

from torch import nn

ARCHITECTURES = {
    "Agent": "radzoo.nn.agent",
    "ConcatHead": "radzoo.nn.heads",
    "ConvPolicy": "radzoo.nn.policies",
    "Formalizer": "radzoo.nn.formalizer",
    "LetterWorld": "radzoo.envs.grid",
    "LookaheadHead": "radzoo.nn.heads",
    "RadEncoder": "radzoo.nn.rad_encoder",
    "SymbolGridPolicy": "radzoo.nn.policies",
    "TextHead": "radzoo.nn.text_head",
    "TokenWorld": "radzoo.envs.grid",
}
Trusted = Sequence[type | str]


def to_spec(part: Any) -> Any:
    """A model, or any argument of one, as JSON data.

    An object is its class and its constructor's arguments, which it must keep in attributes of the
    same names. It may list some in `unsaved` to leave them out.
    """
    if isinstance(part, str | int | float | None):
        return part
    if isinstance(part, list | tuple | nn.ModuleList):
        return [to_spec(item) for item in part]
    if isinstance(part, dict):
        return {key: to_spec(value) for key, value in part.items()}
    cls, arguments = type(part), {}
    for name, parameter in inspect.signature(cls).parameters.items():
        variadic = parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
        if variadic or name in getattr(part, "unsaved", ()):
            continue
        if not hasattr(part, name):
            raise ValueError(f"to be saved, {cls.__name__} must keep its argument as self.{name}")
        arguments[name] = to_spec(getattr(part, name))
    known = ARCHITECTURES.get(cls.__name__) == cls.__module__
    return {"architecture": cls.__name__ if known else _path(cls), "arguments": arguments}


def build(spec: Any, trust: Trusted = ()) -> Any:
    """The inverse of `to_spec`, without weights.

    Args:
        spec: Data from a card or a checkpoint.
        trust: The user's own classes that may be built, or their dotted names.
    """
    if isinstance(spec, list):
        return [build(item, trust) for item in spec]
    if not isinstance(spec, dict):
        return spec
    if spec.keys() != {"architecture", "arguments"}:
        return {key: build(value, trust) for key, value in spec.items()}
    cls = _find(str(spec["architecture"]), trust)
    try:
        return cls(**build(spec["arguments"], trust))
    except TypeError as error:
        raise ValueError(f"bad arguments for {spec['architecture']}: {error}") from None


def _find(name: str, trust: Trusted) -> type:
    if name in ARCHITECTURES:
        return resolve_name(f"{ARCHITECTURES[name]}:{name}")
    for trusted in [trust] if isinstance(trust, str | type) else trust:
        try:
            cls = resolve_name(trusted) if isinstance(trusted, str) else trusted
        except (ImportError, AttributeError) as error:
            raise ValueError(f"cannot import {trusted}: {error}") from None
        if _path(cls) == name:
            return cls
    raise ValueError(
        f"the architecture {name!r} is not part of radzoo, and loading runs no other code unless "
        f"you name it: --trust {name} on the command line, or trust=[{name!r}] in Python"
    )


def _path(cls: type) -> str:
    return f"{cls.__module__}.{cls.__qualname__}"
