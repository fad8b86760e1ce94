"""Parity acceptance: an endless run is accepted if the least priority that recurs is even.

In the normal form, an even edge is an accepting visit. `WAITING` marks an edge that neither gains
nor loses anything, and any other odd edge breaks a stay.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

BREAK, VISIT = 1, 2
WAITING = 999


class Arc(NamedTuple):
    """An edge without its guard."""

    source: int
    target: int
    priority: int


def components(links: Iterable[tuple[int, int]]) -> dict[int, int]:
    """For each state of these edges, the number of its strongly connected component."""
    import networkx as nx  # slow to import, and finite tasks do without it

    found = nx.strongly_connected_components(nx.from_edgelist(links, nx.DiGraph))
    return {state: number for number, states in enumerate(found) for state in states}


def recurring(arcs: Sequence[Arc]) -> list[Arc]:
    """The arcs that lie on some cycle on which their own priority is the least."""
    found = []
    for priority in {arc.priority for arc in arcs}:
        component = components(arc[:2] for arc in arcs if arc.priority >= priority)
        found += [
            arc
            for arc in arcs
            if arc.priority == priority and component[arc.source] == component[arc.target]
        ]
    return found


def normal_priorities(arcs: Sequence[Arc], accepting: Iterable[int]) -> dict[Arc, int]:
    """Each arc's priority in the normal form, which accepts the same runs.

    Args:
        arcs: All the edges.
        accepting: A state of each accepted cycle.
    """
    component = components(arc[:2] for arc in arcs)
    hopeful = {component[state] for state in accepting}
    used = defaultdict(set)
    for arc in arcs:
        if component[arc.source] == component[arc.target]:
            used[component[arc.source]].add(arc.priority)
    ranks = {number: _ranks(used[number]) for number in hopeful}
    normal = {}
    for arc in arcs:
        home = component[arc.source]
        if home != component[arc.target]:
            normal[arc] = BREAK if arc.priority % 2 else VISIT
        else:
            normal[arc] = ranks[home][arc.priority] if home in hopeful else BREAK
    return normal


def _ranks(priorities: set[int]) -> dict[int, int]:
    """The smallest numbers with the same order and parities, but `WAITING` for the last odd."""
    last_even = max(priority for priority in priorities if priority % 2 == 0)
    ranks = {}
    rank = BREAK
    for priority in sorted(priorities):
        if priority % 2 != rank % 2:
            rank += 1
        ranks[priority] = rank if priority <= last_even else WAITING
    return ranks
