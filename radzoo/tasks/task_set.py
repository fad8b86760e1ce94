"""Task sets: JSON Lines of tasks, each with an optional instruction and text vector."""

from __future__ import annotations

import json
import reprlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from radzoo.storage import PathLike, atomically, read_lines
from radzoo.tasks.alphabet import AlphabetLike, require_same
from radzoo.tasks.batch import TaskBatch
from radzoo.tasks.files import parse_json, task_from_json, task_to_json
from radzoo.tasks.task import Task

_KNOWN_KEYS = {"dfa", "formula", "alphabet", "instruction", "embedding"}


@dataclass(frozen=True, eq=False)
class Row:
    """One line of a task set.

    Attributes:
        task: The task.
        instruction: The task in English.
        embedding: A text embedder's vector of the instruction.
        extras: Any other keys of the line, such as how it was made.
    """

    task: Task
    instruction: str | None = None
    embedding: NDArray[np.float32] | None = None
    extras: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def from_line(cls, line: str, alphabet: AlphabetLike | None = None) -> Row:
        """Parses and checks one line. See `task_from_json` for `alphabet`."""
        row = parse_json(line)
        instruction, embedding = row.get("instruction"), row.get("embedding")
        if not isinstance(instruction, str | None):
            raise ValueError(f'"instruction" must be text, not {reprlib.repr(instruction)}')
        known = row.keys() if "transitions" in row else _KNOWN_KEYS  # a bare table has no extras
        extras = {key: value for key, value in row.items() if key not in known}
        vector = None if embedding is None else _checked_vector(embedding)
        return cls(Task(task_from_json(row, alphabet)), instruction, vector, extras)

    def to_line(self) -> str:
        """The row as JSON, without a line ending."""
        row = task_to_json(self.task)
        if self.instruction is not None:
            row["instruction"] = self.instruction
        if self.embedding is not None:
            # Through `str`, a float32 keeps its shortest exact digits.
            row["embedding"] = [float(str(number)) for number in self.embedding]
        return json.dumps(row | self.extras, ensure_ascii=False)


@dataclass(frozen=True, eq=False)
class TaskSet:
    """Rows over one alphabet.

    Attributes:
        rows: The rows, in order.
        name: Where they came from, for messages.
    """

    rows: list[Row]
    name: str = "the task set"

    @classmethod
    def of(cls, tasks: Iterable[Task], name: str = "the task set") -> TaskSet:
        """A set of tasks with no text."""
        return cls([Row(task) for task in tasks], name)

    @classmethod
    def read(cls, path: PathLike) -> TaskSet:
        """Reads a JSON Lines file. An error names the file, the line and the cause."""
        rows: list[Row] = []
        width = None
        for number, line in read_lines(path):
            try:
                rows.append(row := Row.from_line(line))
                require_same(rows[0].task.alphabet, row.task.alphabet)
                if row.embedding is not None and len(row.embedding) != (
                    width := width or len(row.embedding)
                ):
                    raise ValueError(
                        f'"embedding" has {len(row.embedding)} numbers; earlier ones have {width}'
                    )
            except ValueError as error:
                raise ValueError(f"{path}, line {number}: {error}") from None
        if not rows:
            raise ValueError(f"{path} holds no tasks")
        return cls(rows, str(path))

    def write(self, path: PathLike) -> None:
        """Writes a JSON Lines file."""
        with atomically(path) as scratch, scratch.open("w", encoding="utf-8") as file:
            file.writelines(row.to_line() + "\n" for row in self.rows)

    @property
    def tasks(self) -> list[Task]:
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


def _checked_vector(numbers: Any) -> NDArray[np.float32]:
    if not isinstance(numbers, list) or not numbers or not set(map(type, numbers)) <= {int, float}:
        raise ValueError('"embedding" must be a list of numbers')
    if not all(abs(number) < 1e38 for number in numbers):
        raise ValueError('"embedding" holds a number that is not finite')
    return np.array(numbers, np.float32)
