"""An automaton as an instruction."""

import random
import zlib

from radzoo.tasks.alphabet import is_integer
from radzoo.tasks.dfa import Dfa
from radzoo.tasks.english.lexicon import lexicon_of
from radzoo.tasks.english.outline import outline
from radzoo.tasks.english.wording import Writer


def describe_automaton(task: Dfa, seed: int | None = None) -> str:
    """See `describe`."""
    if seed is None:
        rng = None
    elif is_integer(seed):
        # Mixing the task in lets one seed give varied wordings across a data set.
        rng = random.Random(int(seed) << 32 | zlib.crc32(task.table.astype("<i4").tobytes()))
    else:
        raise ValueError(f"the seed of a wording is an integer or None, not {seed!r}")
    return Writer(lexicon_of(task.alphabet), rng).instruction(outline(task))
