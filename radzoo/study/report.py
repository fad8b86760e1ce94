"""Writes a study's report.md, results.csv and plots."""

import csv
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
from scipy import stats

from radzoo.storage import atomically
from radzoo.study.run import Run


class Table(NamedTuple):
    """A table whose cells are Markdown."""

    header: list[str]
    rows: list[list[str]]


class Plot(NamedTuple):
    """A picture, which is saved as `name.png`."""

    name: str
    description: str
    figure: Figure


Block = str | Table | Plot
"""A part of a report. A string is a heading or a paragraph in Markdown."""


def write_report(out: Path, runs: Sequence[Run], blocks: Sequence[Block]) -> Path:
    """Writes everything into `out`, from finished runs, and returns the report's path."""
    rows = [
        run.describe(set_name) | metrics
        for run in runs
        for set_name, metrics in run.result["metrics"].items()
    ]
    columns = list(dict.fromkeys(name for row in rows for name in row))
    with (
        atomically(out / "results.csv") as scratch,
        scratch.open("w", encoding="utf-8", newline="") as file,
    ):
        writer = csv.DictWriter(file, columns)
        writer.writeheader()
        writer.writerows(rows)
    text = "\n\n".join(_written(block, out) for block in blocks)
    with atomically(out / "report.md") as scratch:
        scratch.write_text(text + "\n", "utf-8")
    return out / "report.md"


def mean_and_interval(values: ArrayLike, sign: str = "") -> str:
    """Returns the mean over seeds, and half of Student's 95% interval if there are several."""
    samples = np.asarray(values)
    mean = f"{samples.mean():{sign}.3f}"
    if len(samples) == 1:
        return mean
    return f"{mean} ± {stats.t.ppf(0.975, len(samples) - 1) * stats.sem(samples):.3f}"


def mean_and_range(values: Sequence[float]) -> str:
    """Returns the mean over seeds, and the lowest and the highest if they differ."""
    mean = f"{np.mean(values):.3f}"
    low = f"{min(values):.3f}"
    high = f"{max(values):.3f}"
    return mean if low == high else f"{mean} ({low} to {high})"


def literal(text: str) -> str:
    """Returns a user's text, such as a model's name, kept from being read as Markdown."""
    return re.sub(r"([\\`*_\[\]<>|&$~])", r"\\\1", " ".join(text.split()))


def _written(block: Block, out: Path) -> str:
    """A block as Markdown. A plot is saved on the way."""
    if isinstance(block, Table):
        lines = [block.header, ["---"] * len(block.header), *block.rows]
        return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
    if isinstance(block, Plot):
        with atomically(out / f"{block.name}.png") as scratch:
            block.figure.savefig(scratch, dpi=180)
        return f"![{block.description}]({block.name}.png)"
    return block
