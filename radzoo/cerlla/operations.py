"""How the agents of the BabyAI room are evaluated, played and pinned."""

from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from torch import Tensor

from radzoo.cerlla.composition import Composer
from radzoo.cerlla.evaluation import load_missions, score_missions
from radzoo.cerlla.mission_agent import MissionAgent
from radzoo.cerlla.replay import describe_reading, play_mission, play_task
from radzoo.cerlla.task_evaluation import (
    DESCRIBED,
    SAMPLED,
    STOCK_LEVEL,
    score_stock_level,
    score_tasks,
)
from radzoo.envs.babyai.missions import ATTRIBUTES, GOAL_MASKS
from radzoo.envs.babyai.pick_ups import finite_task
from radzoo.envs.babyai.rooms import lay_out
from radzoo.envs.babyai.tiles import draw
from radzoo.envs.babyai.world import FetchWorld
from radzoo.storage import PathLike
from radzoo.tasks import Task
from radzoo.tasks.formats.files import TEXT_SUFFIXES, content_lines
from radzoo.tasks.ltl import looks_like_formula
from radzoo.tasks.sources import FORMULA, SAMPLERS, SUFFIXES, load_tasks
from radzoo.zoo.architectures import with_arguments
from radzoo.zoo.operations import Operations, Playback, Settings

_REFERENCE_ROOMS = 3


class MissionOperations(Operations):
    """An agent that reads missions itself, and follows them in minigrid."""

    model: MissionAgent
    default_tasks = "missions"

    def evaluate(self, settings: Settings, paper_data: PathLike | None = None) -> dict[str, Any]:
        """The metrics of `score_missions`, or of `score_stock_level`."""
        if settings["tasks"] == STOCK_LEVEL:
            return score_stock_level(self.model, settings["episodes"], settings["seed"])
        missions = load_missions(settings["tasks"])
        return score_missions(self.model, missions, settings["episodes"], settings["seed"])

    def play(self, text: str, seed: int, reader: str, pictures: bool = True) -> Playback:
        """Plays a mission."""
        reading = describe_reading(self.model, text)
        return Playback(reading, play_mission(self.model, text, seed, pictures))

    def card_fields(self) -> dict[str, Any]:
        """These agents take the best action."""
        return {"action_mode": "greedy"}


class ComposerOperations(MissionOperations):
    """An agent that composes skills, and so also follows tasks of several pick-ups.

    For those, the option `world` changes the arguments of `FetchWorld`.
    """

    model: Composer
    options = ("world",)

    def evaluate(self, settings: Settings, paper_data: PathLike | None = None) -> dict[str, Any]:
        """The metrics of `score_tasks` for tasks, and those of any agent for missions."""
        source = settings["tasks"]
        if source in (SAMPLED, DESCRIBED) or _names_tasks(source):
            world = with_arguments(FetchWorld(minigrid=True), settings.get("world", {}))
            return score_tasks(self.model, source, settings["episodes"], settings["seed"], world)
        if "world" in settings:
            raise ValueError(f"--world applies to tasks such as {SAMPLED}, and not to missions")
        return super().evaluate(settings, paper_data)

    def play(self, text: str, seed: int, reader: str, pictures: bool = True) -> Playback:
        """Plays a mission of one pick-up, or else an instruction, a formula or a file's task."""
        try:
            self.model.parse(text)
        except ValueError:
            task = self._task(text, seed)
            return Playback(task.describe(), play_task(self.model, task, seed, pictures))
        return super().play(text, seed, reader, pictures)

    def reference_inputs(self, rng: np.random.Generator) -> dict[str, Any]:
        """A few `rooms` as tile numbers, and an `expression`."""
        rooms = lay_out(GOAL_MASKS[:_REFERENCE_ROOMS], rng)
        first, *_, last = self.model.symbols
        return {"rooms": rooms.tolist(), "expression": f"~{first} & {last}"}

    def reference_outputs(self, inputs: dict[str, Any]) -> Tensor:
        """`[rooms, 18]`: each goal's value."""
        images = draw(np.array(inputs["rooms"], np.uint8))
        return self.model.world_values(images, inputs["expression"]).amax(2)

    def _task(self, text: str, seed: int) -> Task:
        """What was typed. Of a task set, the seed picks one."""
        if not text.lower().endswith(SUFFIXES):
            if not looks_like_formula(text):
                return self.model.read(text)
            text = FORMULA + text
        tasks = load_tasks(text, ATTRIBUTES, exclusive=False).tasks
        return finite_task(tasks[seed % len(tasks)])


def _names_tasks(source: str) -> bool:
    """Whether a source holds tasks rather than missions. A text file may hold either."""
    path = Path(source)
    if source.startswith(FORMULA) or source in SAMPLERS:
        return True
    if path.suffix.lower() in TEXT_SUFFIXES and path.is_file():
        return any(looks_like_formula(line) for _, line in islice(content_lines(path), 1))
    return path.suffix.lower() in set(SUFFIXES) - {".txt"}
