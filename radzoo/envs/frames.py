"""The frames of an episode, for a terminal and for a GIF."""

import textwrap
from collections.abc import Generator
from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from rich.text import Text

from radzoo.envs.pictures import FATAL, GOAL, INK, LINES, PAPER
from radzoo.envs.world import Picture
from radzoo.storage import PathLike, atomically

_NARROWEST = 336
_WIDEST = 480
_CAPTION_LINES = 5
_TERMINAL_COLUMNS = 56
_BAR_COLUMNS = 20
_MAX_GIF_FRAMES = 160
_GIF_MILLISECONDS = 14_000


@dataclass(frozen=True, eq=False)
class Frame:
    """An episode after some step.

    Attributes:
        step: How many steps have been made.
        task: The task that remains.
        label: The names that held on the last step.
        progress: From 0 to 1: how much of the task is done, or of the time for an endless one.
        caption: What is left to do, in words.
        verdict: How the episode ended, on its last frame.
        picture: The world's picture, if it has one.
        drawing: The world as text, if it has that.
    """

    step: int
    task: Any
    label: tuple[str, ...]
    progress: float
    caption: str
    verdict: str | None
    picture: Picture | None
    drawing: Text | None

    def text(self, coloured: bool = True) -> Text:
        """The world and the task's progress, for a terminal. A picture is shown only in colour."""
        world = self.drawing or Text()
        if coloured and self.drawing is None and self.picture is not None:
            world = _in_blocks(self.picture)
        bar = ("#" * round(_BAR_COLUMNS * self.progress)).ljust(_BAR_COLUMNS, "-")
        return world + Text(f"step {self.step}  [{bar}]\n{self.verdict or self.caption}")

    def image(self) -> Image.Image:
        """The world above a progress bar and the task that remains."""
        world = Image.new("RGB", (_NARROWEST, 0)) if self.picture is None else _fitted(self.picture)
        width = max(world.width, _NARROWEST)
        image = Image.new("RGB", (width, world.height + 46 + 19 * _CAPTION_LINES), PAPER)
        image.paste(world, ((width - world.width) // 2, 0))
        draw = ImageDraw.Draw(image)
        font = ImageFont.load_default(15)
        top = world.height + 14
        draw.text((10, top + 5), f"step {self.step}", INK, font, anchor="lm")
        draw.rounded_rectangle((90, top, width - 10, top + 10), 5, LINES)
        filled, colour = (1.0, FATAL) if self.task.failed else (self.progress, GOAL)
        if filled > 0:
            draw.rounded_rectangle((90, top, 90 + (width - 100) * filled, top + 10), 5, colour)
        paragraphs = (self.verdict or self.caption).splitlines()
        lines = [line for text in paragraphs for line in textwrap.wrap(text, width // 8)]
        if len(lines) > _CAPTION_LINES:
            lines[_CAPTION_LINES - 1 :] = ["[...]"]
        draw.multiline_text((10, top + 22), "\n".join(lines), INK, font)
        return image


Frames = Generator[Frame, None, None]
"""An episode under way. Closing it closes its world."""


class Film:
    """Gathers an episode's frames for a GIF. Of a long one it keeps every second, fourth, ..."""

    def __init__(self) -> None:
        self._frames: list[Frame] = []
        self._stride = 1

    def add(self, frame: Frame) -> None:
        """Takes the next frame. The first and the last are always kept."""
        if frame.verdict is not None or frame.step % self._stride == 0:
            self._frames.append(frame)
        if frame.verdict is None and len(self._frames) > _MAX_GIF_FRAMES:
            self._stride *= 2
            del self._frames[1::2]

    def write(self, path: PathLike) -> None:
        """Saves a looping GIF, which lingers on the first frame and the last."""
        first, *rest = (frame.image() for frame in self._frames)
        pace = min(350, _GIF_MILLISECONDS // len(self._frames))
        durations = [1200, *[pace] * (len(rest) - 1), 2000] if rest else 2000
        with atomically(path) as scratch:
            first.save(scratch, "GIF", append_images=rest, duration=durations, loop=0)


def _fitted(picture: Picture) -> Image.Image:
    """A small picture is enlarged with sharp edges, and a large one shrunk smoothly."""
    image = Image.fromarray(picture).convert("RGB")
    zoom = max(1, _NARROWEST // max(image.size))
    image = image.resize((image.width * zoom, image.height * zoom), Image.Resampling.NEAREST)
    image.thumbnail((_WIDEST, _WIDEST))
    return image


def _in_blocks(picture: Picture) -> Text:
    """A picture in half-block characters, each of which shows two pixels."""
    image = _fitted(picture)
    image.thumbnail((_TERMINAL_COLUMNS, _TERMINAL_COLUMNS))
    pixels = np.asarray(image)
    text = Text()
    for upper, lower in zip(pixels[::2], pixels[1::2], strict=False):
        for above, below in zip(upper, lower, strict=True):
            text.append("\u2580", f"#{above.tobytes().hex()} on #{below.tobytes().hex()}")
        text.append("\n")
    return text
