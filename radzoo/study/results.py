"""The runs' results, gathered over seeds."""

import csv
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from scipy import stats

from radzoo.storage import atomically
from radzoo.study.data import HELD_OUT
from radzoo.study.plan import HEADS, Condition
from radzoo.study.runner import TRAINING_SET, Job

SETS = (TRAINING_SET, *HELD_OUT)


class Results:
    """Every finished run, by condition.

    Args:
        jobs: The runs.
        text_name: What to call the text embedder.
    """

    def __init__(self, jobs: list[Job], text_name: str) -> None:
        self.text_name = text_name
        self.runs: dict[Condition, dict[int, dict[str, Any]]] = defaultdict(dict)
        for job in jobs:
            self.runs[job.run.condition][job.run.seed] = job.result()

    def label(self, condition: Condition) -> str:
        """The name of a condition's head."""
        return HEADS[condition.head].label.format(text=self.text_name)

    def scores(self, condition: Condition, tasks: str, score: str = "success") -> np.ndarray:
        """One score on one set, for each seed."""
        return np.array([run["scores"][tasks][score] for run in self.runs[condition].values()])

    def held_out(self, condition: Condition) -> np.ndarray:
        """The mean success over the held-out sets, for each seed."""
        return np.mean([self.scores(condition, tasks) for tasks in HELD_OUT], axis=0)

    def curves(self, condition: Condition, window: int = 5) -> tuple[np.ndarray, np.ndarray]:
        """The steps, and each seed's training success there, as a mean over the last iterations."""
        points = np.array([run["curve"] for run in self.runs[condition].values()])
        success = points[..., 1]
        smooth = [
            success[:, max(0, end - window) : end].mean(1) for end in range(1, points.shape[1] + 1)
        ]
        return points[0, :, 0], np.transpose(smooth)

    def steps_to(self, condition: Condition, success: float) -> int | None:
        """When the mean training curve first reaches a level, if it does."""
        steps, curves = self.curves(condition)
        reached = steps[curves.mean(0) >= success]
        return int(reached[0]) if len(reached) else None

    def write_csv(self, path: Path) -> None:
        """Writes one line for each run and each set that it was scored on."""
        lines = [
            {
                **vars(condition),
                "seed": seed,
                "tasks": tasks,
                **scores,
                "cpu_seconds": run["seconds"],
            }
            for condition, seeds in self.runs.items()
            for seed, run in seeds.items()
            for tasks, scores in run["scores"].items()
        ]
        with atomically(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(lines[0]))
            writer.writeheader()
            writer.writerows(lines)


def half_width(values: np.ndarray) -> float | None:
    """Half of Student's 95% interval for the mean over seeds. One seed has none."""
    return (
        float(stats.t.ppf(0.975, len(values) - 1) * stats.sem(values)) if len(values) > 1 else None
    )
