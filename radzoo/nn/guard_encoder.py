"""A task encoder for every kind of task and reward machine, over any names."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag, silu

from radzoo.nn.guard_graph import (
    N_EDGE_FEATURES,
    N_MOVE_FEATURES,
    NODE_FEATURES,
    GraphBuilder,
    GuardGraph,
    Links,
)
from radzoo.nn.indexing import rows
from radzoo.nn.task_encoder import TaskEncoder
from radzoo.tasks.automata.roles import Roles
from radzoo.tasks.batch import Indices, TaskBatch

READINGS = (
    *((role, stage) for stage in (1, 2, 3) for role in Roles._fields),
    *((role, 4) for role in ("wanted", "blocking", "harmful", "fatal")),
    *((feature, stage) for stage in (1, 2) for feature in ("pay", "urgency", "slow_urgency")),
    *((feature, 1) for feature in ("needed", "setback", "length", "endless")),
    ("wanted", None),
    ("harmful", None),
    ("any_stage", None),
)
"""What `GuardPretraining` teaches the first numbers of a vector to hold, in order.

Each is a feature of a node at some stage, of which the present one is 1. With None, it is summed
over all the stages after the present one, the farther the fainter.
"""

_VECTORS_AT_ONCE = 15_000


class GuardEncoder(TaskEncoder):
    """Gives each proposition a vector: what it does now, and at the stages to come.

    The network runs on a `GuardGraph`. It first sums up, for each state and proposition, the edges
    that the proposition leads to or away from. Each round then passes that one stage back. Farther
    stages arrive in a *trace*: a sum over the steps ahead in which each step turns and shrinks its
    term by a fixed amount, so that what happens when can still be told.

    No weight belongs to a name, so renaming only permutes the output, and all the propositions
    that a task does not mention share one vector.

    Args:
        dim: The size of each proposition's vector.
        width: The size of a node's state.
        move_width: The size of a move's state.
        rounds: The number of rounds.
        trace_width: The size of the trace, which is even.
        horizon: How many steps the trace looks ahead.
    """

    per_symbol = True
    reads_all_kinds = True
    separates = True
    operations = "radzoo.rl.guard_audit.GuardOperations"

    turn: Tensor

    def __init__(
        self,
        dim: int = 48,
        width: int = 64,
        move_width: int = 32,
        rounds: int = 3,
        trace_width: int = 16,
        horizon: int = 24,
    ) -> None:
        super().__init__()
        if rounds < 1 or trace_width < 2 or trace_width % 2:
            raise ValueError("rounds must be positive, and trace_width positive and even")
        self.dim = dim
        self.width = width
        self.move_width = move_width
        self.rounds = rounds
        self.trace_width = trace_width
        self.horizon = horizon
        self.edge_taken = nn.Linear(N_EDGE_FEATURES, 2 * move_width)
        self.edge_instead = nn.Linear(N_EDGE_FEATURES, 2 * move_width)
        self.move = nn.Linear(N_MOVE_FEATURES, 2 * move_width, bias=False)
        self.first_state = nn.Linear(len(NODE_FEATURES) + 2 * move_width, width)
        self.layers = nn.ModuleList(_Round(width) for _ in range(rounds))
        self.into_trace = nn.Linear(width, trace_width)
        self.from_trace = nn.Linear(trace_width, width, bias=False)
        self.output = nn.Linear(width, dim)
        self.register_buffer("turn", _turn(trace_width))

    def encode(self, batch: TaskBatch, states: Indices) -> Tensor:
        """`[states, names, dim]`: the vectors of what remains in some states of a batch."""
        n_names = len(batch.alphabet)
        if not len(states):
            return self.output.weight.new_zeros(0, n_names, self.dim)
        order = np.argsort(states, kind="stable")
        batch, ascending = batch.holding(states[order])
        parts = []
        builder = GraphBuilder(n_names)
        begin = 0
        for task, end in zip(batch, batch.offsets[1:].tolist(), strict=True):
            builder.add(task.machine)
            # A few tasks at a time keep the activations in the processor's cache.
            if len(builder) > _VECTORS_AT_ONCE or end == batch.offsets[-1]:
                graph = builder.build()
                asked = ascending[(begin <= ascending) & (ascending < end)] - begin
                parts.append(rows(self.encode_nodes(graph), graph.nodes_at(asked).ravel()))
                builder = GraphBuilder(n_names)
                begin = end
        return rows(torch.cat(parts).view(len(states), n_names, self.dim), np.argsort(order))

    def encode_nodes(self, graph: GuardGraph) -> Tensor:
        """`[nodes, dim]`: the vector of every node of a graph."""
        states = self.tensor(graph.states)
        onward = self.matrix(graph.onward)
        caused = self.matrix(graph.caused)
        pooling = self.matrix(graph.nodes_of_states)
        nodes = self._first_states(graph, states)
        for number, layer in enumerate(self.layers):
            nodes = layer(nodes, states, onward, caused, pooling)
            if number == 0:
                nodes = nodes + self.from_trace(self._trace(graph, self.into_trace(nodes)))
        return self.output(nodes)

    def matrix(self, links: Links) -> "SparseMatrix":
        """Some links on this encoder's device."""
        return SparseMatrix(
            self.tensor(links.columns), self.tensor(links.offsets), self.tensor(links.weights)
        )

    def _first_states(self, graph: GuardGraph, states: Tensor) -> Tensor:
        edges = self.tensor(graph.edges)
        moves = rows(self.edge_taken(edges), graph.move_edges) + self.move(self.tensor(graph.moves))
        for_state, for_flips = moves.chunk(2, dim=1)
        move, edge, was_true = graph.flips.T
        # An edge has one vector for a flip to true, and another for a flip to false.
        instead = self.edge_instead(edges).view(-1, self.move_width)
        flips = rows(for_flips, move) + rows(instead, 2 * edge + was_true)
        # The sums grow with the guards, and asinh keeps those of a huge one in a familiar range.
        of_nodes = (self.matrix(graph.flips_of_nodes) @ silu(flips)).asinh()
        of_states = (self.matrix(graph.moves_of_states) @ silu(for_state)).asinh()
        features = [self.tensor(graph.nodes), of_nodes, of_states.index_select(0, states)]
        return self.first_state(torch.cat(features, dim=1))

    def _trace(self, graph: GuardGraph, terms: Tensor) -> Tensor:
        ahead = self.matrix(graph.ahead)
        trace = terms
        for _ in range(self.horizon):
            trace = torch.addmm(terms, ahead @ trace, self.turn)
        return trace


class SparseMatrix:
    """`Links` as tensors, which multiply a dense `[columns, features]` matrix by `@`."""

    def __init__(self, columns: Tensor, offsets: Tensor, weights: Tensor) -> None:
        self.columns = columns
        self.offsets = offsets
        self.weights = weights

    def __matmul__(self, dense: Tensor) -> Tensor:
        return embedding_bag(
            self.columns, dense, self.offsets, mode="sum", per_sample_weights=self.weights
        )


class _Round(nn.Module):
    """Updates a node from itself, its next stage, its whole state and the states that it causes."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.own = nn.Linear(width, width)
        self.next_stage = nn.Linear(width, 2 * width, bias=False)
        self.whole_state = nn.Linear(width, 2 * width, bias=False)
        self.update = nn.Linear(width, width)

    def forward(
        self,
        nodes: Tensor,
        states: Tensor,
        onward: SparseMatrix,
        caused: SparseMatrix,
        pooling: SparseMatrix,
    ) -> Tensor:
        carried, later = self.next_stage(onward @ nodes).chunk(2, dim=1)
        as_own, as_caused = self.whole_state(pooling @ nodes).chunk(2, dim=1)
        hidden = self.own(nodes) + later + as_own.index_select(0, states) + caused @ as_caused
        return nodes + carried + self.update(silu(hidden))


def _turn(width: int) -> Tensor:
    """Turns each pair of numbers by its own angle. The pair that does not turn shrinks faster."""
    blocks = []
    for angle in np.linspace(0, np.pi, width // 2, endpoint=False):
        rotation = [[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]
        blocks.append((0.93 if angle else 0.85) * torch.tensor(rotation, dtype=torch.float32))
    return torch.block_diag(*blocks)
