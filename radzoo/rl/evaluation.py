"""Scores an agent, beside the best that any agent could do on the same episodes."""

import os
from collections.abc import Iterable
from typing import Any

import numpy as np

from radzoo.envs.product import Pool, Product, as_pool, playable
from radzoo.envs.world import World
from radzoo.nn.agent import Agent
from radzoo.rl.actors import AgentActor, ConditionedActor
from radzoo.rl.episode_loop import EpisodeLoop
from radzoo.rl.scores import Episodes, Scores, wilson_interval
from radzoo.storage import PathLike
from radzoo.tasks.batch import Indices, TaskBatch, TaskLike
from radzoo.tasks.sources import load_tasks
from radzoo.tasks.task_set import TaskSet

__all__ = ["Episodes", "Scores", "evaluate", "run_episodes", "take_turns", "wilson_interval"]

_EPISODES_A_ROUND = 2_000


def evaluate(
    agent: Any,
    tasks: TaskBatch | Iterable[TaskLike] | TaskLike | PathLike,
    episodes: int = 1000,
    seed: int = 0,
    world: World | None = None,
) -> Scores:
    """An agent's metrics, as `radzoo evaluate` gives them.

    `run_episodes` describes the arguments, but `tasks` may also be one task, a file, or a name such
    as a suite's.
    """
    world = world or agent.world
    if isinstance(tasks, str | os.PathLike):
        tasks = load_tasks(tasks, world.alphabet, episodes, seed, exclusive=world.exclusive)
    elif not isinstance(tasks, Iterable):
        tasks = [tasks]
    if isinstance(tasks, TaskSet) and isinstance(agent, Agent):
        agent.head.study(tasks)  # a text head reads the rows' vectors
    return run_episodes(agent, tasks, episodes, seed, world).scores()


def run_episodes(
    agent: Any,
    tasks: TaskBatch | Iterable[TaskLike],
    episodes: int = 1000,
    seed: int = 0,
    world: World | None = None,
    believed: TaskBatch | Iterable[TaskLike] | None = None,
) -> Episodes:
    """Plays episodes to their ends. The non-trivial tasks take turns, in a shuffled order.

    Args:
        agent: An `Agent`, which samples or not as its `greedy` says; or anything with its `act`.
        tasks: The tasks that score the episodes, as a batch, a list or a `TaskSet`. They may be
            finite, endless, compounds or reward machines.
        episodes: How many to play.
        seed: Fixes the order, the maps and the sampled actions.
        world: Where to play; by default, where the agent was trained.
        believed: For each task, a conditioning task that the agent is shown in its place. The
            agent gives up once that is decided, which counts as a time-out.

    Returns:
        How each episode went. Its `scores()` are the metrics.
    """
    world = world or agent.world
    pool = as_pool(tasks, world.alphabet)
    conditioning = None if believed is None else as_pool(believed, world.alphabet)
    if conditioning is not None and len(conditioning) != len(pool):
        raise ValueError(f"{len(pool)} tasks need as many conditioning tasks: {len(conditioning)}")
    rng = np.random.default_rng(seed)
    rounds = take_turns(playable(pool), episodes, _EPISODES_A_ROUND, rng)
    parts = []
    for chosen in rounds:
        distinct, places = np.unique(chosen, return_inverse=True)
        count = min(len(chosen), world.max_copies or len(chosen))
        with Product(world, _select(pool, distinct), count, rng) as product:
            product.reset(np.arange(count), places[:count])
            actor = AgentActor(agent)
            if conditioning is not None:
                actor = ConditionedActor(agent, product, _select(conditioning, distinct))
            parts.append(EpisodeLoop(product, actor, places).run())
    return Episodes.join(parts, np.concatenate(rounds))


def take_turns(
    tasks: Indices, episodes: int, most_at_once: int, rng: np.random.Generator
) -> list[Indices]:
    """Each episode's task, going round these in a shuffled order, cut into rounds of like size."""
    if episodes < 1:
        raise ValueError(f"the number of episodes must be at least 1, not {episodes}")
    order = np.resize(rng.permutation(tasks), episodes)
    return np.array_split(order, -(-episodes // most_at_once))


def _select(pool: Pool, places: Indices) -> Pool:
    return pool.select(places) if isinstance(pool, TaskBatch) else [pool[i] for i in places]
