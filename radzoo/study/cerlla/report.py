"""Writes report.md, results.csv and the figures."""

import csv
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from statistics import mean
from typing import Any

from radzoo.storage import atomically
from radzoo.study.cerlla.experiment import Experiment
from radzoo.study.cerlla.figures import (
    draw_convergence,
    draw_generalisation,
    draw_sample_efficiency,
)

_FIGURES = {
    "sample-efficiency": draw_sample_efficiency,
    "convergence": draw_convergence,
    "generalisation": draw_generalisation,
}
_SETS = {
    (False, "training"): "All 162 missions",
    (True, "training"): "The 81 training missions of a split",
    (True, "held out"): "The 81 held-out missions",
}


def write_report(runs: Sequence[Experiment], out: Path) -> None:
    """From runs that have all finished."""
    rows = [row for run in runs for row in _rows(run)]
    with atomically(out / "results.csv") as scratch, scratch.open("w", newline="") as file:
        table = csv.DictWriter(file, list(dict.fromkeys(name for row in rows for name in row)))
        table.writeheader()
        table.writerows(rows)
    lines = [
        "# CERLLA's experiments",
        "",
        "Each score is the mean over runs, with their range, in minigrid on unseen layouts.",
        "Equivalent is the share of missions read as an expression that wants exactly the goals",
        "that pay. The curves come from the batched rooms.",
    ]
    for title in _SETS.values():
        lines += ["", f"## {title}", "", *_table([row for row in rows if row["missions"] == title])]
    lines += ["", "## Figures"]
    for name, draw in _FIGURES.items():
        draw(runs, out / f"{name}.png")
        lines += ["", f"![{name}]({name}.png)"]
    with atomically(out / "report.md") as scratch:
        scratch.write_text("\n".join(lines) + "\n", "utf-8")


def _rows(run: Experiment) -> list[dict[str, Any]]:
    result = run.result()
    facts = {"agent": run.agent, "seed": run.seed, "pretraining_steps": run.pretraining_steps}
    facts |= {"steps": result["steps"], "seconds": round(result["seconds"], 1)}
    return [
        facts | {"missions": _SETS[run.held_out, name]} | scores
        for name, scores in result["scores"].items()
    ]


def _table(rows: list[dict[str, Any]]) -> list[str]:
    lines = ["| Agent | Runs | Steps | Success | Equivalent |", "|---|---|---|---|---|"]
    agents = [row["agent"] for row in rows]
    rows = sorted(rows, key=lambda row: agents.index(row["agent"]))
    for agent, group in groupby(rows, lambda row: row["agent"]):
        runs = list(group)
        steps = [mean(run[name] for run in runs) for name in ("pretraining_steps", "steps")]
        spent = " + ".join(f"{count:,.0f}" for count in steps if count)
        scores = [_spread([run.get(name) for run in runs]) for name in ("success", "equivalent")]
        lines.append(f"| {' | '.join([agent, str(len(runs)), spent, *scores])} |")
    return lines


def _spread(values: list[Any]) -> str:
    if None in values:
        return "-"
    low, high = f"{min(values):.3f}", f"{max(values):.3f}"
    return f"{mean(values):.3f}" + f" ({low} to {high})" * (low != high)
