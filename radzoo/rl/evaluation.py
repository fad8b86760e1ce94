"""Scores an agent, beside the best that any agent could do on the same episodes."""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray

from radzoo.envs.product import Product
from radzoo.envs.world import World
from radzoo.nn.agent import Agent
from radzoo.nn.indexing import rows
from radzoo.rl.optimum import fewest_steps
from radzoo.tasks.batch import Indices, TaskBatch

Scores = dict[str, float | None]

_EPISODES_AT_ONCE = 2_000


@dataclass(frozen=True)
class Episodes:
    """How each episode went.

    Attributes:
        tasks: Which task it had.
        outcomes: +1 for success, -1 for a violation, 0 for a time-out.
        steps: Its length.
        fewest: The optimum's length, -1 if it could not be won; None if the world has no optimum.
    """

    tasks: Indices
    outcomes: NDArray[np.int8]
    steps: Indices
    fewest: Indices | None

    def scores(self) -> Scores:
        """The summary that `radzoo evaluate` prints. A mean over no episodes is None."""
        won = self.outcomes > 0
        low, high = wilson_interval(int(won.sum()), len(won))
        scores = {
            "episodes": len(won),
            "success": _mean(won),
            "success_low": low,
            "success_high": high,
            "violation": _mean(self.outcomes < 0),
            "timeout": _mean(self.outcomes == 0),
            "mean_steps": _mean(self.steps[won]),
        }
        if self.fewest is None:
            return scores | {"optimal_success": None, "optimal_steps": None}
        solvable = self.fewest >= 0
        return scores | {
            "optimal_success": _mean(solvable),
            "optimal_steps": _mean(self.fewest[solvable]),
            "success_when_solvable": _mean(won[solvable]),
            "steps_ratio": float(self.steps[won].sum() / self.fewest[won].sum())
            if won.any()
            else None,
        }


def wilson_interval(successes: int, trials: int, z: float = 1.96) -> tuple[float, float]:
    """A 95% interval for a share, which stays sound near 0 and 1."""
    spread = z * (successes * (trials - successes) / trials + z * z / 4) ** 0.5
    centre, scale = successes + z * z / 2, trials + z * z
    return max(0.0, (centre - spread) / scale), min(1.0, (centre + spread) / scale)


@torch.no_grad()
def run_episodes(
    agent: Agent,
    tasks: TaskBatch,
    episodes: int = 1000,
    seed: int = 0,
    world: World | None = None,
    believed: TaskBatch | None = None,
) -> Episodes:
    """Plays episodes to their ends. The non-trivial tasks take turns, in a shuffled order.

    Args:
        agent: The agent, which samples or not as its `greedy` says.
        tasks: The tasks that judge the episodes.
        episodes: How many to play.
        seed: Fixes the order, the maps and the sampled actions.
        world: Where to play; by default, where the agent was trained.
        believed: For each task, what the agent is told in its place. The agent gives up once that
            is decided, which counts as a time-out.
    """
    if episodes < 1:
        raise ValueError(f"the number of episodes must be at least 1, not {episodes}")
    rng = np.random.default_rng(seed)
    order = np.resize(rng.permutation(np.flatnonzero(tasks.sizes > 1)), episodes)
    parts = []
    for chosen in np.array_split(order, -(-episodes // _EPISODES_AT_ONCE)):
        distinct, position = np.unique(chosen, return_inverse=True)
        product = Product(world or agent.world, tasks.select(distinct), len(chosen), rng)
        product.reset(np.arange(len(chosen)), position)
        told = product.batch if believed is None else believed.select(distinct)
        fewest = fewest_steps(product)
        parts.append((*_play(agent, product, told, told.starts[position], rng), fewest))
    outcomes, steps, optima = zip(*parts, strict=True)
    fewest = None if optima[0] is None else np.concatenate(optima)
    return Episodes(order, np.concatenate(outcomes), np.concatenate(steps), fewest)


def _play(
    agent: Agent, product: Product, told: TaskBatch, states: Indices, rng: np.random.Generator
) -> tuple[NDArray[np.int8], Indices]:
    read, count = agent.policy.read(agent.embed_all(told)), len(states)
    outcomes, steps = np.zeros(count, np.int8), np.zeros_like(states)
    actions = np.zeros((count, *product.world.action_space.shape), product.world.action_space.dtype)
    running = told.outcomes[states] == 0
    while len(live := np.flatnonzero(running)):
        observations = product.copies.observe()[live]
        actions[live] = agent.respond(observations, rows(read, states[live]), rng)
        symbols, reward, terminated, truncated = product.step(actions)[:4]
        states = told.successors[states, symbols].astype(np.int64)
        outcomes[live], steps[live] = reward[live], product.steps[live]
        running &= ~terminated & ~truncated & (told.outcomes[states] == 0)
    return outcomes, steps


def _mean(values: np.ndarray) -> float | None:
    return float(values.mean()) if len(values) else None
