"""The RAD encoder, pretrained on reach-avoid derived (RAD) tasks.

It is that of Yalcinkaya et al., "Learning Task-Conditioned Policies with Natural
Language and Graph Embeddings of Formal Specifications".
"""

import numpy as np
from torch import Tensor, nn

from radzoo.nn.gatv2 import EdgeGATv2
from radzoo.nn.graphs import build_graph, in_chunks
from radzoo.nn.task_encoder import TaskEncoder
from radzoo.tasks.alphabet import show
from radzoo.tasks.batch import Indices, TaskBatch


class RadEncoder(TaskEncoder):
    """A graph attention network over a task's automaton, with n rounds for n states.

    Symbols count by position, so any alphabet of the right size will do.

    Args:
        n_symbols: The size of the alphabet.
        dim: The size of an embedding.
        width: The size of a node's state.
        heads: The number of attention heads.
        attention_width: The hidden size of each head's attention.
        gain: Scales the output. `distance` does not see it, but a policy learns faster for it.
    """

    separates = True
    familiar_states = 10

    def __init__(
        self,
        n_symbols: int = 10,
        dim: int = 32,
        width: int = 128,
        heads: int = 4,
        attention_width: int = 12,
        gain: float = 8.0,
    ) -> None:
        super().__init__()
        self.n_symbols = n_symbols
        self.dim = dim
        self.width = width
        self.heads = heads
        self.attention_width = attention_width
        self.gain = float(gain)
        self.first_state = nn.Embedding(3, width)
        # An edge has its symbols, the step with no symbol, both ends' kinds and whether it loops.
        self.layer = EdgeGATv2(width, n_symbols + 1 + 3 + 3 + 1, heads, attention_width)
        self.output = nn.Linear(width, dim)
        nn.init.normal_(self.first_state.weight, std=0.1)

    def encode(self, batch: TaskBatch, states: Indices) -> Tensor:
        """The vectors of the tasks that remain in some states of a batch."""
        if batch.tabular and len(batch.alphabet) != self.n_symbols:
            raise ValueError(
                f"wrong alphabet: this encoder reads {self.n_symbols} symbols, "
                f"but the task is over {show(batch.alphabet)}"
            )
        return in_chunks(self._encode, batch, states, 2_000)

    def _encode(self, batch: TaskBatch, states: Indices) -> Tensor:
        graph = build_graph(batch, states)
        kinds = np.eye(3, dtype=np.float32)[graph.kinds]
        successor, gatherer = graph.edge_index
        loops = (successor == gatherer)[:, None]
        edges = np.concatenate([graph.takes(), kinds[successor], kinds[gatherer], loops], 1)
        nodes = self.first_state(self.tensor(graph.kinds))
        return self.gain * self.output(self.layer.run(graph, nodes, self.tensor(edges)))
