"""The shortest way to achieve a task in a finite, deterministic world."""

import numpy as np
from numpy.typing import NDArray

from radzoo.envs.world import Flags
from radzoo.kernels import kernel
from radzoo.tasks.batch import Indices


@kernel
def fewest_steps(
    moves: Indices,
    labels: Indices,
    ends: Flags,
    start: int,
    successors: Indices,
    outcomes: NDArray[np.int8],
    max_steps: int,
) -> int:
    """Breadth-first search over a task's states and the positions of a `PositionGraph`.

    Here `labels` are columns of `successors`. Returns -1 if no way is within `max_steps`.
    """
    steps = np.full((len(outcomes), len(moves)), -1)
    steps[0, start] = 0
    queue = [(0, start)]
    done = 0
    while done < len(queue):
        state, position = queue[done]
        done += 1
        if steps[state, position] == max_steps:
            break
        for target in moves[position]:
            after = successors[state, labels[target]]
            if outcomes[after] > 0:
                return steps[state, position] + 1
            if outcomes[after] == 0 and not ends[target] and steps[after, target] < 0:
                steps[after, target] = steps[state, position] + 1
                queue.append((after, target))
    return -1
