"""One episode, step by step, for people to watch."""

import textwrap
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from radzoo.envs.frames import Frame, Frames
from radzoo.envs.product import Product
from radzoo.envs.world import Roles, World
from radzoo.rl.actors import Actor, AgentActor
from radzoo.rl.episode_loop import EpisodeLoop
from radzoo.rl.scores import Episodes
from radzoo.tasks.batch import TaskLike
from radzoo.tasks.compound import Compound, Goal, as_goal


def play(agent: Any, task: TaskLike, seed: int, pictures: bool = True) -> Frames:
    """Runs one episode in an agent's world, from before the first step to after the last.

    Args:
        agent: An `Agent`, or anything with its `world` and its `act`.
        task: A finite or endless task, a compound or a reward machine.
        seed: Fixes the map and the sampled actions.
        pictures: Whether to ask the world for pictures.

    Returns:
        The frames. Each has `image()` and `text()`, and the last has a `verdict`.
    """
    return watch(agent.world, AgentActor(agent), as_goal(task), seed, pictures)


def watch(
    world: World,
    actor: Actor,
    task: Goal,
    seed: int,
    pictures: bool = True,
    caption: Callable[[Goal], str] | None = None,
) -> Frames:
    """`play` for any actor. `caption` puts a remaining task into words."""
    if task.trivial:
        raise ValueError(f"the task is {'achieved' if task.achieved else 'failed'} before any step")
    caption = cache(caption or _to_do)
    roles = cache(_roles)
    label: tuple[str, ...] = ()
    with Product(world.for_rendering() if pictures else world, [task], 1, seed) as product:
        loop = EpisodeLoop(product, actor, np.zeros(1, np.int64))
        while True:
            (remaining,) = product.remaining()
            step = int(product.steps[0])
            yield Frame(
                step=step,
                task=remaining,
                label=label,
                progress=step / world.max_steps if task.endless else _progress(task, remaining),
                caption=caption(remaining) if loop.running else "",
                verdict=None if loop.running else _verdict(loop.run()),
                picture=product.copies.render(0, roles(remaining)) if pictures else None,
                drawing=product.copies.render_text(0, roles(remaining)),
            )
            if not loop.running:
                return
            (held,) = loop.step().labels
            places = np.flatnonzero(held) if held.ndim else [held]
            label = tuple(name for place, name in enumerate(world.alphabet) if place in places)


def in_words(task: Goal) -> str:
    """A task or a compound in English."""
    return (task.to_task() if isinstance(task, Compound) else task).describe()


def _to_do(task: Goal) -> str:
    return textwrap.shorten(f"To do: {in_words(task)}", 600)


def _steps_left(task: Goal) -> int:
    return task.steps_left if isinstance(task, Compound) else int(task.automaton.steps_left[0])


def _progress(task: Goal, remaining: Goal) -> float:
    if remaining.trivial:
        return 1.0 if remaining.achieved else 0.0
    if min(_steps_left(task), _steps_left(remaining)) < 1:  # a machine with nothing more to pay
        return 0.0
    return max(0.0, 1 - _steps_left(remaining) / _steps_left(task))


def _roles(task: Goal) -> Roles:
    """The names that would fail the task on their own, and those that would bring a gain nearer."""
    roles = {}
    if not task.trivial:
        for place, name in enumerate(task.alphabet):
            after = task.advance(name)
            if after.failed:
                roles[place] = -1
            elif _steps_after(task, name) < _steps_after(task, None):
                roles[place] = 1
    return roles


def _steps_after(task: Goal, name: str | None) -> float:
    """The fewest steps to the next gain once a step has carried this name; 0 if it is one."""
    after = task.advance(name)
    if not isinstance(task, Compound):
        machine = task.machine
        if machine.gains(*machine.step(0, [] if name is None else [task.alphabet.index(name)])):
            return 0
    return _steps_left(after) if _steps_left(after) >= 0 else np.inf


def _verdict(episode: Episodes) -> str:
    scores = episode.scores()
    if episode.outcomes[0]:
        ending = "Achieved in" if episode.outcomes[0] > 0 else "Failed after"
    elif scores["ended"]:
        ending = "The world ended the episode after"
    else:
        ending = "Lasted all" if "visits" in scores else "Out of time after"
    steps = "1 step" if episode.steps[0] == 1 else f"{episode.steps[0]} steps"
    sentences = [f"{ending} {steps}."]
    totals = {"return": "Return", "visits": "Accepting visits", "stay": "Last stay"}
    if all(scores.get(f"{best}stay") == scores.get(f"{best}visits") for best in ("", "optimal_")):
        del totals["stay"]  # as in a patrol, whose visits nothing breaks
    for name, words in totals.items():
        if name in scores:
            best = scores[f"optimal_{name}"]
            possible = "" if best is None else f", where {best:g} is possible"
            sentences.append(f"{words}: {scores[name]:g}{possible}.")
    if episode.fewest is not None and len(sentences) == 1:
        fewest = episode.fewest[0]
        sentences.append(
            f"The optimum is {fewest}." if fewest >= 0 else "No agent could win on this map."
        )
    return " ".join(sentences)
