"""Carries out a study's runs, side by side, and writes its report."""

import multiprocessing
import os
import signal
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path
from typing import Generic, TypeVar

import torch
from rich.console import Console
from rich.progress import track

from radzoo.study.report import Block, write_report
from radzoo.study.run import Run

StudyRun = TypeVar("StudyRun", bound=Run)


class Study(ABC, Generic[StudyRun]):
    """Declares runs, and the tables and plots to make of them. `run_study` does the rest.

    Attributes:
        out: The folder for the runs and the report.
    """

    out: Path

    @abstractmethod
    def stages(self) -> Iterator[tuple[str, list[StudyRun]]]:
        """Yields named groups of runs. Each group has finished before the next is asked for."""

    @abstractmethod
    def report(self, runs: list[StudyRun]) -> list[Block]:
        """Returns the report's paragraphs, tables and plots, once all the runs have finished."""


def run_study(study: Study[StudyRun], workers: int | None = None, report: bool = True) -> None:
    """Does the runs that are still to do, then writes report.md, results.csv and the plots.

    Args:
        study: The study.
        workers: How many runs go at a time; by default one for each core.
        report: Whether to write the report.
    """
    if workers is not None and workers < 1:
        raise ValueError("--workers must be at least 1")
    console = Console(stderr=True, markup=False, highlight=False)
    done: list[StudyRun] = []
    for stage, runs in study.stages():
        waiting = [run for run in runs if not run.finished]
        console.print(f"{stage}: {len(runs) - len(waiting)} of {len(runs)} runs are done already")
        finishing = carry_out(waiting, workers or _cores())
        for run in track(finishing, stage, len(waiting), console=console, transient=True):
            console.print(f"Finished {run.name}")
        done += runs
    if report:
        console.print(f"Wrote {write_report(study.out, done, study.report(done))}")


def carry_out(runs: Sequence[Run], workers: int) -> Iterator[Run]:
    """Yields runs as they finish. Each has one thread, so results do not depend on `workers`."""
    others = set(multiprocessing.active_children())
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(workers, context, initializer=_start_worker)
    try:
        futures = {pool.submit(run.carry_out): run for run in runs}
        for future in as_completed(futures):
            future.result()
            yield futures[future]
    except BaseException:
        for process in set(multiprocessing.active_children()) - others:
            process.kill()  # their checkpoints stay
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):  # a cluster's job may have only some of the machine's
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _start_worker() -> None:
    torch.set_num_threads(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_leave_with_parent, daemon=True).start()


def _leave_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
