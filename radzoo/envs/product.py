"""The product of a world with tasks: progression, reward and termination."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from radzoo.envs.world import World
from radzoo.tasks.alphabet import require_same
from radzoo.tasks.batch import Indices, TaskBatch
from radzoo.tasks.task import Task


class Outcome(NamedTuple):
    """What one step did in each copy."""

    symbols: Indices
    reward: NDArray[np.int8]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]


class Product:
    """Copies of a world, each pursuing a task. Achieving it pays +1, and failing it -1.

    Args:
        world: The world.
        tasks: The pool that episodes draw their tasks from, uniformly.
        count: The number of copies.
        seed: Seeds the maps and the draws.

    Attributes:
        batch: The pool, followed by any tasks still under way from an earlier pool.
        states: For each copy, the state of `batch` that is its remaining task.
        steps: How long each episode has run.
    """

    batch: TaskBatch

    def __init__(self, world: World, tasks: TaskBatch, count: int, seed: Any = None) -> None:
        self.world, self.copies = world, world.start(count)
        self.rng = np.random.default_rng(seed)
        self.states, self.steps = np.zeros(count, np.int64), np.zeros(count, np.int64)
        self._adopt(tasks)
        self.reset(np.arange(count))

    def draw_from(self, tasks: TaskBatch) -> None:
        """Changes the pool. Episodes under way keep their tasks."""
        if tasks is self._pool:
            return
        ongoing, states = self.batch.holding(self.states)
        self._adopt(tasks)
        self.batch, self.states = TaskBatch.join([tasks, ongoing]), states + len(tasks.outcomes)

    def reset(self, which: Indices, tasks: Indices | None = None) -> None:
        """Starts new episodes in some copies, on drawn tasks or on these ones of the pool."""
        self.copies.reset(which, self.rng)
        if tasks is None:
            drawn = (self.rng.random(len(which)) * len(self._starts)).astype(np.int64)
            self.states[which] = self._starts[drawn]
        else:
            self.states[which] = self.batch.starts[tasks]
        self.steps[which] = 0

    def step(self, actions: NDArray[Any]) -> Outcome:
        """Acts in every copy. Copies that finish stay finished until they are reset."""
        symbols = self.copies.step(actions)
        self.states[:] = self.batch.successors[self.states, symbols]
        self.steps += 1
        reward = self.batch.outcomes[self.states]
        terminated = (reward != 0) | self.copies.terminated
        truncated = ((self.steps >= self.world.max_steps) | self.copies.truncated) & ~terminated
        return Outcome(symbols, reward, terminated, truncated)

    def remaining(self) -> list[Task]:
        """Each copy's remaining task."""
        return [self.batch.remainder(state) for state in self.states]

    def state_dict(self) -> dict[str, Any]:
        """Everything but the pool, as plain data."""
        ongoing, states = self.batch.holding(self.states)
        return {
            "copies": self.copies.state_dict(),
            "rng": self.rng.bit_generator.state,
            "ongoing": ongoing.to_plain(),
            "states": states.tolist(),
            "numbers": self.states.tolist(),
            "steps": self.steps.tolist(),
        }

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Returns to a saved state, keeping the present pool."""
        self.copies.load_state_dict(state["copies"])
        self.rng.bit_generator.state = state["rng"]
        pool, self.states, self.steps = (
            self._pool,
            np.array(state["numbers"]),
            np.array(state["steps"]),
        )
        # A fixed pool stays the whole batch, as an encoder's rounding depends on the batch.
        inside = self.states.max() < len(pool.outcomes)
        if inside and pool.holding(self.states)[0].to_plain() == state["ongoing"]:
            self.batch = pool
        else:
            self.batch = TaskBatch.join([pool, TaskBatch.from_plain(state["ongoing"])])
            self.states = np.array(state["states"]) + len(pool.outcomes)

    def _adopt(self, tasks: TaskBatch) -> None:
        require_same(self.world.alphabet, tasks.alphabet)
        starts = tasks.starts[tasks.sizes > 1]
        if not len(starts):
            raise ValueError("every task is achieved or failed from the start")
        self._pool, self.batch, self._starts = tasks, tasks, starts
