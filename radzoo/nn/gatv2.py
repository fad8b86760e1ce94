"""Appendix B's layer: GATv2 with edge features in its messages, and the rounds that use it."""

import numpy as np
import torch
from torch import Tensor, nn
from torch_geometric.nn import MessagePassing

from radzoo.nn.graphs import Graph

# Scores are squashed into this range, so the softmax needs no running maximum and no edge can
# ever fall wholly silent.
_SCORE_LIMIT = 12.0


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

    def forward(
        self, nodes: Tensor, edge_index: Tensor, messages: Tensor, keys: Tensor, n_gathering: int
    ) -> Tensor:
        """One round for the first `n_gathering` nodes, given the edges' messages and keys."""
        successor, gatherer = edge_index
        keys = keys + self.successor_key(nodes).index_select(0, successor)
        keys += self.own_key(nodes[:n_gathering]).index_select(0, gatherer)
        scores = self.score(nn.functional.leaky_relu(keys, 0.2))
        weights = (_SCORE_LIMIT * torch.tanh(scores / _SCORE_LIMIT)).exp()
        totals = weights.new_zeros(n_gathering, *weights.shape[1:]).index_add_(0, gatherer, weights)
        return self.propagate(
            edge_index,
            sent=(self.from_successor(nodes), None),
            edges=messages,
            attention=weights / totals.index_select(0, gatherer),
            size=(len(nodes), n_gathering),
        )

    def message(self, sent_j: Tensor, edges: Tensor, attention: Tensor) -> Tensor:
        """Each edge's message, weighted head by head."""
        by_head = (sent_j + edges).unflatten(-1, (self.heads, -1))
        return (by_head * attention.unsqueeze(-1)).flatten(-2)

    def run(self, graph: Graph, first_states: Tensor, edge_features: Tensor) -> Tensor:
        """Runs every round, and returns each root's state at its own last one."""
        device = first_states.device
        edge_index = torch.as_tensor(graph.edge_index, device=device)
        messages, keys = self.edge_message(edge_features), self.edge_key(edge_features)
        order = np.argsort(graph.rounds, kind="stable")
        due = torch.as_tensor(graph.roots[order], device=device).split(
            np.bincount(graph.rounds).tolist()
        )
        nodes, read = first_states, []
        sizes = zip(graph.active_nodes.tolist(), graph.active_edges.tolist(), due, strict=True)
        for n_nodes, n_edges, roots in list(sizes)[1:]:
            edges = slice(n_edges)
            nodes = self(nodes, edge_index[:, edges], messages[edges], keys[edges], n_nodes).tanh()
            read.append(nodes.index_select(0, roots))
        return torch.cat(read).index_select(0, torch.as_tensor(np.argsort(order), device=device))
