"""One mission in minigrid, step by step, for people to watch."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from PIL import Image, ImageDraw, ImageFont
from rich.text import Text

from radzoo.cerlla.agent import Cerlla
from radzoo.cerlla.composition import Composer
from radzoo.cerlla.expressions import LOGIC
from radzoo.cerlla.mission_agent import MissionAgent
from radzoo.envs.babyai.missions import GOALS, PAYS, mission_number
from radzoo.envs.babyai.optimum import fewest_steps
from radzoo.envs.babyai.pickup_env import PickupEnv
from radzoo.envs.babyai.rooms import NO_GOAL, Action
from radzoo.envs.pictures import INK, PAPER

_TILE, _CAPTION_LINES = 48, 6
_STYLES = {"purple": "magenta", "grey": "bright_black"}


@dataclass(frozen=True)
class Scene:
    """The episode after some step. `env` is live, so draw it before taking the next scene."""

    env: PickupEnv
    task: str
    reading: str
    moves: tuple[str, ...]
    verdict: str | None

    def text(self) -> Text:
        """The room for a terminal, with its objects numbered and listed beside it."""
        env, text = self.env, Text()
        things = env.get_room(0, 0).objs
        labels = [
            Text(f"{number} {thing.color} {thing.type}", _STYLES.get(thing.color, thing.color))
            for number, thing in enumerate(things, 1)
        ]
        for y in range(env.height):
            for x in range(env.width):
                thing = env.grid.get(x, y)
                if (x, y) == tuple(env.agent_pos):
                    text.append(">v<^"[env.agent_dir], "bold reverse")
                elif thing in things:
                    text.append(labels[things.index(thing)][:1])
                else:
                    text.append("." if thing is None else "#", "dim")
                text.append(" " * (x < env.width - 1))
            text.append(Text("   ") + labels[y - 1] if 0 < y <= len(labels) else "").append("\n")
        return text.append("\n".join(self._progress()))

    def image(self) -> Image.Image:
        """The room above the mission, how it was read, and the latest move."""
        room = Image.fromarray(self.env.get_frame(highlight=False, tile_size=_TILE))
        image = Image.new("RGB", (room.width, room.height + 20 + 19 * _CAPTION_LINES), PAPER)
        image.paste(room)
        parts = [self.task, f"Read as: {self.reading}", self.verdict or self._progress(last=1)[0]]
        lines = [line for part in parts for line in textwrap.wrap(part, room.width // 8)]
        caption, font = "\n".join(lines[:_CAPTION_LINES]), ImageFont.load_default(15)
        ImageDraw.Draw(image).multiline_text((10, room.height + 10), caption, INK, font)
        return image

    def _progress(self, last: int = 0) -> list[str]:
        step = f"step {len(self.moves)}  {', '.join(self.moves[-last:])}".rstrip()
        return [step, self.verdict] if self.verdict else [step]


def describe_reading(agent: MissionAgent, mission: str) -> str:
    """How an agent understands a mission. Raises ValueError if it does not."""
    reading = agent.parse(mission)
    return f"{reading} ({agent.in_words(reading)})" if isinstance(agent, Cerlla) else str(reading)


def play_mission(agent: MissionAgent, mission: str, seed: int) -> Iterator[Scene]:
    """Runs one episode. Beyond the 162 missions, an agent's own reading says what pays."""
    reading, env, judge = describe_reading(agent, mission), PickupEnv(), "the mission"
    try:
        pays = PAYS[mission_number(mission)]
    except ValueError:
        if not isinstance(agent, Composer):
            raise
        pays = agent.parse(mission).evaluate(agent.desired_goals().__getitem__, LOGIC)
        if not pays.any():
            raise ValueError(f"no object fits {mission!r}") from None
        judge = "its reading"
    observation, _ = env.reset(seed=seed, options={"mission": mission, "pays": pays})
    fewest = fewest_steps(env.layout, pays)
    best = f"The optimum is {fewest}." if fewest >= 0 else "No agent could win in this room."
    moves: list[str] = []
    over = False
    while not over:
        yield Scene(env, mission, reading, tuple(moves), None)
        action = Action(agent.act(observation["image"][None], [mission])[0])
        observation, _, ended, out_of_time, info = env.step(action)
        moves.append(action.name.lower())
        over = ended or out_of_time
    steps = f"{len(moves)} step{'s' * (len(moves) != 1)}"
    verdict = f"Out of time after {steps}. {best}"
    if info["goal"] != NO_GOAL:
        ending, fits = ("Achieved in", "fits") if info["is_success"] else ("Failed after", "misses")
        verdict = f"{ending} {steps}: the {' '.join(GOALS[info['goal']])} {fits} {judge}. {best}"
    yield Scene(env, mission, reading, tuple(moves), verdict)
