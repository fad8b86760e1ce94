"""A grid world drawn for a terminal, and as an image."""

import colorsys
from collections.abc import Mapping

from PIL import Image, ImageDraw, ImageFont
from rich.text import Text

from radzoo.envs.grid import Grids

Roles = Mapping[int, int]
"""For some symbols, +1 if they are goals just now, or -1 if they would fail the task."""

CELL = 52
INK, PAPER, LINES = "#1f2430", "#fbfaf7", "#e3e0d8"
GOAL, FATAL = "#1a9850", "#d73027"


def grid_text(grids: Grids, roles: Roles) -> Text:
    """The first copy for a terminal. The agent is in brackets, goals green, fatal symbols red."""
    world, text = grids.world, Text()
    names = (*world.alphabet, ".")
    width = max(map(len, names))
    for cell, symbol in enumerate(grids.cells[0].tolist()):
        style = {1: "bold green", -1: "bold red", 0: "dim"}[roles.get(symbol, 0)]
        name = names[symbol].center(width)
        if cell == grids.positions[0]:
            text.append(f"[{name}]", "bold reverse")
        else:
            text.append(f" {name} ", style)
        text.append("\n" * ((cell + 1) % world.size == 0))
    return text


def grid_image(grids: Grids, roles: Roles | None = None) -> Image.Image:
    """The first copy as a picture. Given roles, only the symbols that have one are coloured."""
    world, scale = grids.world, 3  # drawn large and shrunk, which smooths the edges
    cell_size, side = CELL * scale, CELL * world.size
    image = Image.new("RGB", (side * scale, side * scale), PAPER)
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(cell_size * 0.42)
    for cell, symbol in enumerate(grids.cells[0].tolist()):
        top, left = (cell_size * place for place in divmod(cell, world.size))
        centre = (left + cell_size / 2, top + cell_size / 2)
        draw.rectangle((left, top, left + cell_size, top + cell_size), outline=LINES, width=scale)
        if symbol < len(world.alphabet):
            if roles is None:
                hue = colorsys.hsv_to_rgb(symbol / len(world.alphabet), 0.65, 0.72)
                colour = "#" + bytes(int(255 * part) for part in hue).hex()
            else:
                colour = {1: GOAL, -1: FATAL, 0: "#aeb2ba"}[roles.get(symbol, 0)]
            draw.circle(centre, cell_size * 0.32, fill=colour)
            draw.text(centre, world.alphabet[symbol], "white", font, anchor="mm")
        if cell == grids.positions[0]:
            draw.circle(centre, cell_size * 0.45, outline=INK, width=4 * scale)
            if symbol == len(world.alphabet):
                draw.circle(centre, cell_size * 0.2, fill=INK)
    return image.resize((side, side), Image.Resampling.LANCZOS)
