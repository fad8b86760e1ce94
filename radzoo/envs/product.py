"""The product of a world with tasks: progression, reward and termination."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from radzoo.envs.world import World
from radzoo.tasks.alphabet import require_same
from radzoo.tasks.batch import Indices, TaskBatch
from radzoo.tasks.compound import Goal
from radzoo.tasks.rewards import Rewards
from radzoo.tasks.tracker import Labels, Tracker


class Step(NamedTuple):
    """What one step did in each copy.

    Attributes:
        labels: What it carried.
        rewards: What it paid.
        terminated: Whether the task or the world has ended the episode.
        truncated: Whether time ran out first.
        success: Whether the task is achieved.
        violation: Whether it has failed.
        marks: +1 for an accepting visit of an endless task, and -1 for a break of its stay.
    """

    labels: Labels
    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    success: NDArray[np.bool_]
    violation: NDArray[np.bool_]
    marks: NDArray[np.int64]


class Product:
    """Copies of a world, each pursuing a task.

    Args:
        world: The world.
        tasks: The pool that episodes draw their tasks from, uniformly.
        count: The number of copies.
        seed: Seeds the maps and the draws.
        rewards: What steps pay.

    Attributes:
        batch: The pool, followed by any tasks still under way from an earlier pool.
        states: For each copy, the state of `batch` that is its remaining task.
        steps: How long each episode has run.
    """

    batch: TaskBatch
    tracker: Tracker

    def __init__(
        self,
        world: World,
        tasks: TaskBatch,
        count: int,
        seed: Any = None,
        rewards: Rewards | None = None,
    ) -> None:
        self.rewards = rewards
        self.world, self.copies = world, world.start(count)
        self.rng = np.random.default_rng(seed)
        self.states, self.steps = np.zeros(count, np.int64), np.zeros(count, np.int64)
        self._adopt(tasks)
        self._track(tasks)
        self.reset(np.arange(count))

    def draw_from(self, tasks: TaskBatch) -> None:
        """Changes the pool. Episodes under way keep their tasks."""
        if tasks is self.batch:
            return
        ongoing, states = self.batch.holding(self.states)
        self._adopt(tasks)
        self._track(TaskBatch.join([tasks, ongoing]))
        self.states = states + len(tasks.outcomes)

    def reset(self, which: Indices, tasks: Indices | None = None) -> None:
        """Starts new episodes in some copies, on drawn tasks or on these ones of the pool."""
        self.copies.reset(which, self.rng)
        if tasks is None:
            drawn = (self.rng.random(len(which)) * len(self._starts)).astype(np.int64)
            self.states[which] = self._starts[drawn]
        else:
            self.states[which] = self.batch.starts[tasks]
        self.steps[which] = 0

    def step(self, actions: NDArray[Any]) -> Step:
        """Acts in every copy. Copies that finish stay finished until they are reset."""
        labels = self.copies.step(actions)
        progress = self.tracker.step(self.states, labels, self._context)
        self.states[:] = progress.states
        self.steps += 1
        terminated = progress.terminal | self.copies.terminated
        truncated = ((self.steps >= self.world.max_steps) | self.copies.truncated) & ~terminated
        violation = progress.terminal & ~progress.success
        rewards = progress.rewards
        if self.tracker.rewards.shaping:
            rewards -= self.tracker.forfeit(self.states) * terminated
        return Step(
            labels,
            rewards.astype(np.float32),
            terminated,
            truncated,
            progress.success,
            violation,
            progress.marks,
        )

    def remaining(self) -> list[Goal]:
        """Each copy's remaining task."""
        return [self.tracker.remainder(state) for state in self.states.tolist()]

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
            self._track(pool)
        else:
            ongoing = TaskBatch.from_plain(state["ongoing"], pool.machines.computed.values())
            self._track(TaskBatch.join([pool, ongoing]))
            self.states = np.array(state["states"]) + len(pool.outcomes)

    def _adopt(self, tasks: TaskBatch) -> None:
        require_same(self.world.alphabet, tasks.alphabet)
        starts = tasks.starts[tasks.playable]
        if not len(starts):
            raise ValueError("every task is achieved or failed from the start")
        self._pool, self._starts = tasks, starts

    def _track(self, batch: TaskBatch) -> None:
        self.batch = batch
        self.tracker = Tracker(self.world.alphabet, self.rewards)
        self.tracker.add(batch)

    def _context(self, copy: int) -> tuple[Any, dict[str, Any]]:
        return self.copies.observe()[copy], {}
