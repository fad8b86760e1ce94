"""The formula that a translator has named an automaton after, which can say how to read it."""

import re
from contextlib import suppress
from functools import cached_property

from radzoo.tasks.alphabet import Alphabet
from radzoo.tasks.automata.dfa import Automaton
from radzoo.tasks.automata.restriction import one_at_a_time
from radzoo.tasks.formats.guards import quoted, unquoted
from radzoo.tasks.formats.hoa.syntax import HoaFile
from radzoo.tasks.ltl import compile_formula

_OWLS_PREFIX = "Automaton for "
_SPOTS_CONSTANTS = {"0": "false", "1": "true"}
_WORD = re.compile(r'"(?:[^"\\]++|\\.)*+"?|\w+(?:\[!\])?')
_GLUED = re.compile(r"((?:X\[!\]|[FGX])*+)(.*)", re.DOTALL)


class Title:
    """The meanings of a file's `name:` as a formula. Each is None where it has no such meaning.

    Args:
        file: The file.
        names: The names that tasks are over.
        exclusive: Whether at most one holds on a step. None leaves that to the formula.
    """

    def __init__(self, file: HoaFile, names: Alphabet, exclusive: bool | None) -> None:
        self._text = file.title.removeprefix(_OWLS_PREFIX)
        self._own_names = set(file.names)
        self._names = names
        self._exclusive = exclusive

    @cached_property
    def default(self) -> Automaton | None:
        """What `Task.from_formula` makes of it."""
        return self._compiled("X", None)

    @cached_property
    def endless(self) -> Automaton | None:
        """Its meaning on infinite traces."""
        return self._compiled("X", True)

    @cached_property
    def finite(self) -> Automaton | None:
        """Its meaning on finite traces, where `X` needs a next step."""
        return self._compiled("X", False)

    @cached_property
    def spots_finite(self) -> Automaton | None:
        """Its meaning on finite traces to Spot, whose plain `X` holds on the last step."""
        return self._compiled("WX", False) if "X" in self._text else self.finite

    def _compiled(self, plain_next: str, endless: bool | None) -> Automaton | None:
        formula = _WORD.sub(lambda word: self._spelled_out(word[0], plain_next), self._text)
        # A name is free text, so it need not be a formula.
        with suppress(ValueError):
            if self._exclusive is None:
                return compile_formula(formula, endless=endless)
            if self._exclusive:
                return compile_formula(formula, self._names, endless=endless)
        if self._exclusive is not None:
            # Over an alphabet, a formula that speaks of two names on a step gets here too.
            with suppress(ValueError):
                over_sets = compile_formula(formula, propositions=self._names, endless=endless)
                return one_at_a_time(over_sets) if self._exclusive else over_sets
        return None

    def _spelled_out(self, word: str, plain_next: str) -> str:
        """One word of Spot's, such as `GFa`, with its operators apart and its name quoted."""
        if unquoted(word) in self._own_names and word not in ("F", "G", "X", "U", "W", "R", "M"):
            return quoted(unquoted(word))
        operators, rest = _GLUED.findall(word)[0]
        spelled = [plain_next if o == "X" else o for o in re.findall(r"X\[!\]|.", operators)]
        spelled.append(
            quoted(rest) if rest in self._own_names else _SPOTS_CONSTANTS.get(rest, rest)
        )
        return f" {' '.join(spelled)} "
