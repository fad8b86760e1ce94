"""The look that all figures share."""

from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from radzoo.storage import atomically

# Okabe and Ito's colours, which stay apart for colour-blind readers.
BLUE, ORANGE, GREEN, PINK, GREY = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#777777"


def tidy(axes: Axes, grid: str = "y") -> None:
    """Takes away the frame, and rules faint lines along one axis."""
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_axisbelow(True)
    axes.grid(axis=grid, color="#e5e5e5")  # type: ignore[arg-type]


def save(figure: Figure, path: Path) -> None:
    """Writes a figure whole or not at all."""
    with atomically(path) as scratch:
        figure.savefig(scratch, dpi=180)
