"""The exact optimum of an episode, by search over pairs of a task's state and a position."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from radzoo.envs.search import fewest_steps
from radzoo.envs.world import Flags, PositionGraph
from radzoo.kernels import kernel
from radzoo.tasks import RewardMachine, TaskBatch
from radzoo.tasks.batch import Indices
from radzoo.tasks.tracker import Labels, Progress, Tracker

Totals = NDArray[np.float64]


class Optima(NamedTuple):
    """The best that any agent could do in each of some episodes. Each is maximised on its own.

    Attributes:
        steps: The fewest steps that achieve the task in time, or -1 if none do.
        returns: The highest sum of a reward machine's rewards; NaN for other tasks.
        visits: The most accepting visits of an endless task; NaN for other tasks.
        stays: Its longest last stay; NaN for other tasks.
    """

    steps: Indices
    returns: Totals
    visits: Totals
    stays: Totals


def exact_optima(
    graphs: Sequence[PositionGraph], tasks: TaskBatch, chosen: Indices, max_steps: int
) -> Optima | None:
    """The optima of episodes that are about to start.

    Args:
        graphs: Each episode's world.
        tasks: The tasks.
        chosen: Each episode's place among them.
        max_steps: The time limit.

    Returns:
        None if a reward is computed from observations, which a graph does not hold.
    """
    if tasks.machines.computed:
        return None
    labels, columns = _distinct_labels([graph.labels for graph in graphs])
    table = _tabulate(tasks, labels)
    optima = Optima(np.empty(len(graphs), np.int64), *np.full((3, len(graphs)), np.nan))
    first_alike: dict[tuple[object, ...], int] = {}
    for episode, (graph, task) in enumerate(zip(graphs, chosen.tolist(), strict=True)):
        ends = np.zeros(len(graph.moves), bool) if graph.ends is None else graph.ends
        identity = (task, id(graph.moves), graph.start, columns[episode].tobytes(), ends.tobytes())
        if (earlier := first_alike.setdefault(identity, episode)) != episode:  # as on a fixed map
            for values in optima:
                values[episode] = values[earlier]
            continue
        rows = slice(tasks.offsets[task], tasks.offsets[task + 1])
        successors = table.states[rows] - rows.start
        outcomes = tasks.outcomes[rows]
        problem = (
            graph.moves,
            columns[episode],
            ends,
            graph.start,
            successors,
            outcomes,
            max_steps,
        )
        optima.steps[episode] = fewest_steps(*problem)
        if tasks.tabular:
            continue
        marks = table.marks[rows]
        never = np.zeros(marks.shape, bool)
        if tasks[task].endless:
            visits = np.where(marks > 0, 1.0, 0.0)
            optima.visits[episode] = _best_total(*problem, visits, never, 1.0, False)
            optima.stays[episode] = _best_total(*problem, visits, marks < 0, 1.0, True)
        elif isinstance(tasks[task], RewardMachine):
            optima.returns[episode] = _best_total(*problem, table.rewards[rows], never, 0.0, False)
    return optima


def _distinct_labels(graphs_labels: list[Labels]) -> tuple[Labels, list[Indices]]:
    """The labels that occur, and for each graph its positions' places among them."""
    every: NDArray[Any] = np.concatenate(graphs_labels)
    if every.ndim == 1:
        distinct, places = np.unique(every, return_inverse=True)
    else:
        # Sorting rows is slow, and most positions carry nothing.
        labelled = every.any(1)
        sets, inverse = np.unique(every[labelled], axis=0, return_inverse=True)
        distinct = np.pad(sets, ((0, 1), (0, 0)))
        places = np.full(len(every), len(sets))
        places[labelled] = inverse.ravel()
    boundaries = np.cumsum([len(part) for part in graphs_labels])
    return distinct, np.split(places, boundaries[:-1])


def _tabulate(tasks: TaskBatch, labels: Labels) -> Progress:
    """What the tracker makes of each label in each state, as arrays `[states, labels]`."""
    tracker = Tracker(tasks.alphabet)
    tracker.add(tasks)
    states = np.arange(len(tasks.outcomes))
    columns = [tracker.step(states, np.repeat([label], len(states), 0)) for label in labels]
    return Progress(*map(np.column_stack, zip(*columns, strict=True)))


@kernel
def _best_total(
    moves: Indices,
    labels: Indices,
    ends: Flags,
    start: int,
    successors: Indices,
    outcomes: NDArray[np.int8],
    max_steps: int,
    gains: Totals,
    restarts: Flags,
    gain_once_achieved: float,
    must_last: bool,
) -> float:
    """Dynamic programming over time, for the highest total with which an episode can end.

    An edge adds its gain to the total, or restarts it from 0. Each step that is left when the task
    is achieved adds `gain_once_achieved`. With `must_last`, any other early end totals 0.
    """
    totals = np.full((len(outcomes), len(moves)), -np.inf)
    totals[0, start] = 0.0
    best = -np.inf
    for steps_left in range(max_steps - 1, -1, -1):
        later = np.full(totals.shape, -np.inf)
        for state in range(len(outcomes)):
            for position in range(len(moves)):
                if totals[state, position] == -np.inf:
                    continue
                for target in moves[position]:
                    label = labels[target]
                    after = successors[state, label]
                    total = totals[state, position] + gains[state, label]
                    if restarts[state, label]:
                        total = 0.0
                    if outcomes[after] > 0:
                        best = max(best, total + gain_once_achieved * steps_left)
                    elif outcomes[after] < 0 or ends[target]:
                        best = max(best, 0.0 if must_last else total)
                    else:
                        later[after, target] = max(later[after, target], total)
        if np.array_equal(later, totals):  # more time changes nothing
            break
        totals = later
    return max(best, totals.max())
