"""Scores an agent on missions, beside the optimum, and checks how it read them."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from radzoo.cerlla.composition import Composer
from radzoo.cerlla.episodes import ReadingActor, play_out
from radzoo.cerlla.expressions import LOGIC
from radzoo.cerlla.local_parser import UnreadableMissionError
from radzoo.cerlla.mission_agent import MissionAgent
from radzoo.envs.babyai.missions import (
    MISSIONS,
    goal_mask,
    mission_number,
    mission_tasks,
    split_grouped_missions,
    split_missions,
)
from radzoo.envs.babyai.world import RoomWorld
from radzoo.rl.evaluation import take_turns
from radzoo.rl.scores import Episodes, Scores
from radzoo.storage import read_lines

_EPISODES_A_ROUND = 1_000


def load_missions(source: str) -> list[str]:
    """The missions of "missions", "missions/train-N", "missions/held-out-N", or a text file.

    N is a split's seed, and "missions/grouped-train" and "missions/grouped-held-out" have both AND
    and OR. A file has one mission a line.
    """
    if source == "missions":
        return list(MISSIONS)
    if split := re.fullmatch(r"missions/(train|held-out)-(\d+)", source):
        train, held_out = split_missions(int(split[2]))
        return train if split[1] == "train" else held_out
    if split := re.fullmatch(r"missions/grouped-(train|held-out)", source):
        train, held_out = split_grouped_missions()
        return train if split[1] == "train" else held_out
    if not Path(source).is_file():
        raise ValueError(
            f"{source!r} is no file of missions, and not missions, missions/train-N, "
            "missions/held-out-N, missions/grouped-held-out, fetch, fetch/english or "
            "BabyAI-PickupDist-v0"
        )
    missions = {number: line.strip() for number, line in read_lines(source)}
    for number, mission in missions.items():
        try:
            mission_number(mission, grouped=True)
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
        missions: Some of the 162, or of the grouped ones.
        episodes: How many to play.
        seed: Fixes the order and the layouts.
        batched: Whether to use the batched rooms and skip the optimum, for speed, or minigrid.
        parse: Reads missions in place of the agent's own parser.

    Returns:
        The scores of any agent, where a violation is a wrong pick-up. An agent that composes also
        gets the shares of missions that it `refused`, and that it read as an `equivalent`
        expression: one that wants exactly the goals that are right.
    """
    readings = [_read(parse or agent.parse, mission) for mission in missions]
    tasks = mission_tasks(missions)
    world = RoomWorld(minigrid=not batched)
    rng = np.random.default_rng(seed)
    rounds = take_turns(np.arange(len(missions)), episodes, _EPISODES_A_ROUND, rng)
    actor = ReadingActor(agent, readings)
    parts = [play_out(world, tasks, actor, chosen, rng, search=not batched) for chosen in rounds]
    scores = Episodes.join(parts, np.concatenate(rounds)).scores()
    if isinstance(agent, Composer):
        desired = agent.desired_goals().__getitem__
        equivalent = [
            reading is not None and np.array_equal(reading.evaluate(desired, LOGIC), mask)
            for reading, mask in zip(readings, map(goal_mask, tasks), strict=True)
        ]
        scores["equivalent"] = float(np.mean(equivalent))
        scores["refused"] = readings.count(None) / len(readings)
    return scores


def _read(parse: Callable[[str], Any], mission: str) -> Any:
    try:
        return parse(mission)
    except UnreadableMissionError:
        return None
