"""The product of a world with tasks: progression, reward and termination."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from radzoo.envs.world import Flags, World
from radzoo.tasks.alphabet import Alphabet
from radzoo.tasks.automata.moves import members
from radzoo.tasks.automata.roles import Analysis
from radzoo.tasks.batch import Indices, TaskBatch, TaskLike
from radzoo.tasks.compound import Compound, Goal, as_goal
from radzoo.tasks.rewards import Rewards
from radzoo.tasks.specification import Specification
from radzoo.tasks.task_set import is_single, listed
from radzoo.tasks.tracker import Labels, Tracker

Pool = TaskBatch | list[Goal]
"""Tasks for episodes. A list keeps its compounds apart, where a batch holds their products."""


def as_pool(tasks: TaskBatch | Iterable[TaskLike], names: Alphabet) -> Pool:
    """A batch of these tasks, or a list if any is a compound, matched to a world's names."""
    if isinstance(tasks, TaskBatch) and tasks.alphabet == names:
        return tasks
    if is_single(tasks):
        raise ValueError(f"expected a list of tasks, not one {type(tasks).__name__}")
    goals = [as_goal(task).over(names) for task in listed(tasks)]
    return goals if any(isinstance(goal, Compound) for goal in goals) else TaskBatch.of(goals)


def playable(pool: Pool) -> Indices:
    """The places of the tasks that can start an episode, of which there must be one."""
    if isinstance(pool, TaskBatch):
        places = pool.playable
    else:
        places = np.flatnonzero([not goal.trivial for goal in pool])
    if not len(places):
        raise ValueError("every task is achieved or failed from the start")
    return places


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
    terminated: Flags
    truncated: Flags
    success: Flags
    violation: Flags
    marks: Indices


class Product:
    """Copies of a world, each pursuing a task. A `with` block closes them.

    Args:
        world: The world.
        tasks: The pool that episodes draw their tasks from, uniformly.
        count: The number of copies.
        seed: Seeds the maps and the draws.
        rewards: What steps pay.
        first: Each copy's first task, as a place in the pool; by default they are drawn.
        max_steps: Cuts episodes off at this length, if it is shorter than the world's limit.
        end_lost: Whether to terminate an episode once its task needs a name that is `Copies.gone`.

    Attributes:
        states: For each copy, the state of `tracker` that is its remaining task.
        steps: How long each episode has run.
    """

    pool: Pool
    tracker: Tracker
    _needed: Flags | None

    def __init__(
        self,
        world: World,
        tasks: TaskBatch | Iterable[TaskLike],
        count: int,
        seed: Any = None,
        rewards: Rewards | None = None,
        first: Indices | None = None,
        max_steps: int | None = None,
        end_lost: bool = False,
    ) -> None:
        self.world = world
        self.max_steps = min(world.max_steps, max_steps or world.max_steps)
        self.end_lost = end_lost
        self.rewards = rewards
        self.rng = np.random.default_rng(seed)
        self.states = np.zeros(count, np.int64)
        self.steps = np.zeros(count, np.int64)
        self._given = tasks
        self._track(as_pool(tasks, world.alphabet))
        self.copies = world.start(count)
        try:
            self.reset(np.arange(count), first)
        except BaseException:
            self.close()
            raise

    @property
    def batch(self) -> TaskBatch:
        """The pool and then any tasks still under way from an earlier one, numbered as `states`."""
        if not isinstance(self._tracked, TaskBatch):
            raise ValueError("this needs the compounds' products: give TaskBatch.of(tasks)")
        return self._tracked

    def draw_from(self, tasks: TaskBatch) -> None:
        """Changes the pool. Episodes under way keep their tasks."""
        # Dropping finished tasks each time numbers a kept pool as a resumed run would.
        if tasks is self._given and self._tracked is self.pool:
            return
        ongoing, states = self.batch.holding(self.states)
        self._track(as_pool(tasks, self.world.alphabet), ongoing)
        self._given = tasks
        self.states = states + len(self.batch.outcomes) - len(ongoing.outcomes)

    def reset(self, which: Indices, tasks: Indices | None = None) -> None:
        """Starts new episodes in some copies, on drawn tasks or on these ones of the pool."""
        if not self.world.reads_tasks:
            self.copies.reset(which, self.rng)
        if tasks is None:
            drawn = (self.rng.random(len(which)) * len(self._playable)).astype(np.int64)
            tasks = self._playable[drawn]
        self.states[which] = self._starts[tasks]
        self.steps[which] = 0
        if self.world.reads_tasks:
            goals = [self.tracker.remainder(state) for state in self.states[which].tolist()]
            self.copies.reset_for(which, goals, self.rng)

    def step(self, actions: NDArray[Any]) -> Step:
        """Acts in every copy. Copies that finish stay finished until they are reset."""
        labels = self.copies.step(actions)
        progress = self.tracker.step(self.states, labels, self.copies.context)
        self.states[:] = progress.states
        self.steps += 1
        terminated = progress.terminal | self.copies.terminated
        if self.end_lost:
            terminated |= self._lost()
        out_of_time = (self.steps >= self.max_steps) | self.copies.truncated
        rewards = progress.rewards
        if self.tracker.rewards.shaping:
            rewards -= self.tracker.forfeit(self.states) * terminated
        return Step(
            labels=labels,
            rewards=rewards.astype(np.float32),
            terminated=terminated,
            truncated=out_of_time & ~terminated,
            success=progress.success,
            violation=progress.terminal & ~progress.success,
            marks=progress.marks,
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
        self.states = np.array(state["numbers"])
        self.steps = np.array(state["steps"])
        pool = TaskBatch.of(self.pool)
        # A fixed pool stays the whole batch, as an encoder's rounding depends on the batch.
        inside = self.states.max() < len(pool.outcomes)
        if inside and pool.holding(self.states)[0].to_plain() == state["ongoing"]:
            self._track(pool)
        else:
            computed = pool.machines.computed.values()
            self._track(pool, TaskBatch.from_plain(state["ongoing"], computed))
            self.states = np.array(state["states"]) + len(pool.outcomes)

    def close(self) -> None:
        """Closes the copies."""
        self.copies.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _lost(self) -> Flags:
        if (gone := self.copies.gone()) is None:
            raise ValueError(
                f"{type(self.world).__name__} does not say which names are gone, so it cannot "
                "end lost episodes"
            )
        if self._needed is None:
            self._needed = np.concatenate([_needed_names(task) for task in self.batch])
        return np.asarray((self._needed[self.states] & gone).any(1))

    def _track(self, pool: Pool, ongoing: TaskBatch | None = None) -> None:
        self._needed = None
        self._playable = playable(pool)
        self.pool = pool
        self._tracked = pool if ongoing is None else TaskBatch.join([TaskBatch.of(pool), ongoing])
        self.tracker = Tracker(self.world.alphabet, self.rewards)
        self._starts = self.tracker.add(self._tracked)


@lru_cache(4096)  # a pool is tracked anew at each iteration
def _needed_names(task: Specification) -> Flags:
    """`[states, names]`: the names without which each state's next gain cannot be had."""
    needed = np.zeros((task.n_states, len(task.alphabet)), bool)
    for state, names in enumerate(Analysis(task.machine).needed):
        needed[state, list(members(names))] = True
    return needed
