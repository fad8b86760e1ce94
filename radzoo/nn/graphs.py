"""Tasks as graphs for message passing.

A state's vector is read after n rounds, where n is the size of the task that remains there. It
depends on nothing outside that task, so one pass embeds a task together with all its remainders.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from radzoo.kernels import kernel
from radzoo.nn.indexing import rows
from radzoo.tasks.automata.dense import Outcomes, Table
from radzoo.tasks.batch import Indices, TaskBatch
from radzoo.tasks.specification import NOT_A_TABLE

MAX_ENCODED_STATES = 5_000
MAX_ENCODED_EDGES = 250_000


class Graph(NamedTuple):
    """Nodes sorted by how many rounds they must stay in, so each round works on a prefix.

    Attributes:
        states: The state of the batch that each node is.
        kinds: For each node: 0 if it rejects, 1 if it is undecided, 2 if it accepts.
        edge_index: `[2, edges]`: a successor, then the state that gathers from it. There is one
            edge for each connected pair of states, sorted by the state that gathers.
        edge_taken: `[nodes, symbols + 1]`: the edge that each symbol takes from each node.
        active_nodes: How many nodes take part in each round; entry 0 is before the first.
        active_edges: How many edges do.
        roots: The node of each state that was asked for.
        rounds: The round after which each root is read.
    """

    states: Indices
    kinds: Indices
    edge_index: Indices
    edge_taken: Indices
    active_nodes: Indices
    active_edges: Indices
    roots: Indices
    rounds: Indices

    def takes(self, columns: slice = slice(None)) -> NDArray[np.bool_]:
        """`[edges, columns]`: whether each of some columns of the table takes each edge."""
        gatherer = self.edge_index[1]
        return self.edge_taken[:, columns][gatherer] == np.arange(len(gatherer))[:, None]


def build_graph(batch: TaskBatch, states: Indices, by_depth: bool = False) -> Graph:
    """The graph that embeds these states of a batch.

    With `by_depth`, a state is read two rounds after its farthest descendant was first in reach.
    """
    graph = Graph(*_build(batch.successors, batch.outcomes, states.astype(np.int64), by_depth))
    if graph.edge_index.shape[1] > MAX_ENCODED_EDGES:
        raise ValueError(
            f"an encoder reads tasks with at most {MAX_ENCODED_EDGES:,} connected pairs of states"
        )
    return graph


def in_chunks(
    encode: Callable[[TaskBatch, Indices], Tensor], batch: TaskBatch, states: Indices, size: int
) -> Tensor:
    """Encodes about `size` states of the batch at a time, which keeps activations in the cache."""
    if not batch.tabular:
        raise ValueError(NOT_A_TABLE)
    if batch.sizes.max() > MAX_ENCODED_STATES:
        raise ValueError(f"an encoder reads tasks of at most {MAX_ENCODED_STATES:,} states")
    if len(batch.outcomes) <= size:
        return encode(batch, states)
    owners, position = np.unique(batch.owners[states], return_inverse=True)
    chunk_of = (np.cumsum(batch.sizes[owners]) // size)[position]
    order = np.argsort(chunk_of, kind="stable")
    chunks = np.split(states[order], np.flatnonzero(np.diff(chunk_of[order])) + 1)
    return rows(torch.cat([encode(*batch.holding(chunk)) for chunk in chunks]), np.argsort(order))


@kernel
def _build(successors: Table, outcomes: Outcomes, states: Indices, by_depth: bool) -> tuple:
    n_states, n_columns = successors.shape
    # All accepting sinks are alike, and so are all rejecting ones: one node stands for each sort.
    stand_in, sinks = np.arange(n_states), np.full(3, -1)
    for state in range(n_states):
        if outcomes[state]:
            if sinks[outcomes[state]] < 0:
                sinks[outcomes[state]] = state
            stand_in[state] = sinks[outcomes[state]]

    # A state d steps from a root that is read in round n is needed until round n - d.
    needed, rounds = np.full(n_states, -1), np.empty_like(states)
    seen_by, queue, depth = np.full(n_states, -1), np.empty_like(needed), np.empty_like(needed)
    for index, root in enumerate(states):
        seen_by[root], queue[0], depth[0], done, found = index, root, 0, 0, 1
        while done < found:
            for target in successors[queue[done]]:
                if seen_by[target] != index:
                    seen_by[target], queue[found], depth[found] = index, target, depth[done] + 1
                    found += 1
            done += 1
        rounds[index] = depth[found - 1] + 2 if by_depth else found
        for place in range(found):
            state = stand_in[queue[place]]
            needed[state] = max(needed[state], rounds[index] - depth[place])

    active_nodes = np.zeros(needed.max() + 2, np.int64)
    for last_round in needed:
        for round_ in range(last_round + 1):
            active_nodes[round_] += 1
    node, order = np.empty_like(needed), np.empty(active_nodes[0], np.int64)
    free = active_nodes[1:].copy()
    for state in range(n_states):
        if needed[state] >= 0:
            node[state], order[free[needed[state]]] = free[needed[state]], state
            free[needed[state]] += 1

    edge_of, first_edge = np.full(len(order), -1), np.zeros(len(order) + 1, np.int64)
    taken = np.empty((len(order), n_columns), np.int64)
    ends, n_edges = np.empty((2, taken.size), np.int64), 0
    kinds = np.empty_like(order)
    for gatherer, state in enumerate(order):
        kinds[gatherer] = outcomes[state] + 1
        for symbol in range(n_columns):
            target = node[stand_in[successors[state, symbol]]]
            if edge_of[target] < first_edge[gatherer]:
                edge_of[target], ends[0, n_edges], ends[1, n_edges] = n_edges, target, gatherer
                n_edges += 1
            taken[gatherer, symbol] = edge_of[target]
        first_edge[gatherer + 1] = n_edges

    active, edge_index, roots = active_nodes[:-1], ends[:, :n_edges].copy(), node[stand_in[states]]
    return order, kinds, edge_index, taken, active, first_edge[active], roots, rounds
