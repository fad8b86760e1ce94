"""Runs the loop over many tasks, side by side, into a task set that is closed under progression."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from threading import Event

from radzoo.language.cache import digest
from radzoo.language.embedders import Embedder
from radzoo.language.synthesis.journal import Journal
from radzoo.language.synthesis.learners import Describer
from radzoo.language.synthesis.loop import Loop, Outcome
from radzoo.language.synthesis.oracles import Reader
from radzoo.storage import PathLike
from radzoo.tasks import Row, Task
from radzoo.tasks.alphabet import require_same
from radzoo.tasks.formats.json_rows import task_to_json


@dataclass
class Tally:
    """How far a run has come. Tasks that are achieved or failed from the start count only as rows.

    Attributes:
        total: The distinct tasks and progressions that need an instruction.
        verified: Those whose instruction passed the check.
        repaired: Those of the verified that needed more than one round.
        failed: Those that ran out of rounds.
        rows: The rows in the output.
    """

    total: int
    verified: int = 0
    repaired: int = 0
    failed: int = 0
    rows: int = 0

    def add(self, task: Task, outcome: Outcome) -> None:
        """Counts one outcome."""
        if not task.trivial:
            self.verified += outcome.row is not None
            self.repaired += outcome.row is not None and bool(outcome.failures)
            self.failed += outcome.row is None


def synthesize(
    tasks: Iterable[Task],
    output: PathLike,
    loop: Loop | None = None,
    *,
    embedder: Embedder | None = None,
    workers: int = 1,
    overwrite: bool = False,
    on_progress: Callable[[Tally], object] = lambda tally: None,
) -> Tally:
    """Writes each task and each of its progressions with a checked instruction, or resumes that.

    A task is written once it and all its progressions have one. The output is a whole task set
    at every moment, and its order does not depend on `workers` or on interruptions.

    Args:
        tasks: Tasks or reward machines over the same names. With a chat model, they must be finite
            tasks over an alphabet.
        output: A JSON Lines file. Its journal lies beside it.
        loop: The Learner and the Oracle; by default the exact describer and reader.
        embedder: Adds each instruction's vector to its row.
        workers: How many tasks are in the loop at once.
        overwrite: Whether to discard an existing output and journal, instead of resuming.
        on_progress: Called whenever the tally changes.
    """
    loop, tasks = loop or Loop(Describer(), Reader()), list(dict.fromkeys(tasks))
    if not tasks or workers < 1:
        raise ValueError("synthesis needs at least one task and one worker")
    for task in tasks:
        require_same(tasks[0].alphabet, task.alphabet)
        loop.require_able(task)
    fingerprint = digest([task_to_json(task.automaton) for task in tasks])[:12]
    settings = loop.settings | {
        "rounds": loop.rounds,
        "tasks": f"{len(tasks)} with hash {fingerprint}",
        "embedder": embedder and [embedder.model, embedder.dimensions],
    }
    if embedder:
        embedder.embed([tasks[0].remainders()[-1].describe()])  # fail before the work, not after
    with Journal.open(Path(output), settings, overwrite) as journal:
        run = _Run(tasks, journal, embedder, on_progress)
        try:
            run.work(loop, workers)
        finally:
            run.write_output()
    return run.tally


class _Run:
    """One call's progress through its tasks."""

    def __init__(
        self,
        tasks: Sequence[Task],
        journal: Journal,
        embedder: Embedder | None,
        on_progress: Callable[[Tally], object],
    ) -> None:
        self._journal, self._embedder, self._on_progress = journal, embedder, on_progress
        self._roots = set(tasks)
        # Progressions come before their task, so that rows are ready early.
        self._tasks = list(dict.fromkeys(t for task in tasks for t in task.remainders()[::-1]))
        self._ready: dict[Task, Row] = {}
        self._next_write = 0.0
        self.tally = Tally(total=sum(not task.trivial for task in self._tasks))
        for task, outcome in journal.outcomes.items():
            self.tally.add(task, outcome)
        on_progress(self.tally)

    def work(self, loop: Loop, workers: int) -> None:
        """Runs the loop on every task that has no outcome yet."""
        # A model gains nothing from rewording "done" and "failed", and every task needs them.
        exact, stop = Loop(Describer(), Reader()), Event()
        todo = iter([task for task in self._tasks if task not in self._journal.outcomes])
        running: dict[Future[Outcome], Task] = {}
        pool = ThreadPoolExecutor(workers)
        try:
            while True:
                for task in islice(todo, workers - len(running)):
                    running[pool.submit((exact if task.trivial else loop).run, task, stop)] = task
                if not running:
                    return
                for future in wait(running, 1, FIRST_COMPLETED).done:
                    self._record(running.pop(future), future.result())
                if time.monotonic() >= self._next_write:
                    self.write_output()
        except BaseException:
            # Replies on their way are paid for: wait for them, and keep the rows that they finish.
            stop.set()
            for future, task in running.items():
                if future.exception() is None:
                    self._record(task, future.result())
            raise
        finally:
            pool.shutdown(wait=False)

    def write_output(self) -> None:
        """Writes every row whose progressions all have one, if there are new ones."""
        started = time.monotonic()
        verified = {task: o.row for task, o in self._journal.outcomes.items() if o.row is not None}
        ready: dict[Task, Row] = {}
        for task in verified.keys() - self._ready.keys():
            if task in ready or (task.trivial and task not in self._roots):
                continue
            if verified.keys() >= set(progressions := task.remainders()):
                ready |= {t: verified[t] for t in progressions if t not in self._ready}
        if ready:
            rows = self._ready | dict(zip(ready, self._embedded([*ready.values()]), strict=True))
            self._journal.write_output([rows[task] for task in self._tasks if task in rows])
            self._ready, self.tally.rows = rows, len(rows)
            self._on_progress(self.tally)
        # Rewriting the output takes at most a tenth of the run.
        self._next_write = started + 10 * (time.monotonic() - started)

    def _record(self, task: Task, outcome: Outcome) -> None:
        self._journal.record(task, outcome)
        self.tally.add(task, outcome)
        self._on_progress(self.tally)

    def _embedded(self, rows: list[Row]) -> list[Row]:
        if self._embedder is None:
            return rows
        vectors = self._embedder.embed([str(row.instruction) for row in rows])
        name = {"embedder": self._embedder.model}
        return [
            replace(row, embedding=vector, extras=name | row.extras)
            for row, vector in zip(rows, vectors, strict=True)
        ]
