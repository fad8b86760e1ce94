"""Shortest ways through a graph of states."""

from collections import defaultdict
from collections.abc import Iterable


def distances_to(goals: Iterable[int], links: Iterable[tuple[int, int]]) -> dict[int, int]:
    """The fewest `(source, target)` links to a goal, for each state that can reach one."""
    sources = defaultdict(list)
    for source, target in links:
        sources[target].append(source)
    steps = dict.fromkeys(goals, 0)
    queue = list(steps)
    for state in queue:
        for source in sources[state]:
            if source not in steps:
                steps[source] = steps[state] + 1
                queue.append(source)
    return steps
