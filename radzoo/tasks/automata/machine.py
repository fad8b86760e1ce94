"""Automata whose edges have guards: one decision diagram for each state."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, partial
from operator import eq
from typing import Any, NamedTuple

import numpy as np

from radzoo.tasks.alphabet import Alphabet, AlphabetLike, make_alphabet, show
from radzoo.tasks.automata.dense import Outcomes
from radzoo.tasks.automata.diagrams import LEAF, Cube, Diagrams
from radzoo.tasks.automata.distances import distances_to


class Kind(IntEnum):
    """What an edge's output means: nothing, a parity priority, or a reward."""

    FINITE, ENDLESS, REWARDS = range(3)


class ComputedReward(NamedTuple):
    """A reward that depends on the environment: `function(observation, info)`."""

    name: str
    function: Callable[[Any, Any], float]


Leaf = tuple[int, Any]
"""An edge's target and output."""


class Edge(NamedTuple):
    """The steps that satisfy any cube of `guard`, where they lead, and what they put out."""

    guard: list[Cube]
    target: int
    output: Any


@dataclass(frozen=True)
class Machine:
    """A deterministic, complete automaton with outputs on its edges. `construct` makes one.

    State 0 is the start. A reference is a place in `nodes`, or `~i` for leaf i.

    Attributes:
        kind: What the outputs mean.
        alphabet: The names that a step can carry. A diagram's variables are places in it.
        exclusive: Whether at most one name holds on a step.
        roots: For each state, a reference to its diagram.
        nodes: A variable, and the references that follow if it is false and if it is true. A node
            comes after those that it refers to.
        leaves: Each edge's target and output. States may share one.
        verdicts: For each state, +1 if it is achieved, -1 if it has failed, and 0 otherwise.
    """

    kind: Kind
    alphabet: Alphabet
    exclusive: bool
    roots: tuple[int, ...]
    nodes: tuple[tuple[int, int, int], ...]
    leaves: tuple[Leaf, ...]
    verdicts: tuple[int, ...]

    @classmethod
    def pack(
        cls,
        kind: Kind,
        alphabet: Alphabet,
        exclusive: bool,
        diagrams: Diagrams,
        roots: Mapping[int, int] | Sequence[int],
        verdicts: Mapping[int, int] | Sequence[int],
        starts: Sequence[int],
    ) -> Machine:
        """Numbers `starts` first, and then breadth first whatever they reach.

        The numbers depend on the automaton alone, so equal ones come out alike.
        """
        order = list(starts)
        numbers = {state: number for number, state in enumerate(order)}
        references: dict[int, int] = {}
        nodes: list[tuple[int, int, int]] = []
        leaves: list[Leaf] = []
        for state in order:
            for part in diagrams.parts(roots[state], references):
                variable, low, high = diagrams.nodes[part]
                if variable != LEAF:
                    references[part] = len(nodes)
                    nodes.append((variable, references[low], references[high]))
                    continue
                target, output = diagrams.values[part]
                if target not in numbers:
                    numbers[target] = len(order)
                    order.append(target)
                references[part] = ~len(leaves)
                leaves.append((numbers[target], output))
        return cls(
            kind,
            alphabet,
            exclusive,
            tuple(references[roots[state]] for state in order),
            tuple(nodes),
            tuple(leaves),
            tuple(verdicts[state] for state in order),
        )

    def load(self, diagrams: Diagrams, variables: Mapping[int, int] | None = None) -> list[int]:
        """Each state's diagram in `diagrams`, perhaps with other numbers for the variables."""
        loaded = {~number: diagrams.leaf(leaf) for number, leaf in enumerate(self.leaves)}
        for number, (variable, low, high) in enumerate(self.nodes):
            if variables is None:
                loaded[number] = diagrams.branch(variable, loaded[low], loaded[high])
            else:
                condition = diagrams.variable(variables[variable])
                loaded[number] = diagrams.choose(condition, loaded[high], loaded[low])
        return [loaded[root] for root in self.roots]

    @property
    def machine(self) -> Machine:
        """Itself, so that code can take a `Dfa` or a `Machine` alike."""
        return self

    @property
    def n_states(self) -> int:
        """The number of states, sinks included."""
        return len(self.roots)

    @property
    def outcomes(self) -> Outcomes:
        """`verdicts` as an array."""
        return np.array(self.verdicts, np.int8)

    @property
    def verdict(self) -> int:
        """+1 if the task is achieved before any step, -1 if it has failed, and 0 otherwise."""
        return self.verdicts[0]

    @property
    def mentioned(self) -> Alphabet:
        """The names that make a difference, in order."""
        return tuple(self.alphabet[place] for place in sorted({node[0] for node in self.nodes}))

    @property
    def nbytes(self) -> int:
        """About how much memory it takes."""
        return 80 * (len(self.nodes) + len(self.leaves))

    @cached_property
    def exits(self) -> list[list[Leaf]]:
        """For each state, the targets and outputs of its edges."""
        diagrams = Diagrams()
        return [diagrams.leaves(root) for root in self.load(diagrams)]

    @cached_property
    def steps_left(self) -> list[int]:
        """For each state, the fewest steps to the goal, an accepting visit or a reward; or -1."""
        goal = self.n_states
        links = [
            (state, goal if self.gains(target, output) else target)
            for state, exits in enumerate(self.exits)
            for target, output in exits
        ]
        steps = distances_to([goal], links)
        return [0 if won > 0 else steps.get(state, -1) for state, won in enumerate(self.verdicts)]

    def step(self, state: int, holding: Collection[int]) -> Leaf:
        """The edge that is taken when the names at these places hold."""
        reference = self.roots[state]
        while reference >= 0:
            variable, low, high = self.nodes[reference]
            reference = high if variable in holding else low
        return self.leaves[~reference]

    def edges(self, state: int) -> list[Edge]:
        """A state's edges. If `exclusive`, a guard is some names, or the absence of all others."""
        diagrams = Diagrams()
        root = self._load_one(diagrams, state)
        if not self.exclusive:
            return [
                Edge(diagrams.cubes(diagrams.relabel(partial(eq, leaf), root)), *leaf)
                for leaf in diagrams.leaves(root)
            ]
        cases, otherwise = diagrams.cases(root)
        guards = {otherwise: [dict.fromkeys(cases, False)]}
        for variable, leaf in cases.items():
            guards.setdefault(leaf, []).append({variable: True})
        return [Edge(guard, *diagrams.values[leaf]) for leaf, guard in guards.items()]

    def remainder(self, state: int) -> Machine:
        """The machine that starts in one of these states. Part of a minimal one is minimal."""
        diagrams = Diagrams()
        return self._repacked(self.alphabet, diagrams, self.load(diagrams), state)

    def over(self, alphabet: AlphabetLike) -> Machine:
        """The same machine over other names, which include all that it mentions."""
        names = make_alphabet(alphabet)
        if missing := [name for name in self.mentioned if name not in names]:
            raise ValueError(f"wrong alphabet: {missing[0]!r} is not one of {show(names)}")
        diagrams = Diagrams()
        places = {self.alphabet.index(name): names.index(name) for name in self.mentioned}
        roots = self.load(diagrams, places)
        if self.exclusive:
            roots = [diagrams.by_symbol(*diagrams.cases(root)) for root in roots]
        return self._repacked(names, diagrams, roots, 0)

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        # Of integers alone, which hash alike in every process, since a pickle keeps this.
        return hash((self.roots, self.nodes, tuple(target for target, _ in self.leaves)))

    def _load_one(self, diagrams: Diagrams, state: int) -> int:
        needed = [self.roots[state]]
        loaded = dict.fromkeys(needed, 0)
        for reference in needed:
            sides = self.nodes[reference][1:] if reference >= 0 else ()
            needed += [side for side in sides if side not in loaded]
            loaded.update(dict.fromkeys(sides, 0))
        for reference in sorted(needed):
            if reference < 0:
                loaded[reference] = diagrams.leaf(self.leaves[~reference])
            else:
                variable, low, high = self.nodes[reference]
                loaded[reference] = diagrams.branch(variable, loaded[low], loaded[high])
        return loaded[self.roots[state]]

    def _repacked(
        self, names: Alphabet, diagrams: Diagrams, roots: list[int], start: int
    ) -> Machine:
        return self.pack(self.kind, names, self.exclusive, diagrams, roots, self.verdicts, [start])

    def gains(self, target: int, output: Any) -> bool:
        """Whether an edge achieves the task, makes an accepting visit or pays a reward."""
        if self.kind == Kind.REWARDS and (isinstance(output, ComputedReward) or output > 0):
            return True
        return self.verdicts[target] > 0 or (self.kind == Kind.ENDLESS and output % 2 == 0)
