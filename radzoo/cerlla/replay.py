"""One mission or task in minigrid, step by step, for people to watch."""

from dataclasses import replace
from itertools import compress

from radzoo.cerlla.agent import Cerlla
from radzoo.cerlla.composition import Composer
from radzoo.cerlla.episodes import ReadingActor
from radzoo.cerlla.expressions import LOGIC
from radzoo.cerlla.mission_agent import MissionAgent
from radzoo.envs.babyai.missions import GOALS, mission_tasks, pick_up_task
from radzoo.envs.babyai.world import FetchWorld, RoomWorld
from radzoo.envs.frames import Frames
from radzoo.rl.actors import AgentActor
from radzoo.rl.replay import watch
from radzoo.tasks import Task


def describe_reading(agent: MissionAgent, mission: str) -> str:
    """How an agent understands a mission. Raises ValueError if it does not."""
    reading = agent.parse(mission)
    return f"{reading} ({agent.in_words(reading)})" if isinstance(agent, Cerlla) else str(reading)


def play_mission(agent: MissionAgent, mission: str, seed: int, pictures: bool = True) -> Frames:
    """Runs one episode. Beyond the 162 missions, an agent's own reading says what is right."""
    caption = f"{mission}\nRead as: {describe_reading(agent, mission)}"
    reading = agent.parse(mission)
    try:
        (task,) = mission_tasks([mission])
        standard = "the mission"
    except ValueError:
        if not isinstance(agent, Composer):
            raise
        wanted = reading.evaluate(agent.desired_goals().__getitem__, LOGIC)
        if not wanted.any():
            raise ValueError(f"no object fits {mission!r}") from None
        task = pick_up_task(" | ".join(" & ".join(goal) for goal in compress(GOALS, wanted)))
        standard = "its reading"
    actor = ReadingActor(agent, [reading])
    for frame in watch(RoomWorld(minigrid=True), actor, task, seed, pictures, lambda _: caption):
        if frame.label:
            fits = "fits" if frame.task.achieved else "misses"
            picked = f"The {' '.join(frame.label)} {fits} {standard}."
            frame = replace(frame, verdict=f"{picked} {frame.verdict}")
        yield frame


def play_task(agent: Composer, task: Task, seed: int, pictures: bool = True) -> Frames:
    """Runs one episode of `radzoo/BabyAIFetch-v0`, in a room that is laid out for the task."""
    return watch(FetchWorld(minigrid=True), AgentActor(agent), task, seed, pictures)
