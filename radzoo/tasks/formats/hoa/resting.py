"""The finite task inside a Büchi automaton: to reach a state where the run may rest.

A Büchi automaton's marks do not say that the work is done: for `a & X b`, every state has one. A
run may *rest* in a state that accepts it if nothing more happens.
"""

from collections.abc import Hashable, Iterable

import networkx as nx

from radzoo.tasks.automata.tables import check_size
from radzoo.tasks.formats.hoa.graph import Graph, Move

Arc = tuple[Hashable, Hashable, frozenset[int]]
"""A source, a target and the marks between them."""


class Resting:
    """Where the runs of a (generalised) Büchi automaton may rest.

    Args:
        graph: The automaton.
        may_be_dfa: Whether a mark that no infinite run could use is that of a DFA's final state.
    """

    def __init__(self, graph: Graph, may_be_dfa: bool) -> None:
        required = graph.file.required or frozenset()
        self._graph = graph
        self._required = required
        self._live = _live((move[:3] for move in graph.reachable()), required)
        self._states = {state for state in graph.file.edges if self._may_rest(state)}
        written = [(s, e.target, e.marks) for s, edges in graph.file.edges.items() for e in edges]
        self._usable = _live(written, required) if may_be_dfa else None

    @property
    def has_goal(self) -> bool:
        """Whether the run can come to rest, and does not rest before any step."""
        starts_at_rest = self._graph.file.start in self._states
        return not starts_at_rest and any(map(self.achieves, self._graph.reachable()))

    def achieves(self, move: Move) -> bool:
        """Whether the task is done after a move."""
        if move.target in self._states:
            return True
        if self._usable is None or move.target in self._usable:
            return False
        return is_final(self._graph, move)

    def drops_something(self) -> bool:
        """Whether the automaton says more than "come to rest".

        It does if it accepts a run that never rests, as for `F b | G F a`, or if it makes a demand
        that only begins at the goal, as for `!a U (a & G !b)`.
        """
        moves = list(self._graph.reachable(lambda move: not self.achieves(move)))
        if _live((move[:3] for move in moves if not self.achieves(move)), self._required):
            return True
        arrivals = {(move.source, move.target) for move in moves if move.target in self._states}
        return not self._asks_no_more(arrivals)

    def _may_rest(self, state: int) -> bool:
        """Whether the step with no name loops and accepts or, if it is fatal, every loop does."""
        if state not in self._live:
            return False
        idle = self._graph.move(state, None)
        choices = [idle] if idle and idle.target in self._live else self._graph.moves(state)
        loops = [move for move in choices if move.target == state]
        return bool(loops) and all(self._required <= move.marks for move in loops)

    def _asks_no_more(self, arrivals: set[tuple[int, int]]) -> bool:
        """Whether the second state of each pair accepts every run that the first accepts."""
        graph = self._graph
        steps = graph.steps
        pairs = list(arrivals)
        seen = set(pairs)
        arcs = []
        for before, after in pairs:
            check_size(len(pairs), 0)
            steps.diagrams.spend(len(graph.moves(before)) * len(graph.moves(after)))
            rejected = graph.rejected(after)
            for first in graph.moves(before):
                if first.target not in self._live:
                    continue
                if steps.both(first.steps, rejected) != steps.nothing:
                    return False
                for second in graph.moves(after):
                    if steps.both(first.steps, second.steps) == steps.nothing:
                        continue
                    pair = (first.target, second.target)
                    arcs.append(((before, after), pair, first.marks, second.marks))
                    if pair not in seen:
                        seen.add(pair)
                        pairs.append(pair)
        if any(after not in self._live for _, after in pairs):
            return False
        return not any(
            _live((arc[:3] for arc in arcs if missed not in arc[3]), self._required)
            for missed in self._required
        )


def is_final(graph: Graph, move: Move) -> bool:
    """Whether a move accepts if the file is a DFA: it has the mark, or enters a state with it."""
    file = graph.file
    return bool(file.marked.get(move.target) if file.marks_states else move.marks)


def _live(arcs: Iterable[Arc], required: frozenset[int]) -> set[Hashable]:
    """The states from which some infinite run along `arcs` sees the marks again and again."""
    listed = list(arcs)
    backwards = nx.DiGraph()
    backwards.add_edges_from((target, source) for source, target, _ in listed)
    leader = {}
    for component in nx.strongly_connected_components(backwards):
        leader.update(dict.fromkeys(component, next(iter(component))))
    seen: dict[Hashable, set[int]] = {}
    for source, target, marks in listed:
        if leader[source] == leader[target]:
            seen.setdefault(leader[source], set()).update(marks)
    accepting = [state for state, marks in seen.items() if required <= marks]
    return {state for layer in nx.bfs_layers(backwards, accepting) for state in layer}
