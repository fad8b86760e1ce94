"""From any description of states and transitions to the minimal automaton."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np

from radzoo.tasks.alphabet import Alphabet
from radzoo.tasks.automata import parity
from radzoo.tasks.automata.dfa import Automaton, Dfa
from radzoo.tasks.automata.diagrams import Diagrams
from radzoo.tasks.automata.distances import distances_to
from radzoo.tasks.automata.machine import Kind, Leaf, Machine
from radzoo.tasks.automata.tables import check_size

_ACHIEVED, _FAILED, _START = range(3)


def construct(
    kind: Kind,
    names: Alphabet,
    exclusive: bool,
    diagrams: Diagrams,
    start: Hashable,
    transitions: Callable[[Any], int],
    outcome: Callable[[Any], int] = lambda state: 0,
) -> Automaton:
    """Explores an automaton from its start, and gives its canonical form.

    Args:
        kind: What the outputs mean.
        names: The names that a step can carry.
        exclusive: Whether at most one of them holds on a step.
        diagrams: Holds the transitions, and bounds the work.
        start: The first state. A state is anything hashable.
        transitions: Gives a state's diagram. Its variables are places in `names`, and its leaves
            hold a next state and an output.
        outcome: Gives +1 for a state that is achieved and -1 for one that has failed, whose
            transitions are then not asked for. For a task, states that are bound to end in one of
            these ways are found here.

    Returns:
        A `Dfa` for a finite task over an alphabet, and otherwise a `Machine`. Equal finite tasks,
        and reward machines that pay alike, come out equal. So do endless tasks that give every
        run the same priorities.
    """
    graph = _Graph(kind, exclusive, diagrams)
    try:
        graph.explore(start, transitions, outcome, len(names) if exclusive else 0)
    except RecursionError:
        raise ValueError("the task is too large: its guards nest too deeply") from None
    if kind == Kind.FINITE and exclusive:
        return graph.table(names)
    if kind == Kind.FINITE:
        hopeful = distances_to([_ACHIEVED], graph.links())
        graph.merge({state: _FAILED for state in graph.roots if state not in hopeful})
    graph.minimise()
    if kind == Kind.ENDLESS:
        graph.normalise_parity()
        graph.minimise()
    verdicts = dict.fromkeys(graph.roots, 0) | {_ACHIEVED: 1, _FAILED: -1}
    return Machine.pack(kind, names, exclusive, diagrams, graph.roots, verdicts, [graph.start])


class _Graph:
    """An automaton in the making, which has both sinks from the beginning."""

    def __init__(self, kind: Kind, exclusive: bool, diagrams: Diagrams) -> None:
        self.kind = kind
        self.exclusive = exclusive
        self.diagrams = diagrams
        self.start = _START
        self.sink_outputs = (parity.VISIT, parity.BREAK) if kind == Kind.ENDLESS else (0, 0)
        self.roots = {sink: diagrams.leaf(self._into(sink, 0)) for sink in (_ACHIEVED, _FAILED)}

    def explore(
        self,
        start: Hashable,
        transitions: Callable[[Any], int],
        outcome: Callable[[Any], int],
        n_columns: int,
    ) -> None:
        """Numbers the states that `start` reaches."""
        numbers: dict[Hashable, int] = {}
        waiting: list[Hashable] = []

        def number(state: Hashable) -> int:
            if state not in numbers:
                if verdict := outcome(state):
                    numbers[state] = _ACHIEVED if verdict > 0 else _FAILED
                else:
                    numbers[state] = _START + len(waiting)
                    waiting.append(state)
            return numbers[state]

        def numbered(leaf: tuple[Hashable, Any]) -> Leaf:
            return self._into(number(leaf[0]), leaf[1])

        self.start = number(start)
        done: dict[int, int] = {}
        for state in waiting:
            check_size(len(waiting), n_columns)
            # Cut down first, or states that only two names at once can reach would be explored.
            diagram = self._tidy(transitions(state))
            known = len(done)
            self.roots[numbers[state]] = self._relabel(numbered, diagram, done)
            self.diagrams.spend(1 + 2 * (len(done) - known))

    def table(self, names: Alphabet) -> Dfa:
        """The dense form of a finite task over an alphabet."""
        values = self.diagrams.values
        table = np.empty((len(self.roots), len(names) + 1), np.int32)
        for state, root in self.roots.items():
            cases, otherwise = self.diagrams.cases(root)
            table[state] = values[otherwise][0]
            for variable, leaf in cases.items():
                table[state, variable] = values[leaf][0]
        return Dfa.minimal(table, np.arange(len(table)) == _ACHIEVED, names, self.start)

    def links(self) -> list[tuple[int, int]]:
        """Each edge's source and target."""
        return [arc[:2] for arc in self.arcs()]

    def arcs(self) -> list[parity.Arc]:
        """Each edge's source, target and output."""
        return [
            parity.Arc(state, *leaf)
            for state, root in self.roots.items()
            for leaf in self.diagrams.leaves(root)
        ]

    def merge(self, into: dict[int, int]) -> None:
        """Replaces some states by others."""
        into = {state: other for state, other in into.items() if state != other}
        if not into:
            return

        def redirected(leaf: Leaf) -> Leaf:
            return self._into(into.get(leaf[0], leaf[0]), leaf[1])

        done: dict[int, int] = {}
        self.start = into.get(self.start, self.start)
        self.roots = {
            state: self._relabel(redirected, root, done)
            for state, root in self.roots.items()
            if state not in into
        }

    def minimise(self) -> None:
        """Merges the states that behave alike, by refining a partition.

        Only a state with a successor that has changed its block is looked at again.
        """
        sources = defaultdict(set)
        for source, target in self.links():
            sources[target].add(source)
        block = {state: min(state, _START) for state in self.roots}
        sizes = [1, 1, len(block) - 2]
        unsettled = set(self.roots) - {_ACHIEVED, _FAILED}
        while unsettled:
            groups: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
            done: dict[int, int] = {}
            for state in unsettled:
                behaviour = self._relabel(lambda e: (block[e[0]], e[1]), self.roots[state], done)
                groups[block[state]][behaviour].append(state)
            unsettled = set()
            for old, by_behaviour in groups.items():
                # An unsettled state leads to a new block, and so differs from every settled one.
                leaving = sorted(by_behaviour.values(), key=len)
                if sum(map(len, leaving)) == sizes[old]:
                    leaving.pop()
                for states in leaving:
                    block.update(dict.fromkeys(states, len(sizes)))
                    sizes[old] -= len(states)
                    sizes.append(len(states))
                    unsettled.update(*(sources[state] for state in states))
        first: dict[int, int] = {}
        self.merge({state: first.setdefault(number, state) for state, number in block.items()})

    def normalise_parity(self) -> None:
        """Finds the states that accept no run or every run, and puts priorities in normal form."""
        arcs = self.arcs()
        recurring = parity.recurring(arcs)
        accepting = [arc.source for arc in recurring if arc.priority % 2 == 0]
        rejecting = [arc.source for arc in recurring if arc.priority % 2 == 1]
        normal = parity.normal_priorities(arcs, accepting)
        for state, root in self.roots.items():
            leaves = self.diagrams.leaves(root)
            renamed = {leaf: (leaf[0], normal[parity.Arc(state, *leaf)]) for leaf in leaves}
            self.roots[state] = self._relabel(renamed.__getitem__, root, {})
        links = [arc[:2] for arc in arcs]
        hopeful = distances_to(accepting, links)
        at_risk = distances_to(rejecting, links)
        failed = {state: _FAILED for state in self.roots if state not in hopeful}
        achieved = {state: _ACHIEVED for state in self.roots if state not in at_risk}
        self.merge(failed | achieved)

    def _into(self, target: int, output: Any) -> Leaf:
        """An edge. Only a reward machine's output matters on the way into a sink."""
        if self.kind == Kind.FINITE:
            return target, 0
        if self.kind == Kind.ENDLESS and target < _START:
            return target, self.sink_outputs[target]
        return target, output

    def _relabel(self, function: Callable[[Any], Leaf], diagram: int, done: dict[int, int]) -> int:
        return self._tidy(self.diagrams.relabel(function, diagram, done))

    def _tidy(self, diagram: int) -> int:
        """Over an alphabet, forgets what a diagram says of two names at once."""
        if self.exclusive:
            return self.diagrams.by_symbol(*self.diagrams.cases(diagram))
        return diagram
