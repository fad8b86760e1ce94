"""Pictures of the worlds on a plane."""

import colorsys
import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from radzoo.envs.pictures import FATAL, GOAL, INK, LINES, PAPER

_SIDE = 400
_OVERSIZE = 2  # drawn large and shrunk, which smooths the edges
_COLOURS = {
    "red": (228, 87, 74),
    "green": (76, 175, 109),
    "purple": (146, 101, 196),
    "yellow": (240, 200, 60),
    "blue": (74, 134, 222),
    "magenta": (214, 84, 180),
    "orange": (240, 146, 54),
    "aqua": (64, 200, 208),
}
_RINGS = {1: GOAL, -1: FATAL}


def colour_of(names: Sequence[str], place: int) -> tuple[int, ...]:
    """The colour that a name is, or else a hue by its place."""
    hue = colorsys.hsv_to_rgb(place * 0.618 % 1, 0.5, 0.75)
    return _COLOURS.get(names[place], tuple(int(255 * part) for part in hue))


class Canvas:
    """A square floor from `low` to `high` on both axes, with north up.

    A shape's `role` rings it: +1 if it is a goal just now, and -1 if it would fail the task.
    """

    def __init__(self, low: float, high: float) -> None:
        self._low = low
        self._high = high
        self._scale = _SIDE * _OVERSIZE / (high - low)
        self._image = Image.new("RGB", (_SIDE * _OVERSIZE,) * 2, PAPER)
        self._draw = ImageDraw.Draw(self._image, "RGBA")
        self._draw.rectangle((0, 0, *self._image.size), outline=LINES, width=3 * _OVERSIZE)

    def disc(
        self, centre: Sequence[float], radius: float, colour: tuple[int, ...], role: int
    ) -> None:
        """Draws a disc through which others show."""
        x, y = centre
        corners = (*self._pixel(x - radius, y + radius), *self._pixel(x + radius, y - radius))
        self._draw.ellipse(corners, (*colour, 170), _RINGS.get(role), 3 * _OVERSIZE)

    def box(
        self, sides: Sequence[float], colour: tuple[int, ...], role: int, name: str = ""
    ) -> None:
        """Draws a box, given as its left, right, bottom and top, with its name."""
        left, right, bottom, top = sides
        corners = (*self._pixel(left, top), *self._pixel(right, bottom))
        self._draw.rectangle(corners, (*colour, 110), _RINGS.get(role), 3 * _OVERSIZE)
        self.label(((left + right) / 2, (bottom + top) / 2), name)

    def label(self, centre: Sequence[float], text: str) -> None:
        """Writes a few words."""
        font = ImageFont.load_default(12 * _OVERSIZE)
        self._draw.text(self._pixel(*centre), text, INK, font, anchor="mm")

    def agent(self, pose: Sequence[float]) -> None:
        """Draws the agent: an arrowhead for x, y and a heading, or a dot for x and y alone."""
        x, y = self._pixel(*pose[:2])
        if len(pose) == 2:
            reach = 5 * _OVERSIZE
            self._draw.ellipse((x - reach, y - reach, x + reach, y + reach), INK)
            return
        outline = ((0, 11), (2.5, 9), (math.pi, 3), (-2.5, 9))
        corners = [
            (x + _OVERSIZE * r * math.cos(pose[2] + a), y - _OVERSIZE * r * math.sin(pose[2] + a))
            for a, r in outline
        ]
        self._draw.polygon(corners, INK)

    def pixels(self) -> NDArray[np.uint8]:
        """The picture, `[400, 400, 3]`."""
        return np.array(self._image.reduce(_OVERSIZE))

    def _pixel(self, x: float, y: float) -> tuple[float, float]:
        return (x - self._low) * self._scale, (self._high - y) * self._scale
