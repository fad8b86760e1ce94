"""One episode, step by step, for people to watch."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from rich.text import Text

from radzoo.envs.grid import Grids
from radzoo.envs.pictures import FATAL, GOAL, INK, LINES, PAPER, grid_image, grid_text
from radzoo.envs.product import Product
from radzoo.nn import Agent
from radzoo.nn.indexing import rows
from radzoo.rl.optimum import fewest_steps
from radzoo.storage import PathLike, atomically
from radzoo.tasks import Task, TaskBatch

_CAPTION_LINES = 5


@dataclass(frozen=True)
class Moment:
    """The episode after some step. `grids` is live, so draw it before taking the next moment."""

    grids: Grids
    step: int
    task: Task
    progress: float
    roles: dict[int, int]
    verdict: str | None

    def text(self) -> Text:
        """The grid and the task's progress, for a terminal."""
        filled = round(20 * self.progress)
        bar = f"step {self.step}  [{'#' * filled}{'-' * (20 - filled)}]"
        return grid_text(self.grids, self.roles) + Text(f"{bar}\n{self._caption()}")

    def image(self) -> Image.Image:
        """The grid above a progress bar and the task that remains."""
        grid = grid_image(self.grids, self.roles)
        image = Image.new("RGB", (grid.width, grid.height + 46 + 19 * _CAPTION_LINES), PAPER)
        image.paste(grid)
        draw, font, top = ImageDraw.Draw(image), ImageFont.load_default(15), grid.height + 14
        draw.text((10, top + 5), f"step {self.step}", INK, font, anchor="lm")
        draw.rounded_rectangle((80, top, grid.width - 10, top + 10), 5, LINES)
        if self.task.failed or self.progress > 0:
            end = 80 + (grid.width - 90) * (1 if self.task.failed else self.progress)
            draw.rounded_rectangle((80, top, end, top + 10), 5, FATAL if self.task.failed else GOAL)
        lines = textwrap.wrap(self._caption(), grid.width // 8, max_lines=_CAPTION_LINES)
        draw.multiline_text((10, top + 22), "\n".join(lines), INK, font)
        return image

    def _caption(self) -> str:
        return self.verdict or textwrap.shorten(f"To do: {self.task.describe()}", 600)


def play(agent: Agent, task: Task, seed: int) -> Iterator[Moment]:
    """Runs one episode, from before the first step to after the last."""
    if task.trivial:
        raise ValueError(f"the task is {'achieved' if task.achieved else 'failed'} before any step")
    rng, batch = np.random.default_rng(seed), TaskBatch.of([task])
    product = Product(agent.world, batch, 1, rng)
    grids, fewest = product.copies, fewest_steps(product)
    if not isinstance(grids, Grids) or fewest is None:
        raise ValueError("only agents of the grid worlds can be shown at play")
    read = agent.policy.read(agent.embed_all(batch))
    best = f"The optimum is {fewest[0]}." if fewest[0] >= 0 else "No agent could win on this map."
    while True:
        state, step, remaining = product.states[0], int(product.steps[0]), product.remaining()[0]
        over = remaining.trivial or step >= agent.world.max_steps
        ending = (
            "Achieved in"
            if remaining.achieved
            else "Failed after"
            if remaining.failed
            else "Out of time after"
        )
        verdict = f"{ending} {step} step{'s' * (step != 1)}. {best}" if over else None
        effects = [] if remaining.trivial else batch.effects[state].astype(int).tolist()
        progress = (
            0.0 if remaining.failed else max(0, 1 - batch.steps_left[state] / batch.steps_left[0])
        )
        yield Moment(grids, step, remaining, progress, dict(enumerate(effects)), verdict)
        if over:
            return
        product.step(agent.respond(grids.observe(), rows(read, product.states), rng))


def write_gif(frames: list[Image.Image], path: PathLike) -> None:
    """Saves frames as a looping GIF, which lingers on the first and the last."""
    durations = [1200, *[350] * (len(frames) - 2), 2000]
    with atomically(path) as scratch:
        frames[0].save(scratch, "GIF", append_images=frames[1:], duration=durations, loop=0)
