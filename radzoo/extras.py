"""Imports of the packages that optional features need."""

from importlib import import_module, metadata
from importlib.util import find_spec
from typing import Any


class MissingExtraError(ImportError, ValueError):
    """A feature needs a package that is not installed."""


def require(module: str, extra: str) -> Any:
    """Imports `module`, or names the extra that installs it."""
    package = module.partition(".")[0]
    if find_spec(package) is None:
        raise MissingExtraError(
            f'this needs {package}: run pip install ".[{extra}]" in your clone of radzoo, '
            f"or anywhere pip install {_requirements(extra)}"
        )
    return import_module(module)


def _requirements(extra: str) -> str:
    """An extra's own packages, for a user with no clone: radzoo's name finds nothing on PyPI."""
    lines = [line.partition(";") for line in metadata.requires("radzoo") or []]
    return " ".join(f'"{name}"' for name, _, marker in lines if f"'{extra}'" in marker)
