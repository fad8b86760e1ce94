"""The three figures. A line is the mean of an agent's runs, and a band spans them."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from radzoo.study.cerlla.experiment import Experiment
from radzoo.study.cerlla.plan import GRU, ORACLE, OURS, PUBLISHED, SENTENCE, THRESHOLD
from radzoo.study.style import BLUE, GREEN, GREY, ORANGE, PINK, save, tidy

_COLOURS = {ORACLE: GREY, OURS: BLUE, THRESHOLD: PINK, PUBLISHED: "k", GRU: ORANGE, SENTENCE: GREEN}
_ALL_STEPS = "Environment steps, with pretraining (thousands)"


def draw_sample_efficiency(runs: Sequence[Experiment], path: Path) -> None:
    """Success on all 162 missions, against every step that an agent has cost."""
    figure = Figure((7, 4), layout="constrained")
    axes = figure.subplots()
    _plot(axes, [r for r in runs if not r.held_out and r.agent != THRESHOLD], "training", "success")
    axes.set(title="All 162 missions", xlabel=_ALL_STEPS, ylabel="Success")
    _finish(figure, path)


def draw_convergence(runs: Sequence[Experiment], path: Path) -> None:
    """The parsers alone, after pretraining, with the oracle for a ceiling."""
    figure = Figure((10, 3.8), layout="constrained")
    parsers = [run for run in runs if run.values is not None and not run.held_out]
    oracle = [run.result()["scores"]["training"] for run in runs if run.agent == ORACLE]
    titles = {"success": "Success", "equivalent": "Missions read as an equivalent expression"}
    for axes, (score, title) in zip(figure.subplots(1, 2), titles.items(), strict=True):
        _plot(axes, parsers, "training", score, with_pretraining=False)
        axes.axhline(np.mean([s[score] for s in oracle]).item(), c=GREY, ls=":", label=ORACLE)
        axes.set(
            title=title, xscale="log", xlabel="Environment steps after pretraining (thousands)"
        )
    _finish(figure, path)


def draw_generalisation(runs: Sequence[Experiment], path: Path) -> None:
    """Success on the missions trained on, and on those held out."""
    figure = Figure((10, 3.8), layout="constrained")
    titles = {"training": "The 81 training missions", "held out": "The 81 held-out missions"}
    for axes, (missions, title) in zip(figure.subplots(1, 2), titles.items(), strict=True):
        _plot(axes, [run for run in runs if run.held_out], missions, "success")
        axes.set(title=title, xlabel=_ALL_STEPS, ylabel="Success")
    _finish(figure, path)


def _plot(
    axes: Axes, runs: Sequence[Experiment], missions: str, score: str, with_pretraining: bool = True
) -> None:
    for agent in dict.fromkeys(run.agent for run in runs):
        curves = [
            np.transpose([
                (point["steps"] + with_pretraining * run.pretraining_steps, point[missions][score])
                for point in run.result()["curve"]
            ])
            for run in runs
            if run.agent == agent
        ]  # fmt: skip
        steps = np.unique(np.concatenate([curve[0] for curve in curves]))
        steps = steps[steps >= max(curve[0, 0] for curve in curves)]
        values, colour = np.array([np.interp(steps, *curve) for curve in curves]), _COLOURS[agent]
        axes.fill_between(
            steps / 1000, values.min(0), values.max(0), color=colour, alpha=0.18, lw=0
        )
        axes.plot(steps / 1000, values.mean(0), color=colour, lw=1.5, label=agent)
    axes.set_ylim(-0.02, 1.02)
    tidy(axes)


def _finish(figure: Figure, path: Path) -> None:
    handles = figure.axes[0].get_legend_handles_labels()
    figure.legend(*handles, loc="outside lower center", ncols=4, frameon=False)
    save(figure, path)
