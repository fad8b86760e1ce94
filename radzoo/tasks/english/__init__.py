"""Exact English for tasks, in both directions, with no model.

Both directions pass through a `Plan`, which is a task in the shape that a person would tell it:

    describe:  Task -> outline -> Plan -> wording -> text
    read:      text -> parser -> Plan -> build -> Task
"""

from radzoo.tasks.alphabet import AlphabetLike, make_alphabet
from radzoo.tasks.english.lexicon import MAX_CHARACTERS, NotUnderstoodError, lexicon_of
from radzoo.tasks.english.parser import Parser
from radzoo.tasks.english.plan import build
from radzoo.tasks.task import Task

__all__ = ["MAX_CHARACTERS", "NotUnderstoodError", "describe", "read"]

_DIGITS = make_alphabet(10)


def describe(task: Task, seed: int | None = None) -> str:
    """An instruction that says exactly what the task is, and that `read` turns back into it.

    Args:
        task: Any task.
        seed: Picks one of many wordings. Without it, the wording is the plainest.

    Example:
        >>> describe(Task.from_table([[1, 2, 0], [1, 1, 1], [2, 2, 2]], accepting=[1]))
        'Go to token 0 while avoiding token 1.'
    """
    return task.describe(seed)


def read(text: str, alphabet: AlphabetLike | None = None) -> Task:
    """The task that an instruction states beyond doubt.

    Args:
        text: Anything that `describe` writes, or a plain sentence such as "go to 1 then 2".
        alphabet: The symbols' names; by default "0" to "9".

    Raises:
        NotUnderstoodError: The wording is unknown, or could be taken in two ways.
        ValueError: The instruction names an unknown symbol, contradicts itself, or is longer
            than `MAX_CHARACTERS`.

    Example:
        >>> read("Reach token 3 without touching 5").accepts(["5", "3"])
        False
    """
    if not isinstance(text, str):
        raise ValueError(f"an instruction is text, not {type(text).__name__}")
    names = _DIGITS if alphabet is None else make_alphabet(alphabet)
    return Task(build(Parser(lexicon_of(names), text).instruction(), names))
