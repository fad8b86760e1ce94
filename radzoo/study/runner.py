"""Carries out runs. Each is a `radzoo fit` command, in a folder named after all that shapes it."""

import json
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path
from typing import Any, TypeVar

import torch
from filelock import FileLock
from lightning import Callback

from radzoo import __version__
from radzoo.bundled import CONFIGS
from radzoo.language.cache import digest
from radzoo.modules.launcher.resuming import fit_in_folder
from radzoo.rl.evaluation import run_episodes
from radzoo.storage import atomically
from radzoo.study.data import ENCODER, HELD_OUT, StudyData
from radzoo.study.plan import HEADS, Run
from radzoo.tasks import Row, TaskSet
from radzoo.zoo.cards import Card

TRAINING_SET = "Training set"
_RESULT = "result.json"


class TimedPoints(Callback):
    """A run's learning curve and its processor time, which outlast interruptions."""

    def __init__(self) -> None:
        self.points: list[Any] = []
        self.seconds = 0.0

    def on_train_batch_start(self, *_: Any) -> None:
        """Starts the clock."""
        self._began = time.process_time()

    def on_train_batch_end(self, *_: Any) -> None:
        """Stops it."""
        self.seconds += time.process_time() - self._began

    def state_dict(self) -> dict[str, Any]:
        """The curve so far."""
        return {"points": self.points, "seconds": self.seconds}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        """Goes on with a saved curve."""
        self.points, self.seconds = state_dict["points"], state_dict["seconds"]


class Curve(TimedPoints):
    """Records the success of the training episodes."""

    def on_train_batch_end(self, trainer: Any, module: Any, *_: Any) -> None:
        """Adds this iteration's point."""
        super().on_train_batch_end()
        steps = module.steps_done + module.steps_per_iteration
        self.points.append([steps, round(trainer.callback_metrics["train/success"].item(), 4)])


class StoredRun:
    """A run that leaves its result in its folder, and so is done only once."""

    folder: Path

    @property
    def finished(self) -> bool:
        """Whether the result is on disk."""
        return (self.folder / _RESULT).exists()

    def result(self) -> dict[str, Any]:
        """The training curve, the processor time, and the scores on each set."""
        return json.loads((self.folder / _RESULT).read_text("utf-8"))

    def carry_out(self) -> None:
        """Trains, from a checkpoint if there is one, and scores. Does nothing if that is done."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self.folder / ".lock"):
            if not self.finished:
                result = self._train_and_score()
                with atomically(self.folder / _RESULT) as scratch:
                    scratch.write_text(json.dumps(result), "utf-8")

    def _train_and_score(self) -> dict[str, Any]:
        raise NotImplementedError


Stored = TypeVar("Stored", bound=StoredRun)


class Job(StoredRun):
    """A run, with its files and its command.

    Args:
        run: The run.
        data: The study's task sets.
        out: The study's folder.
    """

    def __init__(self, run: Run, data: StudyData, out: Path) -> None:
        head = HEADS[run.condition.head]
        self.run, self.files = run, data.files(head.vectors)
        settings: dict[str, Any] = {
            "seed_everything": run.seed,
            "model.total_steps": run.total_steps,
        }
        if run.condition.new_maps:
            settings["model.world.map_seed"] = None
        if head.config == "ppo-qwen3":
            with self.files["all"].open(encoding="utf-8") as file:
                vector = Row.from_line(file.readline()).embedding
            assert vector is not None
            settings |= {"model.head.whiten": head.whiten, "model.head.dim": len(vector)}
        elif head.config == "ppo-concat":
            settings["model.head.parts.whiten"] = head.whiten
        self.arguments = ["--config", head.config]
        self.arguments += [f"--{name}={json.dumps(value)}" for name, value in settings.items()]
        identity = digest(
            __version__,
            self.arguments,
            (CONFIGS / f"{head.config}.yaml").read_text("utf-8"),
            self.files["all"].parent.name,
            Card.read(ENCODER).sha256 if head.config != "ppo-qwen3" else None,
            run.episodes,
        )
        self.folder = out / "runs" / f"{run.name}_{identity[:12]}"

    def _train_and_score(self) -> dict[str, Any]:
        train, curve = self.files[self.run.condition.train], Curve()
        paths = {"data.train": train, "data.vectors": self.files["all"]}
        quiet = ["--trainer.enable_progress_bar=false", "--trainer.limit_val_batches=0"]
        located = [word for name, path in paths.items() for word in (f"--{name}", str(path))]
        module = fit_in_folder([*self.arguments, *quiet, *located], self.folder, [curve])
        scores = {}
        for name, path in {TRAINING_SET: train, **{n: self.files[n] for n in HELD_OUT}}.items():
            tasks = TaskSet.read(path)
            module.model.head.study(tasks)
            episodes = run_episodes(
                module.model, tasks.playable(), self.run.episodes, self.run.seed
            )
            scores[name] = episodes.scores()
        return {"scores": scores, "seconds": curve.seconds, "curve": curve.points}


def carry_out(jobs: list[Stored], workers: int) -> Iterator[Stored]:
    """Yields jobs as they finish. Each has one thread, so results do not depend on `workers`."""
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(workers, context, initializer=_start_worker)
    try:
        futures = {pool.submit(job.carry_out): job for job in jobs}
        for future in as_completed(futures):
            future.result()
            yield futures[future]
    except BaseException:
        for process in multiprocessing.active_children():
            process.kill()  # their checkpoints stay
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    torch.set_num_threads(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_leave_with_parent, daemon=True).start()


def _leave_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
