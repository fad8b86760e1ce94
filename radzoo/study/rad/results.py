"""The runs' results, gathered over seeds."""

from collections import defaultdict

import numpy as np

from radzoo.study.rad.data import HELD_OUT
from radzoo.study.rad.plan import HEADS, Condition
from radzoo.study.rad.runs import HeadRun
from radzoo.study.run import Result


class Results:
    """Every finished run, by condition and in the order of the seeds.

    Args:
        runs: The runs.
        text_name: What to call the text embedder.
    """

    def __init__(self, runs: list[HeadRun], text_name: str) -> None:
        self.text_name = text_name
        self.runs: dict[Condition, list[Result]] = defaultdict(list)
        for run in runs:
            self.runs[run.condition].append(run.result)

    def label(self, condition: Condition) -> str:
        """The name of a condition's head."""
        return HEADS[condition.head].label.format(text=self.text_name)

    def metric(self, condition: Condition, tasks: str, name: str = "success") -> np.ndarray:
        """One metric on one set, for each seed."""
        return np.array([run["metrics"][tasks][name] for run in self.runs[condition]])

    def held_out(self, condition: Condition) -> np.ndarray:
        """The mean success over the held-out sets, for each seed."""
        return np.mean([self.metric(condition, tasks) for tasks in HELD_OUT], axis=0)

    def curves(self, condition: Condition, window: int = 5) -> tuple[np.ndarray, np.ndarray]:
        """The steps, and each seed's training success there, as a mean over the last iterations."""
        curves = [run["curve"] for run in self.runs[condition]]
        steps = np.array([point["steps"] for point in curves[0]])
        success = np.array([[point["success"] for point in curve] for curve in curves])
        ends = range(1, len(steps) + 1)
        return steps, np.transpose([success[:, max(0, end - window) : end].mean(1) for end in ends])

    def steps_to(self, condition: Condition, success: float) -> int | None:
        """When the mean training curve first reaches a level, if it does."""
        steps, curves = self.curves(condition)
        reached = steps[curves.mean(0) >= success]
        return int(reached[0]) if len(reached) else None
