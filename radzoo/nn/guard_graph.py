"""Any tasks as one graph for the guard encoder.

A node is a state as seen from one proposition. A state has a node for each proposition that can
still make a difference, and one more for all the others, so the size of the vocabulary costs
nothing. No feature depends on a name, on the order of the names or on a state's number.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain
from math import asinh, log1p, tanh
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from radzoo.tasks.automata.machine import ComputedReward, Kind, Machine
from radzoo.tasks.automata.moves import influences, members
from radzoo.tasks.automata.roles import Analysis, Effect, Roles
from radzoo.tasks.batch import Indices

Features = NDArray[np.float32]

MAX_FLIPS = 2_000_000
MAX_LINKS = 20_000_000

STATE_FEATURES = (
    "urgency", "slow_urgency", "length", "endless", "rewards", "achieved", "failed", "any_stage",
    "idling_progresses", "idle_pay",
)  # fmt: skip
PROPOSITION_FEATURES = (
    *Roles._fields, "needed", "pay", "setback", "share", "mentioned", "tested", "influence",
    "faint_influence",
)  # fmt: skip
NODE_FEATURES = PROPOSITION_FEATURES + STATE_FEATURES
N_EDGE_FEATURES = 19
N_MOVE_FEATURES = 4

_COLUMN = {name: column for column, name in enumerate(PROPOSITION_FEATURES)}
_ONWARD_SHARE = 0.85


class Links(NamedTuple):
    """A sparse matrix by rows: row i has `weights` at `columns`, from `offsets[i]` on."""

    columns: Indices
    offsets: Indices
    weights: Features


class GuardGraph(NamedTuple):
    """States, nodes, edges, moves and flips, each numbered in one sequence.

    Moves and flips are those of `radzoo.tasks.automata.moves`.

    Attributes:
        n_names: The size of the vocabulary.
        keys: `[nodes]`, ascending: `state * (n_names + 1) + place`. The place `n_names` stands for
            every proposition that the state has no other node for.
        nodes: `[nodes, NODE_FEATURES]`.
        edges: `[edges, N_EDGE_FEATURES]`.
        moves: `[moves, N_MOVE_FEATURES]`.
        move_edges: `[moves]`: the edge that each move takes.
        flips: `[flips, 3]`: the move, the edge taken instead, and 1 if the proposition was true.
        moves_of_states: Sums each state's moves.
        flips_of_nodes: Sums each node's flips.
        nodes_of_states: Averages each state's nodes.
        caused: For each node, averages the states that moves with its proposition lead to.
        onward: For each node, averages its proposition's nodes one stage later.
        ahead: Likewise over all other undecided states that one step leads to, mostly onward ones.
    """

    n_names: int
    keys: Indices
    nodes: Features
    edges: Features
    moves: Features
    move_edges: Indices
    flips: Indices
    moves_of_states: Links
    flips_of_nodes: Links
    nodes_of_states: Links
    caused: Links
    onward: Links
    ahead: Links

    @property
    def states(self) -> Indices:
        """`[nodes]`: the state of each node."""
        return self.keys // (self.n_names + 1)

    def nodes_at(self, states: Indices) -> Indices:
        """`[states, n_names]`: the node that holds each proposition's vector."""
        return _find(self.keys, self.n_names, states[:, None], np.arange(self.n_names))


class GraphBuilder:
    """Gathers machines over the same names. Their states are numbered in the order of adding."""

    def __init__(self, n_names: int) -> None:
        self.n_names = n_names
        self._keys: list[int] = []
        self._states: list[tuple[float, ...]] = []
        self._entries: list[tuple[int, int, float]] = []
        self._edges: list[tuple[float, ...]] = []
        self._moves: list[tuple[int, int, int, bool, bool]] = []
        self._flips: list[tuple[int, int, int, int]] = []
        self._caused: list[tuple[int, int]] = []
        self._onward: list[tuple[int, int, float]] = []
        self._ahead: list[tuple[int, int, float]] = []

    def __len__(self) -> int:
        """About how many vectors the network has to hold for what has been added."""
        return len(self._keys) + len(self._flips)

    def add(self, machine: Machine) -> None:
        """Adds every state of a machine."""
        analysis = Analysis(machine)
        mentioned = _mentioned(analysis)
        _check_size(analysis, mentioned)
        first = len(self._states)
        for state, names in enumerate(mentioned):
            number = first + state
            places = [*members(names), self.n_names]
            nodes = {place: node for node, place in enumerate(places, len(self._keys))}
            self._keys += [number * (self.n_names + 1) + place for place in places]
            self._states.append(_state_features(analysis, state))
            if analysis.moves[state]:
                self._add_propositions(analysis, state, nodes)
                self._add_moves(analysis, state, nodes, first)
                self._add_links(analysis, state, first)

    def build(self) -> GuardGraph:
        """The graph of all that has been added."""
        keys = np.array(self._keys)
        states, places = np.divmod(keys, self.n_names + 1)
        n_states = len(self._states)
        nodes = np.zeros((len(keys), len(NODE_FEATURES)), np.float32)
        node, column, value = _columns(self._entries, 3, np.float64)
        nodes[node.astype(np.int64), column.astype(np.int64)] = value
        nodes[:, _COLUMN["mentioned"]] = places < self.n_names
        nodes[:, len(PROPOSITION_FEATURES) :] = np.array(self._states, np.float32)[states]
        move_states, move_edges, sizes, onward, backward = _columns(self._moves, 5, np.int64)
        flip_nodes, *flips = _columns(self._flips, 4, np.int64)
        causes, consequences = _columns(self._caused, 2, np.int64)
        return GuardGraph(
            self.n_names,
            keys,
            nodes,
            _edge_features(self._edges),
            np.column_stack([sizes == 0, np.log1p(sizes), onward, backward]).astype(np.float32),
            move_edges,
            np.column_stack(flips),
            _pooling(move_states, np.arange(len(move_states)), n_states, power=0.5),
            _pooling(flip_nodes, np.arange(len(flip_nodes)), len(keys), power=0.5),
            _pooling(states, np.arange(len(keys)), n_states, power=1),
            _pooling(causes, consequences, len(keys), power=1),
            self._between_nodes(self._onward, keys),
            self._between_nodes(self._ahead, keys),
        )

    def _add_propositions(self, analysis: Analysis, state: int, nodes: dict[int, int]) -> None:
        effects = analysis.effects[state]
        for column, label in enumerate((*analysis.roles[state], analysis.needed[state])):
            if label:
                self._entries += [(nodes[place], column, 1.0) for place in members(label)]
        onward = analysis.onward[state]
        met = defaultdict(list)
        for label, edge, _ in onward + analysis.backward[state]:
            for place in members(label):
                met[place].append(effects[edge])
        for place, some in met.items():
            pay = sum(effect.pay for effect in some) / len(some)
            setback = max(effect.stages_lost for effect in some)
            share = sum(effect.progresses for effect in some) / max(len(onward), 1)
            self._entries += [
                (nodes[place], _COLUMN["pay"], _squashed(pay)),
                (nodes[place], _COLUMN["setback"], tanh(max(setback, 0) / 3)),
                (nodes[place], _COLUMN["share"], share),
            ]
        worth = {edge: _worth(effect, state) for edge, effect in effects.items()}
        for place, influence in influences(analysis.machine, state, worth).items():
            self._entries += [
                (nodes[place], _COLUMN["tested"], 1.0),
                (nodes[place], _COLUMN["influence"], influence),
                (nodes[place], _COLUMN["faint_influence"], asinh(1000 * influence) / 8),
            ]

    def _add_moves(self, analysis: Analysis, state: int, nodes: dict[int, int], first: int) -> None:
        effects = analysis.effects[state]
        numbers = {edge: number for number, edge in enumerate(effects, len(self._edges))}
        self._edges += [_edge_facts(analysis, state, edge) for edge in effects]
        onward = {move.label for move in analysis.onward[state]}
        backward = {move.label for move in analysis.backward[state]}
        for label, edge, flips in analysis.moves[state]:
            move = len(self._moves)
            size = label.bit_count()
            self._moves.append(
                (first + state, numbers[edge], size, label in onward, label in backward)
            )
            self._flips += [(nodes[p], move, numbers[e], label >> p & 1) for p, e in flips]
            self._caused += [(nodes[p], first + effects[edge].target) for p in members(label)]

    def _add_links(self, analysis: Analysis, state: int, first: int) -> None:
        effects = analysis.effects[state]
        onward = {effects[move.edge].target for move in analysis.onward[state]}
        self._onward += [(first + state, first + target, 1 / len(onward)) for target in onward]
        ahead = {e.target for e in effects.values() if analysis.moves[e.target]} - {state}
        groups = [group for group in (ahead & onward, ahead - onward) if group]
        shares = (_ONWARD_SHARE, 1 - _ONWARD_SHARE) if len(groups) == 2 else (1.0,)
        for group, share in zip(groups, shares, strict=False):
            self._ahead += [(first + state, first + target, share / len(group)) for target in group]

    def _between_nodes(self, links: list[tuple[int, int, float]], keys: Indices) -> Links:
        """Repeats links between states, sorted by source, for each of the source's nodes."""
        sources, targets, weights = _columns(links, 3, np.float64)
        states, places = np.divmod(keys, self.n_names + 1)
        begins = np.searchsorted(sources, states)
        counts = np.searchsorted(sources, states, side="right") - begins
        offsets = np.cumsum(counts) - counts
        chosen = np.arange(counts.sum()) + np.repeat(begins - offsets, counts)
        found = _find(keys, self.n_names, targets.astype(np.int64)[chosen], places.repeat(counts))
        return Links(found, offsets, weights.astype(np.float32)[chosen])


def guard_graph(machines: Iterable[Machine], n_names: int) -> GuardGraph:
    """The graph of some machines over a vocabulary of this size."""
    builder = GraphBuilder(n_names)
    for machine in machines:
        builder.add(machine)
    return builder.build()


def _mentioned(analysis: Analysis) -> list[int]:
    """For each state, the propositions that it or any later state tests."""
    machine = analysis.machine
    tested: dict[int, int] = defaultdict(int)
    for node, (variable, low, high) in enumerate(machine.nodes):
        tested[node] = 1 << variable | tested[low] | tested[high]
    mentioned = [tested[root] for root in machine.roots]
    sources = defaultdict(set)
    for state, effects in enumerate(analysis.effects):
        for effect in effects.values():
            sources[effect.target].add(state)
    stack = list(range(machine.n_states))
    while stack:
        state = stack.pop()
        for source in sources[state]:
            if mentioned[state] & ~mentioned[source]:
                mentioned[source] |= mentioned[state]
                stack.append(source)
    return mentioned


def _check_size(analysis: Analysis, mentioned: list[int]) -> None:
    flips = sum(len(move.flips) for moves in analysis.moves for move in moves)
    nodes = [names.bit_count() + 1 for names in mentioned]
    links = sum(n * len(edges) for n, edges in zip(nodes, analysis.effects, strict=True))
    if flips + sum(nodes) > MAX_FLIPS or links > MAX_LINKS:
        raise ValueError(
            f"the task is too large for the guard encoder, whose limits are {MAX_FLIPS:,} nodes "
            f"and flips, and {MAX_LINKS:,} pairs of an edge and a proposition"
        )


def _state_features(analysis: Analysis, state: int) -> tuple[float, ...]:
    """In the order of `STATE_FEATURES`."""
    machine = analysis.machine
    moves = analysis.moves[state]
    idle = analysis.effects[state][moves[0].edge] if moves else None
    patience = analysis.patience[state]
    return (
        _urgency(patience),
        1 / (1 + log1p(patience)),
        log1p(analysis.stages_left[state]) / 3,
        machine.kind == Kind.ENDLESS,
        machine.kind == Kind.REWARDS,
        machine.verdicts[state] > 0,
        machine.verdicts[state] < 0,
        analysis.stages_left[state] > 0,
        idle is not None and idle.progresses,
        0.0 if idle is None else _squashed(idle.pay),
    )


def _edge_facts(analysis: Analysis, state: int, edge: int) -> tuple[float, ...]:
    """An edge's reward, then the features that need no further work."""
    effect = analysis.effects[state][edge]
    machine = analysis.machine
    output = machine.leaves[edge][1]
    computed = isinstance(output, ComputedReward)
    reward = effect.pay
    if computed:  # its value is unknown, but two names should not look alike
        reward = crc32(output.name.encode()) / 2**32
    return (
        reward,
        computed,
        1 / output if machine.kind == Kind.ENDLESS else 0.0,
        effect.target == state,
        machine.verdicts[effect.target] > 0,
        machine.verdicts[effect.target] < 0,
        effect.gains,
        effect.progresses,
        effect.fatal,
        effect.worse_than(analysis.effects[state][analysis.moves[state][0].edge]),
        tanh(effect.stages_lost / 3),
        log1p(analysis.stages_left[effect.target]) / 3,
        _urgency(analysis.patience[effect.target]),
        1 / (1 + log1p(analysis.patience[effect.target])),
    )


def _edge_features(facts: list[tuple[float, ...]]) -> Features:
    """A reward gets waves in its logarithm, so that a small change shows at any size."""
    reward, *others = _columns(facts, N_EDGE_FEATURES - 5, np.float64)
    level = np.arcsinh(8 * reward)
    waves = [wave(rate * level) for rate in (2, 15) for wave in (np.sin, np.cos)]
    features = [np.tanh(level / 6), np.tanh(30 * reward), *waves, *others]
    return np.column_stack(features).astype(np.float32)


def _worth(effect: Effect, state: int) -> float:
    if effect.progresses:
        return 1.0 if effect.gains else 0.75
    if effect.fatal:
        return -1.0
    return 0.0 if effect.target == state else -0.375


def _urgency(patience: float) -> float:
    return 0.8**patience


def _squashed(reward: float) -> float:
    """Near a small reward itself, and between -2 and 2 for any."""
    return 2 * tanh(asinh(reward) / 2)


def _columns(rows: list[Any], count: int, dtype: type) -> np.ndarray:
    return np.fromiter(chain.from_iterable(rows), dtype).reshape(-1, count).T.copy()


def _pooling(rows: Indices, columns: Indices, n_rows: int, power: float) -> Links:
    """Each row's sum over its columns, divided by this power of their number."""
    counts = np.bincount(rows, minlength=n_rows)
    weights = np.maximum(counts, 1).astype(np.float32) ** np.float32(-power)
    order = np.argsort(rows, kind="stable")
    return Links(columns[order], np.cumsum(counts) - counts, weights.repeat(counts))


def _find(keys: Indices, n_names: int, states: Indices, places: Indices) -> Indices:
    """The node of each state and place, or else that state's node for all other propositions."""
    wanted = states * (n_names + 1) + places
    found = np.searchsorted(keys, wanted)
    others = np.searchsorted(keys, states * (n_names + 1) + n_names)
    return np.where(keys[found] == wanted, found, others)
