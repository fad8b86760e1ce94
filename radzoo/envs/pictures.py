"""A map of labelled cells, drawn for a terminal and as a picture."""

import colorsys
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from rich.text import Text

from radzoo.envs.world import Picture, Roles
from radzoo.tasks.alphabet import Alphabet
from radzoo.tasks.batch import Indices

WALL = -1
INK = "#1f2430"
PAPER = "#fbfaf7"
LINES = "#e3e0d8"
GOAL = "#1a9850"
FATAL = "#d73027"

_CELL_PIXELS = 52
_OVERSAMPLING = 3  # a cell is drawn large and shrunk, which smooths the edges
_COLOURS = {1: GOAL, -1: FATAL, 0: "#aeb2ba"}
_STYLES = {1: "bold green", -1: "bold red", 0: "dim"}


class CellMap(NamedTuple):
    """A rectangle of cells with an agent on one.

    Attributes:
        cells: `[rows, columns]`: each cell's symbol, the alphabet's size for none, or `WALL`.
        alphabet: The symbols' names.
        agent: The agent's row and column.
    """

    cells: Indices
    alphabet: Alphabet
    agent: tuple[int, int]

    def text(self, roles: Roles | None = None) -> Text:
        """The agent is in brackets, goals are green, and fatal symbols red."""
        names = (*self.alphabet, ".")
        width = max(map(len, names))
        text = Text()
        for row, symbols in enumerate(self.cells.tolist()):
            for column, symbol in enumerate(symbols):
                name = "#" * width if symbol == WALL else names[symbol].center(width)
                if (row, column) == self.agent:
                    text.append(f"[{name}]", "bold reverse")
                else:
                    text.append(f" {name} ", _STYLES[(roles or {}).get(symbol, 0)])
            text.append("\n")
        return text

    def picture(self, roles: Roles | None = None) -> Picture:
        """Given roles, only the symbols that have one are coloured."""
        looks = {WALL: (INK, None, None), len(self.alphabet): (PAPER, None, None)}
        for symbol, name in enumerate(self.alphabet):
            if roles is None:
                colour = _hue(symbol / len(self.alphabet))
            else:
                colour = _COLOURS[roles.get(symbol, 0)]
            looks[symbol] = (PAPER, name, colour)  # type: ignore[assignment]
        tiles = [[_tile(*looks[symbol]) for symbol in row] for row in self.cells.tolist()]
        row, column = self.agent
        tiles[row][column] = _tile(*looks[self.cells[row, column]], agent=True)
        return np.vstack([np.hstack(row) for row in tiles])


def _hue(turn: float) -> str:
    return "#" + bytes(int(255 * part) for part in colorsys.hsv_to_rgb(turn, 0.65, 0.72)).hex()


@lru_cache(maxsize=1024)
def _tile(ground: str, name: str | None, colour: str | None, agent: bool = False) -> Picture:
    side = _CELL_PIXELS * _OVERSAMPLING
    centre = (side / 2, side / 2)
    image = Image.new("RGB", (side, side), ground)
    draw = ImageDraw.Draw(image)
    draw.rectangle((0, 0, side, side), outline=LINES, width=_OVERSAMPLING)
    if name is not None:
        draw.circle(centre, side * 0.32, fill=colour)
        draw.text(centre, name, "white", ImageFont.load_default(side * 0.42), anchor="mm")
    if agent:
        draw.circle(centre, side * 0.45, outline=INK, width=4 * _OVERSAMPLING)
        if name is None:
            draw.circle(centre, side * 0.2, fill=INK)
    return np.array(image.resize((_CELL_PIXELS, _CELL_PIXELS), Image.Resampling.LANCZOS))
