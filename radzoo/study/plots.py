"""What the studies' plots share."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# Okabe and Ito's colours, which stay apart for colour-blind readers.
BLUE = "#0072B2"
ORANGE = "#D55E00"
GREEN = "#009E73"
PINK = "#CC79A7"
GREY = "#777777"


def draw_band(
    axes: Axes, steps: np.ndarray, curves: np.ndarray, label: str, colour: str, dashes: str = "-"
) -> None:
    """Draws the mean of `[seeds, steps]` curves over a band that spans them, by thousand steps."""
    thousands = steps / 1000
    axes.fill_between(thousands, curves.min(0), curves.max(0), color=colour, alpha=0.18, lw=0)
    axes.plot(thousands, curves.mean(0), dashes, color=colour, lw=1.4, label=plain(label))


def tidy(axes: Axes, grid: str = "y") -> None:
    """Takes away the frame, and rules faint lines along one axis."""
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_axisbelow(True)
    axes.grid(axis=grid, color="#e5e5e5")  # type: ignore[arg-type]


def with_legend(figure: Figure, panel: int = 0) -> Figure:
    """Returns the figure, with one panel's legend beneath all of them."""
    handles = figure.axes[panel].get_legend_handles_labels()
    figure.legend(*handles, loc="outside lower center", ncols=4, frameon=False)
    return figure


def plain(text: str) -> str:
    """Returns a user's text, kept from being read as mathematics."""
    return text.replace("$", r"\$")
