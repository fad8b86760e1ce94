"""Tasks and their vectors as plain arrays, for a training loop that has no torch in it."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from radzoo.adapters.progression import vectors_of
from radzoo.nn.agent import Agent
from radzoo.nn.caches import Encoder
from radzoo.nn.task_encoder import TaskEncoder
from radzoo.tasks.automata.packing import Machines
from radzoo.tasks.batch import Indices, TaskBatch
from radzoo.tasks.rewards import Rewards
from radzoo.tasks.samplers import Sampler
from radzoo.tasks.task_set import listed
from radzoo.tasks.tracker import Tracker

Arrays = dict[str, NDArray[Any]]


def bake(
    tasks: Any,
    encoder: Encoder | Agent | str | None = None,
    achieved_reward: float = 1.0,
    failed_reward: float = -1.0,
    *,
    visit_reward: float = 1.0,
    shaping: float = 0.0,
    discount: float = 0.99,
) -> Arrays:
    """Works out all that can happen to some tasks, and embeds each of their states.

    A step is a look-up at `[state, column]`. Over an alphabet, the column is the symbol's place,
    and the last is for a step with none. Over propositions, a state has a column for each of its
    edges, and a walk of `depth` tests finds the one that the step's `[names]` flags take:

        node = roots[state]
        for _ in range(depth):
            node = branches[node, int(flags[tests[node]])]

    Args:
        tasks: A task, a compound or a reward machine, or a list or `TaskSet` of them.
        encoder: As for `TaskWrapper`; or an `Agent`, for the vectors that its policy reads.
        achieved_reward: The reward for the step that achieves a task.
        failed_reward: The reward for the step that fails it. A reward machine pays its own.
        visit_reward: The reward for each accepting visit of an endless task.
        shaping: The scale of a potential-based reward for nearing the task's next goal.
        discount: The learner's discount, with which shaping leaves the best policy as it is.

    Returns:
        `starts`, `[tasks]`: each task's first state, in the order given.
        `vectors`, `[states, ...]`: the vector of what remains in each state.
        `outcomes`, `[states]`: +1 where the task is achieved, -1 where it has failed, and else 0.
        `forfeits`, `[states]`: what to take off the reward if the environment terminates there.
        `transitions`, `rewards`, `ends`, `successes` and `marks`, `[states, columns]`: a step's
        next state, its reward, whether the task ends the episode, whether it does so by being
        achieved, and +1 for an accepting visit or -1 for the break of a stay.
        Over propositions, also `roots` `[states]`, `tests` `[nodes]`, `branches` `[nodes, 2]` and
        the number `depth`.

    Example:
        >>> from radzoo import Task
        >>> baked = bake(Task.from_formula("!b U a", ["a", "b"]))
        >>> (start,) = baked["starts"]
        >>> rewards = baked["rewards"]
        >>> rewards[start].tolist()
        [1.0, -1.0, 0.0]
    """
    batch = _batch_of(tasks)
    tracker = Tracker(
        batch.alphabet, Rewards(achieved_reward, failed_reward, visit_reward, shaping, discount)
    )
    starts = tracker.add(batch)
    states = np.arange(len(batch.outcomes))
    n_names = len(batch.alphabet)
    if batch[0].exclusive:
        lookup: Arrays = {}
        columns: Iterable[Any] = (np.full(len(states), place) for place in range(n_names + 1))
    else:
        walks = _Walks(batch.machines)
        lookup = walks.arrays()
        columns = walks.steps_by_column(n_names)
    results = zip(*(tracker.step(states, labels) for labels in columns), strict=True)
    transitions, rewards, ends, successes, marks = map(np.column_stack, results)
    return lookup | {
        "starts": starts.astype(np.int32),
        "vectors": _vectors(batch, encoder),
        "outcomes": batch.outcomes.copy(),
        "forfeits": np.broadcast_to(tracker.forfeit(states), states.shape).astype(np.float32),
        "transitions": transitions.astype(np.int32),
        "rewards": rewards.astype(np.float32),
        "ends": ends,
        "successes": successes,
        "marks": marks.astype(np.int8),
    }


class _Walks:
    """Each state's decision diagram, copied so that its leaves are the state's own columns.

    The first nodes are the columns. They lead to themselves, so every walk can be equally long.
    """

    def __init__(self, machines: Machines) -> None:
        self._nodes = machines.nodes.tolist()
        self._roots = machines.roots.tolist()
        self._reached = [self._reach(root) for root in self._roots]
        self._steps = [[true for at, true in each.items() if at < 0] for each in self._reached]
        self._n_columns = max(map(len, self._steps))

    def arrays(self) -> Arrays:
        """`roots`, `tests`, `branches` and `depth`."""
        rows = [(0, column, column) for column in range(self._n_columns)]
        depths = [0] * self._n_columns
        roots = []
        for root, reached in zip(self._roots, self._reached, strict=True):
            leaves = [reference for reference in reached if reference < 0]
            places = {leaf: column for column, leaf in enumerate(leaves)}
            for node in sorted(reached.keys() - leaves):  # each after those that it refers to
                name, low, high = self._nodes[node]
                places[node] = len(rows)
                rows.append((name, places[low], places[high]))
                depths.append(1 + max(depths[places[low]], depths[places[high]]))
            roots.append(places[root])
        table = np.array(rows, np.int32)
        return {
            "roots": np.array(roots, np.int32),
            "tests": table[:, 0].copy(),
            "branches": table[:, 1:].copy(),
            "depth": np.array(max(depths), np.int32),
        }

    def steps_by_column(self, n_names: int) -> Iterator[NDArray[np.bool_]]:
        """For each column, `[states, names]` flags that lead to it. Spare columns repeat others."""
        for column in range(self._n_columns):
            flags = np.zeros((len(self._steps), n_names), np.bool_)
            for state, steps in enumerate(self._steps):
                flags[state, steps[column % len(steps)]] = True
            yield flags

    def _reach(self, root: int) -> dict[int, list[int]]:
        """A diagram's nodes and leaves, each with the true names of a step that gets there."""
        reached: dict[int, list[int]] = {root: []}
        waiting = [root]
        for reference in waiting:
            if reference >= 0:
                name, low, high = self._nodes[reference]
                for side, true in ((low, []), (high, [name])):
                    if side not in reached:
                        reached[side] = reached[reference] + true
                        waiting.append(side)
        return reached


def _batch_of(tasks: Any) -> TaskBatch:
    if isinstance(tasks, Sampler):
        raise ValueError(
            "arrays hold a fixed list of tasks: bake the sampler's sample(count, seed)"
        )
    batch = tasks if isinstance(tasks, TaskBatch) else TaskBatch.of(listed(tasks))
    machines = batch.machines
    if machines.exclusive.any() != machines.exclusive.all():
        raise ValueError(
            "some of these tasks are over an alphabet and some over propositions, whose columns "
            "differ: make them all with alphabet=, or all with propositions="
        )
    for reward in machines.computed.values():
        raise ValueError(f"the environment computes the reward {reward.name}, so no array holds it")
    return batch


@torch.no_grad()
def _vectors(batch: TaskBatch, encoder: Encoder | Agent | str | None) -> NDArray[np.float32]:
    states: Indices = np.arange(len(batch.outcomes))
    vectors = vectors_of(encoder, next((task for task in batch if not task.tabular), batch[0]))
    if isinstance(vectors.encoder, Agent):
        return vectors.encoder.embed_all(batch).float().numpy(force=True)
    if isinstance(vectors.encoder, TaskEncoder):  # it can share its work among a task's states
        return vectors.encoder.encode(batch, states).float().numpy(force=True)
    return vectors([batch.remainder(state) for state in states])
