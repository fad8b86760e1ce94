"""Exact English for tasks, in both directions, with no model.

Both directions pass through a `Plan`, which is a task in the shape that a person would tell it:

    describe:  Task -> outline -> Plan -> wording -> text
    read:      text -> parser -> Plan -> build -> Task

That serves finite tasks over an alphabet. The folder `guarded` extends it to every other kind.
"""

from typing import Any

from radzoo.tasks.alphabet import AlphabetLike, make_alphabet
from radzoo.tasks.automata.machine import Kind
from radzoo.tasks.formats.edge_lists import SuppliedRewards
from radzoo.tasks.formats.steps import given_names
from radzoo.tasks.prose.instructions import read_automaton
from radzoo.tasks.prose.lexicon import MAX_CHARACTERS, NotUnderstoodError
from radzoo.tasks.reward_machine import RewardMachine
from radzoo.tasks.specification import Specification
from radzoo.tasks.task import Task

__all__ = ["MAX_CHARACTERS", "NotUnderstoodError", "describe", "read"]

_DIGITS = make_alphabet(10)


def describe(task: Specification, seed: int | None = None) -> str:
    """An instruction that says exactly what the task is, and that `read` turns back into it.

    Args:
        task: Any task or reward machine. An endless task comes back with the same language.
        seed: Picks one of many wordings. Without it, the wording is the plainest.

    Example:
        >>> describe(Task.from_table([[1, 2, 0], [1, 1, 1], [2, 2, 2]], accepting=[1]))
        'Go to token 0 while avoiding token 1.'
    """
    return task.describe(seed)


def read(
    text: str,
    alphabet: AlphabetLike | None = None,
    *,
    propositions: AlphabetLike | None = None,
    rewards: SuppliedRewards | None = None,
) -> Any:
    """The `Task` that an instruction states beyond doubt; or the `RewardMachine`, if it pays.

    Args:
        text: Anything that `describe` writes, or a plain sentence such as "go to 1 then 2".
        alphabet: The names, if at most one holds on a step; by default "0" to "9".
        propositions: The names, if any set of them may hold.
        rewards: For each reward that the text only names, a number or a
            `function(observation, info)`.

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
    names, exclusive = given_names(alphabet, propositions)
    automaton = read_automaton(text, names or _DIGITS, exclusive is not False, rewards or {})
    return RewardMachine(automaton) if automaton.kind == Kind.REWARDS else Task(automaton)
