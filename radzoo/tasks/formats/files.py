"""Files that hold one task or one reward machine."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from radzoo.storage import PathLike, atomically, read_lines, read_text
from radzoo.tasks.alphabet import AlphabetLike
from radzoo.tasks.automata.dfa import Automaton, Dfa
from radzoo.tasks.automata.machine import Kind
from radzoo.tasks.automata.products import as_endless
from radzoo.tasks.formats.edge_lists import EdgeList, SuppliedRewards
from radzoo.tasks.formats.hoa import parse_hoa, to_hoa
from radzoo.tasks.formats.json_rows import parse_json, task_from_json, task_to_json
from radzoo.tasks.formats.reward_machine_text import is_machine, machine_to_text, parse_machine
from radzoo.tasks.formats.steps import given_names

TEXT_SUFFIXES = (".txt", ".ltl")
MAX_MACHINE_LINES = 100_000

# A `#` within quotation marks begins no comment.
_COMMENT = re.compile(r"""((?:[^#"'“]++|"(?:[^"\\]++|\\.?)*+"?|'[^']*+'?|“[^”]*+”?)*+).*""")


def read_automaton(
    path: PathLike,
    alphabet: AlphabetLike | None = None,
    propositions: AlphabetLike | None = None,
    endless: bool | None = None,
) -> Automaton:
    """See `Task.read`."""
    suffix = Path(path).suffix.lower()
    if suffix not in (".json", ".hoa"):
        raise ValueError(
            f"{path}: a task file ends in .json or .hoa. TaskSet.read takes formulas and task "
            "sets, and RewardMachine.read a reward machine"
        )
    text = read_text(path)
    with reported_at(path):
        if suffix == ".hoa":
            return parse_hoa(text, alphabet, propositions, endless)
        task = task_from_json(parse_json(text), alphabet, propositions, endless)
        if task.kind == Kind.REWARDS:
            raise ValueError("it holds a reward machine, which RewardMachine.read takes")
        if endless is False and task.kind == Kind.ENDLESS:
            raise ValueError("it holds an endless automaton, which has no finite reading")
        return as_endless(task) if endless else task


def read_reward_machine(
    path: PathLike,
    alphabet: AlphabetLike | None = None,
    propositions: AlphabetLike | None = None,
    rewards: SuppliedRewards | None = None,
) -> Automaton:
    """See `RewardMachine.read`."""
    if Path(path).suffix.lower() == ".json":
        text = read_text(path)
        with reported_at(path):
            machine = task_from_json(parse_json(text), alphabet, propositions, rewards=rewards)
            if machine.kind != Kind.REWARDS:
                raise ValueError('it holds a task, not a "reward_machine": use Task.read')
            return machine
    lines = list(islice(content_lines(path), MAX_MACHINE_LINES + 1))
    with reported_at(path):
        if len(lines) > MAX_MACHINE_LINES:
            raise ValueError(f"the machine is too large: the limit is {MAX_MACHINE_LINES:,} lines")
        names, exclusive = given_names(alphabet, propositions)
        return parse_machine(lines).build(names, bool(exclusive), rewards)


def write_automaton(automaton: Automaton, path: PathLike) -> None:
    """See `Specification.write`."""
    suffix = Path(path).suffix.lower()
    other_suffix = ".txt" if automaton.kind == Kind.REWARDS else ".hoa"
    with reported_at(path):
        if suffix == ".json":
            text = _json_text(automaton)
        elif suffix != other_suffix:
            raise ValueError(f"this is written to a file that ends in .json or {other_suffix}")
        elif suffix == ".hoa":
            text = to_hoa(automaton.machine)
        else:
            text = machine_to_text(EdgeList.of(automaton.machine, spaced=False))
    with atomically(path) as scratch:
        scratch.write_text(text, "utf-8")


def content_lines(path: PathLike) -> Iterator[tuple[int, str]]:
    """Each line's number and its text before any `#` comment, if that is not blank."""
    for number, line in read_lines(path):
        if text := _COMMENT.sub(r"\1", line, count=1).strip():
            yield number, text


def holds_a_machine(path: PathLike) -> bool:
    """Whether a text file is a reward machine, whose first edge is on its second or third line."""
    return is_machine(islice(content_lines(path), 3))


@contextmanager
def reported_at(place: PathLike) -> Iterator[None]:
    """Puts a file's name, and perhaps a line, before the message of a `ValueError`."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{place}: {error}") from None


def _json_text(automaton: Automaton) -> str:
    """One line for a table, and otherwise one line for each edge."""
    text = json.dumps(task_to_json(automaton), ensure_ascii=False)
    if not isinstance(automaton, Dfa):
        # Within a string, the quotation mark after the brace would have a backslash.
        text = re.sub(r' ?(\{"from": )', r"\n  \1", text)
    return text + "\n"
