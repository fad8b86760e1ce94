"""Agents of the BabyAI room in the episode loop."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from radzoo.cerlla.mission_agent import MissionAgent
from radzoo.cerlla.pictures import Pictures
from radzoo.envs.babyai.world import RoomWorld
from radzoo.envs.product import Product
from radzoo.envs.world import Flags
from radzoo.rl.actors import Actor
from radzoo.rl.episode_loop import EpisodeLoop
from radzoo.rl.scores import Episodes
from radzoo.tasks.batch import Indices, TaskBatch


class ReadingActor(Actor):
    """Acts greedily on an agent's reading of each mission, and never sees the task that scores it.

    Args:
        agent: The agent.
        readings: One for each task of the pool. Where it is None, the agent takes no step.
    """

    def __init__(self, agent: MissionAgent, readings: Sequence[Any]) -> None:
        self.agent = agent
        self.readings = readings
        self._reading_in: dict[int, Any] = {}

    def begin(self, copies: Indices, tasks: Indices) -> None:
        """Notes each room's reading."""
        for copy, task in zip(copies.tolist(), tasks.tolist(), strict=True):
            self._reading_in[copy] = self.readings[task]

    def gives_up(self, copies: Indices) -> Flags:
        """Where it has no reading."""
        return np.array([self._reading_in[copy] is None for copy in copies.tolist()], bool)

    @torch.no_grad()
    def act(self, product: Product, copies: Indices) -> Indices:
        """The best action in each of these rooms."""
        readings = [self._reading_in[copy] for copy in copies.tolist()]
        values = self.agent.action_values(look(product, copies, self.agent.device), readings)
        return values.argmax(1).cpu().numpy()


def look(product: Any, copies: Indices, device: torch.device) -> Pictures:
    """What the agents in some rooms see. Batched rooms need not be drawn for that."""
    if product.world.minigrid:
        return Pictures.of_images(product.copies.observe()[copies], device)
    return Pictures.of_tiles(product.copies.tiles[copies], device)


def play_out(
    world: RoomWorld,
    tasks: TaskBatch,
    actor: Actor,
    chosen: Indices,
    rng: np.random.Generator,
    search: bool = False,
) -> Episodes:
    """Plays one episode for each chosen task, all at once. `search` finds their optima too."""
    with Product(world, tasks, len(chosen), rng, first=chosen) as product:
        return EpisodeLoop(product, actor, chosen, search).run()
