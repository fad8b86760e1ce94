"""The two baselines: one DQN over the picture and the mission, with no composition."""

from collections.abc import Sequence
from functools import cache, lru_cache

import torch
from torch import Tensor, nn

from radzoo.cerlla.mission_agent import MissionAgent
from radzoo.cerlla.pictures import Pictures
from radzoo.cerlla.room_network import QUERY_SIZE, RoomNetwork
from radzoo.envs.babyai.missions import MISSIONS
from radzoo.envs.babyai.words import words
from radzoo.language.embedders import make_embedder
from radzoo.nn.indexing import distinct, rows

_VOCABULARY = {word: n for n, word in enumerate(sorted({w for m in MISSIONS for w in words(m)}), 1)}


class MissionDQN(MissionAgent):
    """The world value functions' network, with a vector made of the mission in a goal's place.

    Args:
        width: The width of the network.
        depth: Its number of hidden layers.
    """

    def __init__(self, width: int, depth: int) -> None:
        super().__init__()
        self.width = width
        self.depth = depth
        self.network = RoomNetwork(width, depth)

    def prepare(self, missions: Sequence[str]) -> None:
        """Takes note of the missions that it is about to be trained on."""

    def queries(self, missions: Sequence[str]) -> Tensor:
        """Returns a query vector for each of M missions, `[M, 1, 32]`."""
        raise NotImplementedError

    def action_values(self, pictures: Pictures, readings: Sequence[str]) -> Tensor:
        """Returns each action's value, `[B, 7]`, for one mission in each of B pictures."""
        missions, position = distinct(readings)
        return self.network(pictures, rows(self.queries(missions), position))[:, 0, 0]


class GruDQN(MissionDQN):
    """Reads the mission with a GRU over learned word vectors.

    Args:
        width: The width of the network.
        depth: Its number of hidden layers.
        hidden: The width of the GRU.
    """

    def __init__(self, width: int = 192, depth: int = 3, hidden: int = 64) -> None:
        super().__init__(width, depth)
        self.hidden = hidden
        self.word_vectors = nn.Embedding(len(_VOCABULARY) + 1, QUERY_SIZE, padding_idx=0)
        self.gru = nn.GRU(QUERY_SIZE, hidden, batch_first=True)
        self.to_query = nn.Sequential(nn.LayerNorm(hidden), nn.Linear(hidden, QUERY_SIZE))

    def parse(self, mission: str) -> str:
        """The mission's words, all of which it must know."""
        sentence = words(mission)
        if not sentence or not _VOCABULARY.keys() >= set(sentence):
            raise ValueError(f"cannot read {mission!r}: the words are {', '.join(_VOCABULARY)}")
        return " ".join(sentence)

    def queries(self, missions: Sequence[str]) -> Tensor:
        """From the GRU's state after each mission's last word."""
        tokens = _tokens(tuple(missions)).to(self.device)
        states, _ = self.gru(self.word_vectors(tokens))
        last = states[torch.arange(len(tokens)), tokens.count_nonzero(1) - 1]
        return self.to_query(last)[:, None]


class SentenceDQN(MissionDQN):
    """Reads the mission with a frozen sentence embedder, whose vectors it centres and scales.

    Args:
        width: The width of the network.
        depth: Its number of hidden layers.
        embedder: A name on the Hugging Face Hub, or a folder.
        dim: The size of its vectors.
        server: The URL of an OpenAI-compatible server that runs it; by default it runs here.
    """

    unsaved = ("server",)
    centre: Tensor
    scale: Tensor

    def __init__(
        self,
        width: int = 192,
        depth: int = 3,
        embedder: str = "sentence-transformers/all-mpnet-base-v2",
        dim: int = 768,
        server: str | None = None,
    ) -> None:
        super().__init__(width, depth)
        self.embedder = embedder
        self.dim = dim
        self.server = server
        self.register_buffer("centre", torch.zeros(dim))
        self.register_buffer("scale", torch.ones(()))
        self.to_query = nn.Sequential(nn.Linear(dim, 128), nn.ReLU(), nn.Linear(128, QUERY_SIZE))
        self._latest: tuple[tuple[str, ...], Tensor] | None = None

    def prepare(self, missions: Sequence[str]) -> None:
        """Fits the centre and the scale, unless earlier training has."""
        if not self.centre.any():
            vectors = self._vectors(missions)
            self.centre.copy_(vectors.mean(0))
            self.scale.copy_((vectors - self.centre).std().clamp(min=1e-6))

    def parse(self, mission: str) -> str:
        """The mission as it stands."""
        if not words(mission):
            raise ValueError("the mission has no words")
        return mission

    def queries(self, missions: Sequence[str]) -> Tensor:
        """From each mission's embedding."""
        return self.to_query((self._vectors(missions) - self.centre) / self.scale)[:, None]

    def _vectors(self, missions: Sequence[str]) -> Tensor:
        if self._latest is None or self._latest[0] != tuple(missions):
            with torch.autocast(self.device.type, enabled=False), torch.inference_mode(False):
                vectors = torch.tensor(_embedder(self.embedder, self.server).embed(missions))
            if vectors.shape[1] != self.dim:
                raise ValueError(
                    f"{self.embedder} gives {vectors.shape[1]} numbers: set dim to that"
                )
            self._latest = tuple(missions), vectors
        return self._latest[1].to(self.centre)


_embedder = cache(make_embedder)


@lru_cache(maxsize=4)  # training asks for the same missions at every update
def _tokens(missions: tuple[str, ...]) -> Tensor:
    with torch.inference_mode(False):
        tokens = [torch.tensor([_VOCABULARY[word] for word in words(m)]) for m in missions]
        return nn.utils.rnn.pad_sequence(tokens, batch_first=True)
