"""Scores an agent on missions, beside the optimum, and checks how it read them."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from radzoo.cerlla.composition import Composer
from radzoo.cerlla.episodes import play_out
from radzoo.cerlla.expressions import LOGIC
from radzoo.cerlla.local_parser import UnreadableMissionError
from radzoo.cerlla.mission_agent import MissionAgent
from radzoo.envs.babyai.minigrid_rooms import MinigridRooms
from radzoo.envs.babyai.missions import MISSIONS, PAYS, mission_number, split_missions
from radzoo.envs.babyai.optimum import fewest_steps
from radzoo.envs.babyai.rooms import NO_GOAL, Rooms
from radzoo.rl.evaluation import Episodes, Scores
from radzoo.storage import read_lines

_EPISODES_AT_ONCE = 1_000


def load_missions(source: str) -> list[str]:
    """The missions of "missions", "missions/train-N", "missions/held-out-N", or a text file.

    N is a split's seed. A file has one mission a line.
    """
    if source == "missions":
        return list(MISSIONS)
    if split := re.fullmatch(r"missions/(train|held-out)-(\d+)", source):
        return split_missions(int(split[2]))[split[1] == "held-out"]
    if not Path(source).is_file():
        raise ValueError(
            f"{source!r} is no file of missions, and not missions, missions/train-N or "
            "missions/held-out-N"
        )
    missions = {number: line.strip() for number, line in read_lines(source)}
    for number, mission in missions.items():
        try:
            mission_number(mission)
        except ValueError as error:
            raise ValueError(f"{source}, line {number}: {error}") from None
    if not missions:
        raise ValueError(f"{source} holds no mission")
    return list(missions.values())


def score_missions(
    agent: MissionAgent,
    missions: Sequence[str] = MISSIONS,
    episodes: int = 1620,
    seed: int = 0,
    batched: bool = False,
    parse: Callable[[str], Any] | None = None,
) -> Scores:
    """Plays the missions in turn. A mission that the agent refuses counts as a time-out.

    Args:
        agent: The agent.
        missions: Some of the 162.
        episodes: How many to play.
        seed: Fixes the order and the layouts.
        batched: Whether to use the batched rooms and skip the optimum, for speed, or minigrid.
        parse: Reads missions in place of the agent's own parser.

    Returns:
        The scores of any agent, where a violation is a wrong pick-up. An agent that composes also
        gets the shares of missions that it `refused`, and that it read as an `equivalent`
        expression: one that wants exactly the goals that pay.
    """
    if episodes < 1:
        raise ValueError(f"the number of episodes must be at least 1, not {episodes}")
    numbers = np.array([mission_number(mission) for mission in missions])
    readings = [_read(parse or agent.parse, mission) for mission in missions]
    rng = np.random.default_rng(seed)
    order = np.resize(rng.permutation(len(missions)), episodes)
    parts = []
    fewest: list[int] = []
    for chosen in np.array_split(order, -(-episodes // _EPISODES_AT_ONCE)):
        rooms: Rooms | MinigridRooms
        if batched:
            rooms = Rooms(numbers[chosen], rng)
        else:
            rooms = MinigridRooms(numbers[chosen], rng.integers(2**62, size=len(chosen)))
            fewest += map(fewest_steps, rooms.layouts, PAYS[numbers[chosen]])
        parts.append(play_out(agent, rooms, [readings[place] for place in chosen]))
    goals, paid, steps = map(np.concatenate, zip(*parts, strict=True))
    outcomes = np.select([paid, goals != NO_GOAL], [1, -1]).astype(np.int8)
    scores = Episodes(order, outcomes, steps, None if batched else np.array(fewest)).scores()
    if isinstance(agent, Composer):
        desired = agent.desired_goals().__getitem__
        equivalent = [
            reading is not None and np.array_equal(reading.evaluate(desired, LOGIC), pays)
            for reading, pays in zip(readings, PAYS[numbers], strict=True)
        ]
        scores["equivalent"] = float(np.mean(equivalent))
        scores["refused"] = readings.count(None) / len(readings)
    return scores


def _read(parse: Callable[[str], Any], mission: str) -> Any:
    try:
        return parse(mission)
    except UnreadableMissionError:
        return None
