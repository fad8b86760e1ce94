"""Steps specifications of every kind, for training, evaluation and the adapters."""

from bisect import bisect_right
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from radzoo.kernels import kernel
from radzoo.tasks.alphabet import Alphabet, Label, holding, require_same, too_many_names
from radzoo.tasks.automata.machine import ComputedReward
from radzoo.tasks.automata.packing import Machines
from radzoo.tasks.batch import Indices, TaskBatch
from radzoo.tasks.compound import Compound, Goal, as_goal
from radzoo.tasks.rewards import Rewards, edge_marks

Labels = NDArray[np.int64] | NDArray[np.bool_]
"""Steps: `[B]` places of symbols, with the number of names for none; or `[B, names]` flags."""

Context = Callable[[int], tuple[Any, Any]]
"""Gives the observation and the info of one row's step, for a reward that is computed."""

MAX_BYTES = 32 * 2**20
_ENTRY_BYTES = 400  # Python's own share of something that is remembered

# What `_follow` gives in place of an edge.
_DECIDED, _COMPOUND, _TOO_MANY_NAMES = -1, -2, -3


class Progress(NamedTuple):
    """What steps did: arrays `[B]` from `Tracker.step`, and plain numbers from `step_one`.

    Attributes:
        states: The states that they led to.
        rewards: What they paid.
        terminal: Whether the specification has ended the episode.
        success: Whether it ended by being achieved. A violation is `terminal` without it.
        marks: +1 for an accepting visit of an endless task, and -1 for a break of its stay.
    """

    states: Any
    rewards: Any
    terminal: Any
    success: Any
    marks: Any


class Tracker:
    """Numbers the states of many specifications, so that a step moves an integer.

    It holds no episode: callers keep each episode's state. A compound of finite tasks has no
    product here, and its states are numbered as episodes reach them.

    Args:
        names: The ordered names of every specification.
        rewards: What steps pay.
    """

    def __init__(self, names: Alphabet, rewards: Rewards | None = None) -> None:
        self.names = names
        self.rewards = rewards or Rewards()
        self._known_names = frozenset(names)
        self._clear()

    def add(self, tasks: TaskBatch | Iterable[Any]) -> Indices:
        """Each task's first state. The states of a batch that is added first keep their numbers."""
        if isinstance(tasks, TaskBatch):
            return self._add_batch(tasks) + tasks.starts
        return np.array([self.start(task) for task in tasks], np.int64)

    def start(self, task: Any) -> int:
        """One task's first state. A task that was added before is only looked up."""
        goal = as_goal(task)
        if goal not in self._starts:
            if isinstance(goal, Compound) and not goal.endless and not goal.trivial:
                self._starts[goal] = self._add_compound(goal)
            else:
                self._starts[goal] = self._add_batch(TaskBatch.of([goal]))
        return self._starts[goal]

    def step(self, states: Indices, labels: Labels, context: Context | None = None) -> Progress:
        """Takes one step from each state. One that is decided stays so, and pays nothing more."""
        flags = labels if labels.ndim == 2 else labels[:, None] == np.arange(len(self.names))
        if flags.shape != (len(states), len(self.names)):
            raise ValueError(
                f"expected labels for {len(states)} steps over {len(self.names)} names, "
                f"but got the shape {list(labels.shape)}"
            )
        edges = _follow(self._states.rows, self._nodes.rows, states, cast(NDArray[np.bool_], flags))
        moving = edges != _DECIDED
        for row in np.flatnonzero(edges < _DECIDED).tolist():
            if edges[row] == _TOO_MANY_NAMES:
                raise too_many_names(self.names, np.flatnonzero(flags[row]))
            edges[row] = self._compound_edge(int(states[row]), flags[row])
        targets, marks = self._edges.rows[edges].T
        targets = np.where(moving, targets, states)
        rewards = np.where(moving, self._pay.rows[edges], 0.0)
        if self.rewards.stay is not None:
            rewards[moving & (marks > 0) & (targets == states)] = self.rewards.stay
        if self.rewards.shaping:
            potentials = self._potentials.rows
            rewards += self.rewards.discount * potentials[targets] - potentials[states]
        if self._computed:
            self._add_computed(rewards, edges, context)
        outcomes = self._states.rows[targets, 1]
        return Progress(targets, rewards, outcomes != 0, outcomes > 0, np.where(moving, marks, 0))

    def step_one(self, state: int, label: Label, context: Context | None = None) -> Progress:
        """`step` for one episode, with a label as users give it. Results are remembered."""
        key: Any
        if label is None or type(label) is str:
            key = (state, label)
        elif isinstance(label, set | frozenset) and label <= self._known_names:
            key = (state, self._tested_in(state) & label)
        else:  # checked anew, since True and 1.0 would pass for 1 in a dictionary
            key = (state, holding(self.names, label))
        if (progress := self._remembered.get(key)) is None:
            flags = np.zeros((1, len(self.names)), bool)
            flags[0, list(holding(self.names, label))] = True
            arrays = self.step(np.array([state]), flags, context)
            progress = Progress._make(array.item() for array in arrays)
            if not self._computed:
                self._remembered[key] = progress
                self._bytes += _ENTRY_BYTES
        return progress

    def forfeit(self, states: Any) -> Any:
        """With shaping, what to take off the reward when a world terminates in these states."""
        return (
            self.rewards.discount * self._potentials.rows[states] if self.rewards.shaping else 0.0
        )

    def remainder(self, state: int) -> Goal:
        """What remains to be done in a state."""
        if (goal := self._remainders.get(state)) is None:
            block = bisect_right(self._offsets, state) - 1
            goal = self._batches[block].remainder(state - self._offsets[block])
            self._remainders[state] = goal
            self._bytes += goal.automaton.nbytes + _ENTRY_BYTES
        return goal

    @property
    def full(self) -> bool:
        """Whether a caller with no end of new tasks should `compact` it."""
        return self._bytes > MAX_BYTES

    def compact(self, states: Iterable[int]) -> Indices:
        """Forgets all but what remains in these states, and gives their new numbers."""
        ongoing = [self.remainder(int(state)) for state in states]
        self._clear()
        return self.add(ongoing)

    def __len__(self) -> int:
        return self._states.count

    def _clear(self) -> None:
        self._states = _Rows(np.int32, 4)  # its root, its outcome, and if exclusive, if a compound
        self._nodes = _Rows(np.int32, 3)
        self._edges = _Rows(np.int64, 2)  # its target and its mark
        self._pay = _Rows(np.float64)
        self._potentials = _Rows(np.float64)
        self._computed: dict[int, ComputedReward] = {}
        self._offsets: list[int] = []
        self._batches: list[TaskBatch] = []
        self._starts: dict[Goal, int] = {}
        self._remainders: dict[int, Goal] = {}
        self._remembered: dict[Any, Progress] = {}
        self._tested: dict[int, frozenset[str]] = {}
        self._compound_edges: dict[tuple[int, bytes], int] = {}
        self._bytes = 0

    def _add_batch(self, batch: TaskBatch) -> int:
        require_same(self.names, batch.alphabet)
        offset = len(self)
        machines = batch.machines
        moved = machines.after(offset, self._nodes.count, self._edges.count)
        compound = np.zeros_like(moved.roots)
        self._states.add(np.column_stack([moved.roots, moved.outcomes, moved.exclusive, compound]))
        self._nodes.add(moved.nodes)
        self._edges.add(np.column_stack([moved.targets, edge_marks(machines)]))
        self._pay.add(self.rewards.of_edges(machines))
        if self.rewards.shaping:
            self._potentials.add(self.rewards.potentials(batch.steps_left))
        self._computed |= moved.computed
        self._offsets.append(offset)
        self._batches.append(batch)
        self._bytes += 10 * _ENTRY_BYTES + 100 * (len(moved.roots) + len(moved.nodes))
        return offset

    def _add_compound(self, compound: Compound) -> int:
        require_same(self.names, compound.alphabet)
        state = len(self)
        self._states.add(np.array([[0, 0, compound.exclusive, True]]))
        if self.rewards.shaping:
            self._potentials.add(self.rewards.potentials(np.array([compound.steps_left])))
        self._remainders[state] = compound
        self._bytes += _ENTRY_BYTES * (1 + len(compound.parts))
        return state

    def _compound_edge(self, state: int, flags: NDArray[np.bool_]) -> int:
        """The edge that a step takes from a compound, made when it is first needed."""
        key = (state, flags.tobytes())
        if key not in self._compound_edges:
            names = {self.names[place] for place in np.flatnonzero(flags)}
            target = self.start(self.remainder(state).advance(names))
            # The edge pays as a table's does that leads to a state with the same outcome.
            stand_in = Machines.of_table(np.zeros((1, 2), np.int32), self._states.rows[[target], 1])
            self._compound_edges[key] = self._edges.count
            self._edges.add(np.array([[target, 0]]))
            self._pay.add(self.rewards.of_edges(stand_in))
            self._bytes += _ENTRY_BYTES
        return self._compound_edges[key]

    def _tested_in(self, state: int) -> frozenset[str]:
        """The names that can matter to a state's next step."""
        if (names := self._tested.get(state)) is None:
            root, _, exclusive, compound = self._states.rows[state].tolist()
            names = self._known_names
            if not exclusive and not compound:
                tests: dict[int, list[int]] = {}
                waiting = [root]
                for node in waiting:
                    if node >= 0 and node not in tests:
                        tests[node] = self._nodes.rows[node].tolist()
                        waiting += tests[node][1:]
                names = frozenset(self.names[place] for place, _, _ in tests.values())
            self._tested[state] = names
        return names

    def _add_computed(
        self, rewards: NDArray[np.float64], edges: Indices, context: Context | None
    ) -> None:
        for row, edge in enumerate(edges.tolist()):
            if reward := self._computed.get(edge):
                if context is None:
                    raise ValueError(f"the reward {reward.name} needs an observation")
                rewards[row] += float(reward.function(*context(row)))


class _Rows:
    """An array that grows at its end, in time that is linear overall."""

    def __init__(self, dtype: type, *shape: int) -> None:
        self.rows: NDArray[Any] = np.zeros((8, *shape), dtype)
        self.count = 0

    def add(self, rows: NDArray[Any]) -> None:
        end = self.count + len(rows)
        if end > len(self.rows):
            spare = np.zeros((end, *self.rows.shape[1:]), self.rows.dtype)
            self.rows = np.concatenate([self.rows[: self.count], spare])
        self.rows[self.count : end] = rows
        self.count = end


@kernel
def _follow(
    records: NDArray[np.int32], nodes: NDArray[np.int32], states: Indices, flags: NDArray[np.bool_]
) -> Indices:
    """The edge at which each state's diagram arrives."""
    edges = np.empty(len(states), np.int64)
    for row, state in enumerate(states):
        reference, outcome, exclusive, compound = records[state]
        if outcome:
            edges[row] = _DECIDED
        elif exclusive and flags[row].sum() > 1:
            edges[row] = _TOO_MANY_NAMES
        elif compound:
            edges[row] = _COMPOUND
        else:
            while reference >= 0:
                name, low, high = nodes[reference]
                reference = high if flags[row, name] else low
            edges[row] = -1 - reference
    return edges
