"""The comparison's results, gathered over seeds."""

from collections import defaultdict
from itertools import cycle, product

import numpy as np
from matplotlib.figure import Figure

from radzoo.study.compare.runs import CURVES, ComparedRun
from radzoo.study.plots import BLUE, GREEN, GREY, ORANGE, PINK, draw_band, tidy, with_legend
from radzoo.study.report import Table, literal, mean_and_interval
from radzoo.study.run import Result

_HEADINGS = {
    "success": "Success",
    "return": "Return",
    "visits": "Accepting visits",
    "stay": "Last unbroken stay",
    "violation": "Violations",
}
_STYLES = list(product(["-", "--", ":"], [BLUE, ORANGE, GREEN, PINK, GREY]))


class Results:
    """Every finished run, by head and in the order of the seeds."""

    def __init__(self, runs: list[ComparedRun]) -> None:
        self.runs: dict[str, list[Result]] = defaultdict(list)
        for run in runs:
            self.runs[run.head].append(run.result)
        self.heads = list(self.runs)
        self.sets = list(runs[0].result["metrics"])

    def metrics(self) -> dict[str, str]:
        """The headings of the metrics that apply to some set, by name."""
        return {name: text for name, text in _HEADINGS.items() if self._sets_with(name)}

    def table(self, metric: str) -> Table:
        """Each head's mean and interval on each set, and the optimum if the world knows it."""
        sets = self._sets_with(metric)
        rows = [
            [literal(head), *(mean_and_interval(self._values(head, s, metric)) for s in sets)]
            for head in self.heads
        ]
        optima = [self._values(self.heads[0], name, f"optimal_{metric}") for name in sets]
        if not np.isnan(optima).any():
            rows.append(["*Exact optimum*", *(f"{values.mean():.3f}" for values in optima)])
        return Table(["Head", *map(literal, sets)], rows)

    def differences(self, metric: str) -> Table:
        """Each later head's lead over the first, paired by seed."""
        sets = self._sets_with(metric)
        first, *others = self.heads
        rows = []
        for head in others:
            leads = (self._values(head, s, metric) - self._values(first, s, metric) for s in sets)
            rows.append([literal(head), *(mean_and_interval(lead, "+") for lead in leads)])
        return Table(["Head", *map(literal, sets)], rows)

    def draw_curves(self) -> Figure:
        """A panel for each metric of training's episodes, against the steps."""
        names = [name for name in CURVES if self._sets_with(name)]
        figure = Figure(figsize=(max(7, 4.5 * len(names)), 3.8), layout="constrained")
        for axes, name in zip(figure.subplots(1, len(names), squeeze=False)[0], names, strict=True):
            for head, (dashes, colour) in zip(self.heads, cycle(_STYLES)):
                draw_band(axes, *self._curves(head, name), head, colour, dashes)
            axes.set(xlabel="Thousand steps", ylabel=f"{_HEADINGS[name]} in training")
            tidy(axes)
        return with_legend(figure)

    def _values(self, head: str, set_name: str, metric: str) -> np.ndarray:
        """For each seed; NaN where the metric does not apply."""
        return np.array([run["metrics"][set_name].get(metric) for run in self.runs[head]], float)

    def _sets_with(self, metric: str) -> list[str]:
        """The sets that have a metric for every seed. A sampler's draws may differ in kind."""
        head = self.heads[0]
        return [name for name in self.sets if not np.isnan(self._values(head, name, metric)).any()]

    def _curves(self, head: str, metric: str) -> tuple[np.ndarray, np.ndarray]:
        """The steps that every seed reached, and `[seeds, steps]` values there."""
        curves = [run["curve"] for run in self.runs[head]]
        by_iteration = list(zip(*curves, strict=False))
        steps = np.array([points[0]["steps"] for points in by_iteration])
        values = [[point.get(metric) for point in points] for points in by_iteration]
        return steps, np.array(values, float).T
