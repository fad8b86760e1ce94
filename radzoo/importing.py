"""Imports heavy modules with less waiting."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any


@contextmanager
def collector_paused() -> Iterator[None]:
    """Torch and its kin make many lasting objects, and scanning them is a third of the wait."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if not gc.get_freeze_count():
            gc.freeze()  # and back: this ages the new objects, which saves scanning them twice
            gc.unfreeze()
        if collecting:
            gc.enable()


def on_first_use(package: dict[str, Any], homes: dict[str, str]) -> Callable[[str], Any]:
    """A `__getattr__` for the package with these globals, which imports names from their homes."""

    def find(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package['__name__']!r} has no attribute {name!r}")
        with collector_paused():
            package[name] = getattr(import_module(homes[name]), name)
        return package[name]

    return find
