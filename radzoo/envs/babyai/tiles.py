"""A room as 49 numbers, each naming a tile of minigrid's own drawing."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rich.text import Text

from radzoo.envs.babyai.missions import GOALS

Tiles = NDArray[np.uint8]

SIDE = 7
TILE_PIXELS = 8
IMAGE_SHAPE = (SIDE * TILE_PIXELS, SIDE * TILE_PIXELS, 3)
FLOOR = 0
WALL = 1
FIRST_GOAL = 2
FIRST_ARROW = FIRST_GOAL + len(GOALS)
"""The agent facing right; down, left and up follow, as minigrid numbers directions."""
AHEAD = np.array([1, SIDE, -1, -SIDE])
"""For each direction, how far on the cell in front is."""
_STYLES = {colour: colour for colour, _ in GOALS} | {"purple": "magenta", "grey": "bright_black"}


def world_object(goal: int) -> Any:
    """A new minigrid object of this colour and type."""
    from minigrid.core.world_object import Ball, Box, Key

    colour, kind = GOALS[goal]
    return {"key": Key, "ball": Ball, "box": Box}[kind](colour)


@cache
def atlas(pixels: int = TILE_PIXELS) -> NDArray[np.uint8]:
    """Every tile's picture, `[24, pixels, pixels, 3]`."""
    from minigrid.core.grid import Grid
    from minigrid.core.world_object import Wall

    things = [None, Wall(), *map(world_object, range(len(GOALS)))]
    contents: list[tuple[Any, int | None]] = [(thing, None) for thing in things]
    contents += [(None, direction) for direction in range(len(AHEAD))]
    return np.array([Grid.render_tile(*c, tile_size=pixels) for c in contents]).astype(np.uint8)


def draw(tiles: Tiles, pixels: int = TILE_PIXELS) -> NDArray[np.uint8]:
    """Rooms `[B, 49]` as RGB pictures."""
    blocks = atlas(pixels)[tiles.reshape(-1, SIDE, SIDE)]
    return blocks.swapaxes(2, 3).reshape(-1, SIDE * pixels, SIDE * pixels, 3)


def draw_text(room: Tiles) -> Text:
    """One room for a terminal, with its objects numbered and listed beside it."""
    marks = []
    legend = [Text()]
    for tile in room.tolist():
        if tile >= FIRST_ARROW:
            marks.append(Text(">v<^"[tile - FIRST_ARROW], "bold reverse"))
        elif tile >= FIRST_GOAL:
            colour, kind = GOALS[tile - FIRST_GOAL]
            marks.append(Text(str(len(legend)), _STYLES[colour]))
            legend.append(Text(f"   {len(legend)} {colour} {kind}", marks[-1].style))
        else:
            marks.append(Text("#" if tile == WALL else ".", "dim"))
    text = Text()
    for row in range(SIDE):
        text.append(Text(" ").join(marks[row * SIDE : (row + 1) * SIDE]))
        text.append(legend[row] if row < len(legend) else "").append("\n")
    return text
