"""Task sets: tasks and reward machines, each with an optional instruction and text vector."""

from __future__ import annotations

import json
import reprlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from radzoo.storage import PathLike, atomically, read_lines
from radzoo.tasks.alphabet import AlphabetLike, numbers_then_words, require_same
from radzoo.tasks.automata.machine import Kind
from radzoo.tasks.batch import TaskBatch
from radzoo.tasks.formats.edge_lists import SuppliedRewards
from radzoo.tasks.formats.files import TEXT_SUFFIXES, content_lines, holds_a_machine, reported_at
from radzoo.tasks.formats.json_rows import (
    COMMENT_LINE,
    has_own_alphabet,
    parse_json,
    task_from_json,
    task_keys,
    task_to_json,
)
from radzoo.tasks.reward_machine import RewardMachine
from radzoo.tasks.task import Task

_ORIGIN_KEY = "compiled_from"
_TEXT_KEYS = ("instruction", _ORIGIN_KEY)


@dataclass(frozen=True, eq=False)
class Row:
    """One line of a task set.

    Attributes:
        task: The task, or a reward machine.
        instruction: The task in English.
        embedding: A text embedder's vector of the instruction.
        extras: Any other keys of the line, such as how it was made.
        formula: The formula that the task was compiled from.
    """

    task: Task | RewardMachine
    instruction: str | None = None
    embedding: NDArray[np.float32] | None = None
    extras: dict[str, Any] = field(default_factory=dict)
    formula: str | None = None

    @classmethod
    def from_line(cls, line: str, alphabet: AlphabetLike | None = None) -> Row:
        """Parses and checks one line. See `task_from_json` for `alphabet`."""
        return cls.from_json(parse_json(line), alphabet)

    @classmethod
    def from_json(
        cls,
        row: dict[str, Any],
        alphabet: AlphabetLike | None = None,
        propositions: AlphabetLike | None = None,
        rewards: SuppliedRewards | None = None,
    ) -> Row:
        """Checks one parsed line. See `task_from_json` for the options."""
        for key in _TEXT_KEYS:
            if not isinstance(row.get(key), str | None):
                raise ValueError(f'"{key}" must be text, not {reprlib.repr(row[key])}')
        known = {*task_keys(row), *_TEXT_KEYS, "embedding"}
        embedding = row.get("embedding")
        vector = None if embedding is None else _checked_vector(embedding)
        automaton = task_from_json(row, alphabet, propositions, rewards=rewards)
        return cls(
            task=RewardMachine(automaton) if automaton.kind == Kind.REWARDS else Task(automaton),
            instruction=row.get("instruction"),
            embedding=vector,
            extras={key: value for key, value in row.items() if key not in known},
            formula=row.get("formula", row.get(_ORIGIN_KEY)),
        )

    @property
    def title(self) -> str | None:
        """What a report calls the row: its `"title"`, or else its formula."""
        return str(self.extras["title"]) if "title" in self.extras else self.formula

    def to_line(self) -> str:
        """The row as JSON, without a line ending."""
        row = task_to_json(self.task.automaton)
        if self.formula is not None:
            row[_ORIGIN_KEY] = self.formula
        if self.instruction is not None:
            row["instruction"] = self.instruction
        if self.embedding is not None:
            # Through `str`, a float32 keeps its shortest exact digits.
            row["embedding"] = [float(str(number)) for number in self.embedding]
        return json.dumps(row | self.extras, ensure_ascii=False)


@dataclass(frozen=True, eq=False)
class TaskSet:
    """Rows over one list of names.

    Attributes:
        rows: The rows, in order.
        name: Where they came from, for messages.
    """

    rows: list[Row]
    name: str = "the task set"

    @classmethod
    def of(cls, tasks: Iterable[Task | RewardMachine], name: str = "the task set") -> TaskSet:
        """A set of tasks with no text."""
        return cls([Row(task) for task in tasks], name)

    @classmethod
    def read(
        cls,
        path: PathLike,
        alphabet: AlphabetLike | None = None,
        *,
        propositions: AlphabetLike | None = None,
        rewards: SuppliedRewards | None = None,
    ) -> TaskSet:
        """Reads JSON Lines, or a `.txt` or `.ltl` file with one formula a line or a reward machine.

        An error names the file, the line and the cause.

        Args:
            path: The file.
            alphabet: The reader's names, if at most one holds on a step. Tasks are matched to them
                by name, but a table, or a formula that states its alphabet, keeps its own.
            propositions: The reader's names, if any set of them may hold.
            rewards: The rewards that machines only name. See `RewardMachine.read`.
        """
        if Path(path).suffix.lower() not in TEXT_SUFFIXES or _begins_as_json(path):
            rows = _json_rows(path, alphabet, propositions, rewards)
        elif holds_a_machine(path):
            machine = RewardMachine.read(path, alphabet, propositions=propositions, rewards=rewards)
            rows = [Row(machine)]
        else:
            rows = over_shared_names(partial(_formula_rows, path), alphabet, propositions)
        if not rows:
            raise ValueError(f"{path} holds no tasks")
        return cls(rows, str(path))

    def write(self, path: PathLike) -> None:
        """Writes a JSON Lines file."""
        with atomically(path) as scratch, scratch.open("w", encoding="utf-8") as file:
            file.writelines(row.to_line() + "\n" for row in self.rows)

    @property
    def tasks(self) -> list[Task | RewardMachine]:
        """Every row's task."""
        return [row.task for row in self.rows]

    def playable(self) -> TaskBatch:
        """The tasks that can start an episode: all but the trivial ones."""
        tasks = [task for task in self.tasks if not task.trivial]
        if not tasks:
            raise ValueError(f"every task in {self.name} is achieved or failed from the start")
        return TaskBatch.of(tasks)

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)


def over_shared_names(
    read: Callable[[AlphabetLike | None, AlphabetLike | None], list[Row]],
    alphabet: AlphabetLike | None,
    propositions: AlphabetLike | None,
) -> list[Row]:
    """The rows of `read(alphabet, propositions)`; with neither, over all the names of them all."""
    rows = read(alphabet, propositions)
    kinds = {(row.task.alphabet, row.task.exclusive) for row in rows}
    if len(kinds) > 1 and alphabet is None and propositions is None:
        names = sorted({name for own, _ in kinds for name in own}, key=numbers_then_words)
        return read(names, None) if all(exclusive for _, exclusive in kinds) else read(None, names)
    return rows


def _begins_as_json(path: PathLike) -> bool:
    _, first = next(content_lines(path), (0, ""))
    return first.startswith("{")


def _formula_rows(
    path: PathLike, alphabet: AlphabetLike | None, propositions: AlphabetLike | None
) -> list[Row]:
    rows = []
    for number, formula in content_lines(path):
        with reported_at(f"{path}, line {number}"):
            rows.append(Row.from_json({"formula": formula}, alphabet, propositions))
    return rows


def _json_rows(
    path: PathLike,
    alphabet: AlphabetLike | None,
    propositions: AlphabetLike | None,
    rewards: SuppliedRewards | None,
) -> list[Row]:
    rows: list[Row] = []
    width = None
    for number, line in read_lines(path):
        if COMMENT_LINE.match(line):
            continue
        with reported_at(f"{path}, line {number}"):
            parsed = parse_json(line)
            if has_own_alphabet(parsed):
                row = Row.from_json(parsed)
            else:
                row = Row.from_json(parsed, alphabet, propositions, rewards)
            rows.append(row)
            require_same(rows[0].task.alphabet, row.task.alphabet)
            if row.embedding is not None:
                width = width or len(row.embedding)
                if len(row.embedding) != width:
                    raise ValueError(
                        f'"embedding" has {len(row.embedding)} numbers; earlier ones have {width}'
                    )
    return rows


def _checked_vector(numbers: Any) -> NDArray[np.float32]:
    if not isinstance(numbers, list) or not numbers or not set(map(type, numbers)) <= {int, float}:
        raise ValueError('"embedding" must be a list of numbers')
    if not all(abs(number) < 1e38 for number in numbers):
        raise ValueError('"embedding" holds a number that is not finite')
    return np.array(numbers, np.float32)


def is_single(tasks: Any) -> bool:
    """Whether an argument is one task or one sentence, rather than several."""
    return isinstance(tasks, str) or not isinstance(tasks, Iterable)


def listed(tasks: Any) -> list[Any]:
    """One task, several, or those of a task set, as a list."""
    if is_single(tasks):
        return [tasks]
    return list(tasks.tasks if isinstance(tasks, TaskSet) else tasks)
