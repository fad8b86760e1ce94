"""Appendix B's layer: GATv2 with edge features in its messages, and the rounds that use it."""

from contextlib import nullcontext
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import leaky_relu, linear
from torch_geometric.nn import MessagePassing

from radzoo.nn.graphs import Graph

# Scores are squashed into this range, so the softmax needs no running maximum and no edge can
# ever fall wholly silent.
_SCORE_LIMIT = 12.0


class Maps(NamedTuple):
    """The layer's weights, joined so that a round takes as few operations as it can."""

    sent: Tensor
    own_key: Tensor
    score: Tensor
    limit: Tensor


class EdgeGATv2(MessagePassing):
    """h'_v = sum over u of a_vu W [h_u, e_vu], where a_vu attends to [h_v, e_vu, h_u].

    PyG's `GATv2Conv` uses edge features for attention only, so no symbol would reach a state.
    The linear maps are split by input, which lets the edges' share be computed once for all rounds.
    Nodes and edges may have further axes before the last, which are carried along.

    Args:
        width: The size of a node's state; the heads' outputs are joined to make it.
        edge_width: The size of an edge's features.
        heads: The number of attention heads.
        attention_width: The hidden size of each head's attention.
    """

    def __init__(self, width: int, edge_width: int, heads: int, attention_width: int) -> None:
        super().__init__(aggr="sum", node_dim=0)
        if width % heads:
            raise ValueError(f"a width of {width} cannot be split among {heads} heads")
        self.heads, self.width, keys = heads, width, heads * attention_width
        self.from_successor = nn.Linear(width, width, bias=False)
        self.successor_key = nn.Linear(width, keys, bias=False)
        self.own_key = nn.Linear(width, keys, bias=False)
        self.edge_message = nn.Linear(edge_width, width)
        self.edge_key = nn.Linear(edge_width, keys)
        self.score = nn.Linear(keys, heads, bias=False)
        # Keeps the norm, so a change many stages away still reaches the start when training begins.
        nn.init.orthogonal_(self.from_successor.weight, gain=1.5)

    def prepare(self, edge_features: Tensor) -> tuple[Tensor, Maps]:
        """What all rounds share: each edge's part of its message and key, and the joined maps."""
        edges = torch.cat([self.edge_message(edge_features), self.edge_key(edge_features)], -1)
        sent = torch.cat([self.from_successor.weight, self.successor_key.weight])
        limit = edges.new_tensor(_SCORE_LIMIT)
        return edges, Maps(sent, self.own_key.weight, self.score.weight / limit, limit)

    def forward(
        self, nodes: Tensor, edge_index: Tensor, edges: Tensor, maps: Maps, n_gathering: int
    ) -> Tensor:
        """One round for the first `n_gathering` nodes, given what `prepare` returned."""
        return self.propagate(
            edge_index,
            sent=linear(nodes, maps.sent),
            own=linear(nodes, maps.own_key),
            edges=edges,
            maps=maps,
            n_gathering=n_gathering,
        )

    def message(
        self, sent_j: Tensor, own_i: Tensor, edges: Tensor, maps: Maps
    ) -> tuple[Tensor, Tensor]:
        """Each edge's message, head by head, and its weight before the softmax's division."""
        messages, keys = sent_j.add_(edges).split_with_sizes([self.width, own_i.shape[-1]], -1)
        scores = linear(leaky_relu(keys + own_i, 0.2), maps.score)
        weights = (scores.tanh_() * maps.limit).exp_().unsqueeze(-1)
        return messages.view(*scores.shape, -1), weights

    def aggregate(self, inputs: tuple[Tensor, Tensor], index: Tensor, n_gathering: int) -> Tensor:
        """The weighted mean of the messages that reach each node."""
        messages, weights = inputs
        sums, totals = (
            part.new_zeros(n_gathering, *part.shape[1:]).index_add_(0, index, part)
            for part in (messages * weights, weights)
        )
        return (sums / totals).flatten(-2)

    def run(self, graph: Graph, first_states: Tensor, edge_features: Tensor) -> Tensor:
        """Runs every round, and returns each root's state at its own last one."""
        device, order = first_states.device, np.argsort(graph.rounds, kind="stable")
        edge_index = torch.as_tensor(graph.edge_index, device=device)
        roots = torch.as_tensor(graph.roots[order], device=device)
        edges, maps = self.prepare(edge_features)
        nodes, read, n_read = first_states, [], 0
        sizes = np.column_stack([graph.active_nodes, graph.active_edges, np.bincount(graph.rounds)])
        # On small graphs, autograd's idle bookkeeping is a quarter of the time.
        needs_gradient = (
            edges.requires_grad
            or nodes.requires_grad
            or any(weights.requires_grad and torch.is_grad_enabled() for weights in maps)
        )
        with nullcontext() if needs_gradient else torch.inference_mode():
            for n_nodes, n_edges, n_due in sizes[1:].tolist():
                if n_edges < edges.shape[0]:
                    edge_index, edges = edge_index[:, :n_edges], edges[:n_edges]
                nodes = self.forward(nodes, edge_index, edges, maps, n_nodes).tanh()
                if n_due:
                    read.append(nodes.index_select(0, roots[n_read : n_read + n_due]))
                    n_read += n_due
        return torch.cat(read).index_select(0, torch.as_tensor(np.argsort(order), device=device))
