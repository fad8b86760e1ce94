"""The three plots. A line is the mean of an agent's runs, and a band spans them."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from radzoo.study.cerlla.runs import (
    GRU,
    ORACLE,
    OURS,
    PUBLISHED,
    SENTENCE,
    THRESHOLD,
    RoomRun,
    by_agent,
)
from radzoo.study.plots import BLUE, GREEN, GREY, ORANGE, PINK, draw_band, tidy, with_legend

_COLOURS = {ORACLE: GREY, OURS: BLUE, THRESHOLD: PINK, PUBLISHED: "k", GRU: ORANGE, SENTENCE: GREEN}
_ALL_STEPS = "Environment steps, with pretraining (thousands)"


def draw_sample_efficiency(runs: list[RoomRun]) -> Figure:
    """Success on all 162 missions, against every step that an agent has cost."""
    figure = Figure((7, 4), layout="constrained")
    axes = figure.subplots()
    _plot(axes, [r for r in runs if not r.held_out and r.agent != THRESHOLD], "training", "success")
    axes.set(title="All 162 missions", xlabel=_ALL_STEPS, ylabel="Success")
    return with_legend(figure)


def draw_convergence(runs: list[RoomRun]) -> Figure:
    """The parsers alone, after pretraining, with the oracle for a ceiling."""
    figure = Figure((10, 3.8), layout="constrained")
    parsers = [run for run in runs if run.values is not None and not run.held_out]
    oracles = [run.result["metrics"]["training"] for run in runs if run.agent == ORACLE]
    titles = {"success": "Success", "equivalent": "Missions read as an equivalent expression"}
    for axes, (metric, title) in zip(figure.subplots(1, 2), titles.items(), strict=True):
        _plot(axes, parsers, "training", metric, with_pretraining=False)
        ceiling = np.mean([oracle[metric] for oracle in oracles]).item()
        axes.axhline(ceiling, c=GREY, ls=":", label=ORACLE)
        axes.set(
            title=title, xscale="log", xlabel="Environment steps after pretraining (thousands)"
        )
    return with_legend(figure)


def draw_generalisation(runs: list[RoomRun]) -> Figure:
    """Success on the missions trained on, and on those held out."""
    figure = Figure((10, 3.8), layout="constrained")
    titles = {"training": "The 81 training missions", "held out": "The 81 held-out missions"}
    for axes, (missions, title) in zip(figure.subplots(1, 2), titles.items(), strict=True):
        _plot(axes, [run for run in runs if run.held_out], missions, "success")
        axes.set(title=title, xlabel=_ALL_STEPS, ylabel="Success")
    return with_legend(figure)


def _plot(
    axes: Axes, runs: list[RoomRun], missions: str, metric: str, with_pretraining: bool = True
) -> None:
    for agent, own in by_agent(runs).items():
        curves = []
        for run in own:
            offset = run.pretraining_steps if with_pretraining else 0
            points = [(offset + p["steps"], p[missions][metric]) for p in run.result["curve"]]
            curves.append(np.transpose(points))
        steps = np.unique(np.concatenate([curve[0] for curve in curves]))
        steps = steps[steps >= max(curve[0, 0] for curve in curves)]
        values = np.array([np.interp(steps, *curve) for curve in curves])
        draw_band(axes, steps, values, agent, _COLOURS[agent])
    axes.set_ylim(-0.02, 1.02)
    tidy(axes)
