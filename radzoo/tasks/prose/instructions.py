"""From an automaton to an instruction, and back."""

import random
import zlib
from contextlib import suppress

from radzoo.tasks.alphabet import Alphabet, is_integer
from radzoo.tasks.automata.dfa import Automaton, Dfa
from radzoo.tasks.formats.edge_lists import SuppliedRewards
from radzoo.tasks.formats.steps import within_limits
from radzoo.tasks.prose.guarded.guesses import describe_machine
from radzoo.tasks.prose.guarded.states import StateParser
from radzoo.tasks.prose.guarded.steps import steps_over
from radzoo.tasks.prose.lexicon import NotUnderstoodError, lexicon_of
from radzoo.tasks.prose.outline import outline
from radzoo.tasks.prose.parser import Parser
from radzoo.tasks.prose.plan import build
from radzoo.tasks.prose.wording import Writer


def describe_automaton(task: Automaton, seed: int | None = None) -> str:
    """See `describe`."""
    if seed is None:
        rng = None
    elif is_integer(seed):
        # Mixing the task in lets one seed give varied wordings across a data set.
        rng = random.Random(int(seed) << 32 | zlib.crc32(_shape(task)))
    else:
        raise ValueError(f"the seed of a wording is an integer or None, not {seed!r}")
    if isinstance(task, Dfa):
        return Writer(lexicon_of(task.alphabet), rng).instruction(outline(task))
    with within_limits():
        return describe_machine(task, rng)


def read_automaton(
    text: str, names: Alphabet, exclusive: bool, rewards: SuppliedRewards
) -> Automaton:
    """See `read`. Over an alphabet the smaller phrase book goes first, as it frees more names."""
    if exclusive:
        with suppress(NotUnderstoodError):
            return build(Parser(lexicon_of(names), text).instruction(), names)
    with within_limits():
        steps = steps_over(names, exclusive)
        return StateParser(lexicon_of(names, True), text, steps, rewards).automaton()


def _shape(task: Automaton) -> bytes:
    """Bytes that tell most tasks apart, alike in every process."""
    if isinstance(task, Dfa):
        return task.table.astype("<i4").tobytes()
    return repr((task.roots, task.nodes)).encode()
