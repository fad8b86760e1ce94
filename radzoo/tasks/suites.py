"""The formulas of published benchmarks, as names for tasks. `suites.toml` credits each suite."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from radzoo.tasks.alphabet import Alphabet


class Suite(NamedTuple):
    """A benchmark's formulas.

    Attributes:
        source: The work that published them.
        names: The names of the benchmark's own world.
        exclusive: Whether at most one of them holds on a step there.
        endless: Whether the formulas are scored as endless tasks, or else as finite ones.
        formulas: The formulas, in their authors' order.
    """

    source: str
    names: Alphabet
    exclusive: bool
    endless: bool
    formulas: tuple[str, ...]


def suite_names() -> tuple[str, ...]:
    """The name of each suite, such as `zones-finite`."""
    return tuple(_suites())


def suite(name: str) -> Suite:
    """The suite with this name."""
    if name not in _suites():
        raise ValueError(f"unknown suite {name!r}: the suites are {', '.join(_suites())}")
    return _suites()[name]


@cache
def _suites() -> dict[str, Suite]:
    tables = tomllib.loads(files("radzoo.tasks").joinpath("suites.toml").read_text("utf-8"))
    return {
        name: Suite(
            **table | {"names": tuple(table["names"]), "formulas": tuple(table["formulas"])}
        )
        for name, table in tables.items()
    }
