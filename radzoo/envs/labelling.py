"""A user's labeller, which says what each step of an environment carries."""

import inspect
from collections.abc import Callable
from copy import deepcopy
from typing import Any

from radzoo.tasks.alphabet import Alphabet, AlphabetLike, Label, holding, make_alphabet

Labeller = Callable[..., Any]
"""`labeller(observation, info)` or `labeller(observation, info, env)`: a name, None or a set."""


class Labelling:
    """Calls a labeller for one environment.

    Args:
        labeller: The labeller. If it has a `reset` method, that is called as each episode starts,
            with no arguments or with the labeller's own.
        env: The environment, for a labeller that takes it.
    """

    def __init__(self, labeller: Labeller, env: Any = None) -> None:
        self._labeller = labeller
        self._env = env
        self._extra = (env,) if takes_env(labeller) else ()
        self._reset = getattr(labeller, "reset", None)
        self._reset_takes = _arguments_taken(self._reset) if self._reset else 0

    def label(self, observation: Any, info: Any) -> Label:
        """What one step carries."""
        label = self._labeller(observation, info, *self._extra)
        if getattr(label, "shape", None) == ():  # a NumPy or torch scalar
            return label.item()
        return label

    def reset(self, observation: Any, info: Any) -> None:
        """Tells a labeller with a memory that an episode starts."""
        if self._reset is not None:
            self._reset(*(observation, info, self._env)[: self._reset_takes])


def own_copy(labeller: Labeller) -> Labeller:
    """The labeller for one environment of several, which must not share a memory."""
    return deepcopy(labeller) if hasattr(labeller, "reset") else labeller


def takes_env(labeller: Labeller) -> bool:
    """Whether a labeller takes the environment as its third argument."""
    if inspect.isclass(labeller) or not callable(labeller):
        raise ValueError(f"the labeller must be a function or a callable object, not {labeller!r}")
    return _arguments_taken(labeller) > 2


def places_of(label: Label, names: Alphabet, exclusive: bool) -> frozenset[int]:
    """The places of the names that a labeller gave, or an error that says who is at fault."""
    try:
        places = holding(names, label)
    except ValueError as error:
        raise ValueError(
            f"the labeller returned an {error}. Declare all its names with alphabet= or "
            "propositions=, and those that no task uses are ignored"
        ) from None
    return holding(names, label, exclusive) if len(places) > 1 else places


def declared_names(
    alphabet: AlphabetLike | None, propositions: AlphabetLike | None
) -> Alphabet | None:
    """The names that a labeller can give, from whichever argument holds them."""
    if alphabet is not None and propositions is not None:
        raise ValueError("give alphabet= (one name a step) or propositions= (any set), not both")
    names = propositions if alphabet is None else alphabet
    return None if names is None else make_alphabet(names)


def _arguments_taken(function: Callable[..., Any]) -> int:
    """How many positional arguments a function needs, counting an optional `env=None`."""
    return sum(
        parameter.default is parameter.empty or (name == "env" and parameter.default is None)
        for name, parameter in inspect.signature(function).parameters.items()
        if parameter.kind in (parameter.POSITIONAL_ONLY, parameter.POSITIONAL_OR_KEYWORD)
    )
