"""How the agents of the BabyAI room are evaluated, played and pinned."""

from typing import Any

import numpy as np
from torch import Tensor

from radzoo.cerlla.composition import Composer
from radzoo.cerlla.evaluation import load_missions, score_missions
from radzoo.cerlla.mission_agent import MissionAgent
from radzoo.cerlla.replay import describe_reading, play_mission
from radzoo.envs.babyai.missions import GOAL_MASKS
from radzoo.envs.babyai.rooms import lay_out
from radzoo.envs.babyai.tiles import draw
from radzoo.storage import PathLike
from radzoo.zoo.operations import Operations, Playback, Settings

_REFERENCE_ROOMS = 3


class MissionOperations(Operations):
    """An agent that reads missions itself, and follows them in minigrid."""

    model: MissionAgent
    default_tasks = "missions"

    def evaluate(self, settings: Settings, paper_data: PathLike | None = None) -> dict[str, Any]:
        """The metrics of `score_missions`."""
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
    """An agent that composes skills, which one composed value function pins."""

    model: Composer

    def reference_inputs(self, rng: np.random.Generator) -> dict[str, Any]:
        """A few `rooms` as tile numbers, and an `expression`."""
        rooms = lay_out(GOAL_MASKS[:_REFERENCE_ROOMS], rng)
        first, *_, last = self.model.symbols
        return {"rooms": rooms.tolist(), "expression": f"~{first} & {last}"}

    def reference_outputs(self, inputs: dict[str, Any]) -> Tensor:
        """`[rooms, 18]`: each goal's value."""
        images = draw(np.array(inputs["rooms"], np.uint8))
        return self.model.world_values(images, inputs["expression"]).amax(2)
