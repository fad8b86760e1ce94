"""A task encoder for any alphabet, with Boolean nodes."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint

from radzoo.nn.gatv2 import EdgeGATv2
from radzoo.nn.graphs import Graph, build_graph, in_chunks
from radzoo.nn.indexing import rows
from radzoo.nn.task_encoder import TaskEncoder
from radzoo.tasks import AllOf
from radzoo.tasks.batch import Indices, TaskBatch
from radzoo.tasks.compound import Compound, Goal

MAX_MESSAGES = 300_000_000
"""The most messages that embedding one task may take: one for each edge, symbol and round."""

_TRANSITION_FEATURES = 17
_BOOLEAN_FEATURES = 5
_MESSAGES_AT_ONCE = 100_000


class SymbolEncoder(TaskEncoder):
    """Gives each symbol a vector: the task as seen from that symbol.

    The automaton passes through the network once for each symbol, with the edges that this symbol
    takes marked. No weight belongs to a particular symbol, so renaming only permutes the output.
    A task gets two rounds more than its depth, and edges say whether they near acceptance, which
    keeps products of hundreds of states affordable.

    An `AllOf` or `AnyOf` is one more node, which gathers from its parts in one more round.

    Args:
        dim: The size of each symbol's vector.
        width: The size of a node's state.
        heads: The number of attention heads.
        attention_width: The hidden size of each head's attention.
        gain: Scales the output. `distance` does not see it.
    """

    per_symbol = True
    separates = True
    familiar_stages = 10

    def __init__(
        self,
        dim: int = 16,
        width: int = 32,
        heads: int = 4,
        attention_width: int = 4,
        gain: float = 2.0,
    ) -> None:
        super().__init__()
        self.dim = dim
        self.width = width
        self.heads = heads
        self.attention_width = attention_width
        self.gain = float(gain)
        self.first_state = nn.Embedding(3, width)
        self.layer = EdgeGATv2(
            width, _TRANSITION_FEATURES + _BOOLEAN_FEATURES, heads, attention_width
        )
        self.output = nn.Linear(width, dim)
        nn.init.normal_(self.first_state.weight, std=0.1)

    def encode(self, batch: TaskBatch, states: Indices) -> Tensor:
        """The vectors of the tasks that remain in some states of a batch."""
        return self.gain * self.output(self._states(batch, states))

    def encode_compounds(self, tasks: list[Goal]) -> Tensor:
        """The vectors of Boolean combinations, without building their products."""
        return self.gain * self.output(self._goal_states(tasks))

    def _states(self, batch: TaskBatch, states: Indices) -> Tensor:
        return in_chunks(self._run, batch, states, 6_000 // len(batch.alphabet))

    def _run(self, batch: TaskBatch, states: Indices) -> Tensor:
        graph = build_graph(batch, states, by_depth=True)
        n_symbols = len(batch.alphabet)
        if graph.active_edges.sum() * n_symbols > MAX_MESSAGES:
            raise ValueError(
                f"the symbol encoder passes at most {MAX_MESSAGES:,} messages for a task, one for "
                "each edge, symbol and round: this task needs more"
            )
        of_edges = _edge_features(batch, graph)
        share = max(1, _MESSAGES_AT_ONCE // len(of_edges))
        if share >= n_symbols:
            return self._pass(batch, graph, of_edges, slice(0, n_symbols))
        # Symbols pass through the network apart, so taking a few at a time bounds the memory.
        # For the same reason, a gradient computes each group again rather than keeping it.
        groups = [slice(i, min(i + share, n_symbols)) for i in range(0, n_symbols, share)]
        passes = [
            checkpoint(self._pass, batch, graph, of_edges, symbols, use_reentrant=False)
            for symbols in groups
        ]
        return torch.cat(passes, dim=1)

    def _pass(
        self, batch: TaskBatch, graph: Graph, of_edges: NDArray[np.float64], symbols: slice
    ) -> Tensor:
        """`[roots, symbols, width]`: the roots' last states, as seen from some of the symbols."""
        takes = graph.takes(symbols)
        source = graph.states[graph.edge_index[1]]
        effects = batch.effects[source, symbols]
        of_symbols = np.stack(
            [takes, effects > 0, effects == -1, effects == -0.5, batch.setbacks[source, symbols]],
            axis=-1,
        )
        features = np.zeros((*takes.shape, _TRANSITION_FEATURES + _BOOLEAN_FEATURES), np.float32)
        features[..., : of_edges.shape[1]] = of_edges[:, None]
        features[..., of_edges.shape[1] : _TRANSITION_FEATURES] = of_symbols
        nodes = self.first_state(self.tensor(graph.kinds))[:, None].expand(-1, takes.shape[1], -1)
        return self.layer.run(graph, nodes, self.tensor(features))

    def _goal_states(self, goals: list[Goal]) -> Tensor:
        """Node states of tasks and compounds, a level of nesting at a time."""
        tasks = [goal for goal in goals if not isinstance(goal, Compound)]
        compounds = [goal for goal in goals if isinstance(goal, Compound)]
        states = []
        if tasks:
            batch = TaskBatch.of(tasks)
            states.append(self._states(batch, batch.starts))
        if compounds:
            states.append(self._boolean_round(compounds))
        order = np.argsort([isinstance(goal, Compound) for goal in goals], kind="stable")
        return rows(torch.cat(states), np.argsort(order))

    def _boolean_round(self, compounds: list[Compound]) -> Tensor:
        links = [
            (node, whole, part) for node, whole in enumerate(compounds) for part in whole.parts
        ]
        parts = self._goal_states([part for *_, part in links])
        features = np.zeros((len(links), 1, _TRANSITION_FEATURES + _BOOLEAN_FEATURES), np.float32)
        features[:, 0, _TRANSITION_FEATURES:] = [
            (
                isinstance(whole, AllOf),
                not isinstance(whole, AllOf),
                2 / len(whole.parts),
                part.achieved,
                part.failed,
            )
            for _, whole, part in links
        ]
        edges = self.layer.prepare(self.tensor(features))
        count = len(compounds)
        ends = np.array([np.arange(len(links)) + count, [node for node, *_ in links]])
        nodes = torch.cat([parts.new_zeros(count, *parts.shape[1:]), parts])
        return self.layer(nodes, self.tensor(ends), *edges, count).tanh()


def _edge_features(batch: TaskBatch, graph: Graph) -> NDArray[np.float64]:
    """`[edges, features]`: what an edge is, whichever symbol it is seen from."""
    successor, gatherer = graph.edge_index
    steps = batch.steps_left[graph.states]
    kinds = np.eye(3)[graph.kinds]
    n_symbols_taking = np.bincount(graph.edge_taken[:, :-1].ravel(), minlength=len(gatherer))
    return np.column_stack([
        kinds[successor],
        kinds[gatherer],
        successor == gatherer,
        graph.takes(slice(-1, None)),
        (steps[successor] >= 0) & (steps[successor] < steps[gatherer]),
        steps[successor] > steps[gatherer],
        1 / np.maximum(n_symbols_taking, 1),
        np.log2(np.maximum(steps[gatherer], 1)) / 2,
    ])  # fmt: skip
