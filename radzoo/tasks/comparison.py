"""A shortest word on which two tasks differ, found without building their product."""

import numpy as np

from radzoo.tasks.task import Task


def shortest_difference(first: Task, second: Task) -> list[int] | None:
    """The word's columns, or None if there is none.

    This is Hopcroft and Karp's test, breadth first. Two states are merged as soon as they are
    paired, so the pairs are fewer than the states of both tasks together.
    """
    table = np.concatenate([first.table, second.table + first.n_states]).tolist()
    accepts = (np.concatenate([first.outcomes, second.outcomes]) > 0).tolist()
    parent = list(range(len(table)))

    def root(state: int) -> int:
        while parent[state] != state:
            parent[state] = parent[parent[state]]
            state = parent[state]
        return state

    parent[0] = first.n_states
    pairs = [(0, first.n_states, 0, 0)]  # two states, and the pair and the column that led to them
    for index, (left, right, _, _) in enumerate(pairs):
        if accepts[left] != accepts[right]:
            word = []
            while index:
                _, _, index, column = pairs[index]
                word.append(column)
            return word[::-1]
        for column, (mine, theirs) in enumerate(zip(table[left], table[right], strict=True)):
            if (merged := root(mine)) != (kept := root(theirs)):
                parent[merged] = kept
                pairs.append((mine, theirs, index, column))
    return None
