"""Plays rooms to the ends of their episodes."""

from collections.abc import Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
import torch

from radzoo.cerlla.mission_agent import MissionAgent
from radzoo.cerlla.pictures import Pictures
from radzoo.envs.babyai.minigrid_rooms import MinigridRooms
from radzoo.envs.babyai.rooms import NO_GOAL, Flags, Indices, Rooms


class Endings(NamedTuple):
    """For each episode: the object picked up or `NO_GOAL`, whether it paid, and the steps."""

    goals: Indices
    paid: Flags
    steps: Indices


def look(rooms: Rooms | MinigridRooms, device: Any) -> Pictures:
    """What the agents in these rooms see."""
    if isinstance(rooms, Rooms):
        return Pictures.of_tiles(rooms.tiles, device)
    return Pictures.of_images(rooms.images, device)


@torch.no_grad()
def play_out(agent: MissionAgent, rooms: Rooms | MinigridRooms, readings: Sequence[Any]) -> Endings:
    """Acts greedily on one reading in each room. Where that is None, the agent takes no step."""
    count = len(rooms)
    endings = Endings(np.full(count, NO_GOAL), np.zeros(count, bool), np.zeros(count, np.int64))
    live, going = np.arange(count), np.array([reading is not None for reading in readings])
    while going.any():
        rooms.keep(going)
        live, readings = live[going], list(compress(readings, going))
        values = agent.action_values(look(rooms, agent.device), readings)
        outcome = rooms.step(values.argmax(1).cpu().numpy())
        endings.goals[live], endings.paid[live] = outcome.goals, outcome.paid
        endings.steps[live] += 1
        going = ~outcome.over
    return endings
