"""How episodes went, and the metrics that sum them up."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np
from numpy.typing import NDArray

from radzoo.tasks.batch import Indices

Scores = dict[str, float | None]
Totals = NDArray[np.float64]

_Z = 1.96  # 95% of a normal distribution lies within this many standard deviations


@dataclass(frozen=True)
class Episodes:
    """How each episode went. A total is NaN for an episode whose kind of task has none.

    Attributes:
        tasks: Which task it had.
        outcomes: +1 for success, -1 for a violation, and otherwise 0.
        steps: Its length.
        fewest: The optimum's length, -1 if it could not be won; None if the world has no optimum.
        ended: Whether the world ended it while its task was undecided.
        returns: The sum of a reward machine's rewards, with no discount and no shaping.
        visits: An endless task's accepting visits, counting those before a violation.
        stays: Its visits since a stay was last broken; 0 unless it reached the time limit.
        optimal_returns: The highest return that it allowed; None if the world has no optimum.
        optimal_visits: The most visits that it allowed.
        optimal_stays: The longest last stay that it allowed.
    """

    tasks: Indices
    outcomes: NDArray[np.int8]
    steps: Indices
    fewest: Indices | None
    ended: NDArray[np.bool_] | None = None
    returns: Totals | None = None
    visits: Totals | None = None
    stays: Totals | None = None
    optimal_returns: Totals | None = None
    optimal_visits: Totals | None = None
    optimal_stays: Totals | None = None

    @classmethod
    def join(cls, parts: Sequence[Episodes], tasks: Indices) -> Episodes:
        """The episodes of several runs, in order, with their tasks numbered as in `tasks`."""
        columns = {}
        for field in fields(cls):
            arrays = [getattr(part, field.name) for part in parts]
            missing = any(array is None for array in arrays)
            columns[field.name] = None if missing else np.concatenate(arrays)
        return replace(cls(**columns), tasks=tasks)  # type: ignore[arg-type]

    def where(self, chosen: NDArray[np.bool_]) -> Episodes:
        """Some of the episodes: `episodes.where(episodes.tasks == 3)` are those of one task."""
        columns = (getattr(self, field.name) for field in fields(self))
        return Episodes(*(None if c is None else c[chosen] for c in columns))  # type: ignore[arg-type]

    def scores(self) -> Scores:
        """The metrics that `radzoo evaluate` prints. A mean over no episodes is None.

        Each is over the episodes that it applies to: an endless task has no success or time-out,
        and only a reward machine has a return.
        """
        endless = _known(self.visits, len(self.tasks))
        rewarded = _known(self.returns, len(self.tasks))
        scores: Scores = {"episodes": len(self.tasks)}
        if not endless.all():
            scores |= self.where(~endless)._goal_scores()
        scores["violation"] = _mean(self.outcomes < 0)
        scores["ended"] = _mean(self._ended)
        if rewarded.any():
            scores |= _total_scores("return", self.returns, self.optimal_returns, rewarded)
        if endless.any():
            scores |= _total_scores("visits", self.visits, self.optimal_visits, endless)
            scores |= _total_scores("stay", self.stays, self.optimal_stays, endless)
        return scores

    @property
    def _ended(self) -> NDArray[np.bool_]:
        return np.zeros(len(self.tasks), bool) if self.ended is None else self.ended

    def _goal_scores(self) -> Scores:
        won = self.outcomes > 0
        low, high = wilson_interval(int(won.sum()), len(won))
        scores = {
            "success": _mean(won),
            "success_low": low,
            "success_high": high,
            "timeout": _mean((self.outcomes == 0) & ~self._ended),
            "mean_steps": _mean(self.steps[won]),
        }
        if self.fewest is None:
            return scores | {"optimal_success": None, "optimal_steps": None}
        solvable = self.fewest >= 0
        ratio = float(self.steps[won].sum() / self.fewest[won].sum()) if won.any() else None
        return scores | {
            "optimal_success": _mean(solvable),
            "optimal_steps": _mean(self.fewest[solvable]),
            "success_when_solvable": _mean(won[solvable]),
            "steps_ratio": ratio,
        }


def wilson_interval(successes: int, trials: int, z: float = _Z) -> tuple[float, float]:
    """A 95% interval for a share, which stays sound near 0 and 1."""
    spread = z * (successes * (trials - successes) / trials + z * z / 4) ** 0.5
    centre = successes + z * z / 2
    scale = trials + z * z
    return max(0.0, (centre - spread) / scale), min(1.0, (centre + spread) / scale)


def _known(totals: Totals | None, count: int) -> NDArray[np.bool_]:
    return np.zeros(count, bool) if totals is None else ~np.isnan(totals)


def _total_scores(
    name: str, totals: Totals | None, optima: Totals | None, chosen: NDArray[np.bool_]
) -> Scores:
    """A total's mean, the normal 95% interval of that, and the mean of its optimum."""
    assert totals is not None
    values = totals[chosen]
    mean = float(values.mean())
    margin = float(_Z * values.std(ddof=1) / len(values) ** 0.5) if len(values) > 1 else None
    return {
        name: mean,
        f"{name}_low": None if margin is None else mean - margin,
        f"{name}_high": None if margin is None else mean + margin,
        f"optimal_{name}": None if optima is None else _mean(optima[chosen]),
    }


def _mean(values: np.ndarray) -> float | None:
    return float(values.mean()) if len(values) else None
