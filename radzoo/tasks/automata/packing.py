"""The diagrams of many automata in a few arrays, for compiled code."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from radzoo.tasks.automata.dense import Outcomes, Table
from radzoo.tasks.automata.dfa import Automaton, Dfa
from radzoo.tasks.automata.machine import ComputedReward, Kind


class Machines(NamedTuple):
    """Automata whose states, nodes and leaves are each numbered in one sequence.

    A reference is a row of `nodes`, or `~i` for leaf i.

    Attributes:
        roots: `[states]`: a reference to each state's diagram.
        outcomes: `[states]`: +1 where a task is achieved, and -1 where it has failed.
        exclusive: `[states]`: whether at most one name may hold on a step.
        nodes: `[nodes, 3]`: a name's place, and the references that follow if it is false and if
            it is true. A node comes after those that it refers to.
        targets: `[leaves]`: the state that each edge leads to.
        outputs: `[leaves]`: its priority or its reward; 0 if it has none, or a computed one.
        kinds: `[leaves]`: the `Kind` of its automaton.
        computed: The rewards that the environment must compute, by leaf.
    """

    roots: NDArray[np.int32]
    outcomes: Outcomes
    exclusive: NDArray[np.bool_]
    nodes: NDArray[np.int32]
    targets: NDArray[np.int32]
    outputs: NDArray[np.float64]
    kinds: NDArray[np.int8]
    computed: dict[int, ComputedReward]

    @classmethod
    def of(cls, automaton: Automaton) -> Machines:
        """One automaton."""
        if isinstance(automaton, Dfa):
            return cls.of_table(automaton.table, automaton.outcomes)
        targets, outputs = zip(*automaton.leaves, strict=True)
        computed = {i: out for i, out in enumerate(outputs) if isinstance(out, ComputedReward)}
        return cls(
            np.array(automaton.roots, np.int32),
            automaton.outcomes,
            np.full(automaton.n_states, automaton.exclusive),
            np.array(automaton.nodes, np.int32).reshape(-1, 3),
            np.array(targets, np.int32),
            np.array([0 if i in computed else out for i, out in enumerate(outputs)], np.float64),
            np.full(len(targets), automaton.kind, np.int8),
            computed,
        )

    @classmethod
    def of_table(cls, successors: Table, outcomes: Outcomes) -> Machines:
        """Finite tasks over an alphabet. Leaf i leads to state i, and a diagram is one chain."""
        count = len(outcomes)
        idle = ~successors[:, -1]
        # Backwards, so that each test comes after the one that follows it in its chain.
        states, symbols = np.nonzero(successors[:, -2::-1] != successors[:, -1:])
        symbols = successors.shape[1] - 2 - symbols
        numbers = np.arange(len(states))
        ends_chain = np.diff(states, prepend=-1) != 0
        begins_chain = np.diff(states, append=-1) != 0
        low = np.where(ends_chain, idle[states], numbers - 1)
        nodes = np.column_stack([symbols, low, ~successors[states, symbols]]).astype(np.int32)
        roots = idle.copy()
        roots[states[begins_chain]] = numbers[begins_chain]
        targets = np.arange(count, dtype=np.int32)
        kinds = np.full(count, Kind.FINITE, np.int8)
        return cls(
            roots, outcomes, np.ones(count, bool), nodes, targets, np.zeros(count), kinds, {}
        )

    @classmethod
    def join(cls, parts: Sequence[Machines]) -> Machines:
        """Several, end to end."""
        shifted = []
        n_states = n_nodes = n_leaves = 0
        for part in parts:
            shifted.append(part.after(n_states, n_nodes, n_leaves))
            n_states += len(part.roots)
            n_nodes += len(part.nodes)
            n_leaves += len(part.targets)
        *arrays, rewards = zip(*shifted, strict=True)
        computed = {leaf: reward for some in rewards for leaf, reward in some.items()}
        return cls._make([*map(np.concatenate, arrays), computed])

    def after(self, n_states: int, n_nodes: int, n_leaves: int) -> Machines:
        """The same automata, numbered to follow so many others."""

        def moved(references: NDArray[np.int32]) -> NDArray[np.int32]:
            return np.where(references < 0, references - n_leaves, references + n_nodes)

        return self._replace(
            roots=moved(self.roots),
            nodes=np.column_stack([self.nodes[:, 0], moved(self.nodes[:, 1:])]),
            targets=self.targets + n_states,
            computed={leaf + n_leaves: reward for leaf, reward in self.computed.items()},
        )
