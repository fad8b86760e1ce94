"""Text embedders: a sentence-transformers model in this process, or a model behind a server."""

from __future__ import annotations

import textwrap
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from radzoo.language.cache import Cache, digest
from radzoo.language.errors import TooLongError
from radzoo.language.pretrained import Pretrained
from radzoo.language.server import RETRIES, TIMEOUT, Server

Vectors = NDArray[np.float32]

DEFAULT_EMBEDDER = "Qwen/Qwen3-Embedding-4B"
PAPER_EMBEDDER = "qwen3-embedding:4b"
"""Ollama's 4-bit build of that model, which made the vectors of the paper's task sets."""
BATCH_SIZE = 32


def make_embedder(
    model: str = DEFAULT_EMBEDDER,
    server: str | None = None,
    dimensions: int | None = None,
    *,
    truncate: bool = False,
    device: str | None = None,
    timeout: float = TIMEOUT,
    retries: int = RETRIES,
) -> Embedder:
    """An embedder. Nothing is loaded or sent until a text is missing from the cache.

    Args:
        model: A name on the Hugging Face Hub, a folder, or the server's name for the model.
        server: The base URL of an OpenAI-compatible server; by default the model runs here.
        dimensions: How many leading dimensions to keep; by default all.
        truncate: Whether a local model embeds the start of a text that is too long for it,
            instead of raising `TooLongError`.
        device: Where a local model runs; by default on the accelerator, if there is one.
        timeout: Seconds to wait for a server.
        retries: Further tries after a request fails.
    """
    if server is None:
        return LocalEmbedder(model, dimensions, truncate, device)
    if truncate or device:
        raise ValueError("truncate and device are for a local model; a server has its own settings")
    return ServerEmbedder(model, dimensions, Server(server, timeout, retries))


class Embedder(ABC):
    """Texts to unit vectors, through the disk cache.

    Attributes:
        model: The model's name.
        dimensions: How many leading dimensions are kept, or None for all.
    """

    def __init__(self, model: str, dimensions: int | None = None) -> None:
        if dimensions is not None and dimensions < 1:
            raise ValueError(f"dimensions must be at least 1, not {dimensions}")
        self.model = model
        self.dimensions = dimensions
        self._cache = Cache()

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A `[B, d]` array: each text's vector, cut to `dimensions` and then normalised."""
        if isinstance(texts, str) or not all(isinstance(t, str) and t.strip() for t in texts):
            raise ValueError("embed takes a list of texts, none of them blank")
        if len(texts) == 0:
            return np.zeros((0, self.dimensions or 0), np.float32)
        texts = [unicodedata.normalize("NFC", text) for text in texts]  # however accents are saved
        distinct = list(dict.fromkeys(texts))
        found = dict(zip(distinct, self._cache.get(self._keys(distinct)), strict=True))
        # Texts of like length share a batch, which saves padding.
        missing = sorted((text for text in distinct if found[text] is None), key=len)
        for start in range(0, len(missing), BATCH_SIZE):
            batch = missing[start : start + BATCH_SIZE]
            values = [vector.astype("<f4").tobytes() for vector in self._embed(batch)]
            self._cache.put(dict(zip(self._keys(batch), values, strict=True)))
            found.update(zip(batch, values, strict=True))
        return self._cut(np.stack([np.frombuffer(found[text] or b"", "<f4") for text in texts]))

    @property
    @abstractmethod
    def identity(self) -> object:
        """Everything but the text that changes a vector, as a JSON value."""

    @abstractmethod
    def _embed(self, texts: list[str]) -> Vectors:
        """The model's whole vectors."""

    def _keys(self, texts: list[str]) -> list[str]:
        identity = digest("embedding", self.identity)
        return [digest(identity, text) for text in texts]

    def _cut(self, vectors: Vectors) -> Vectors:
        if (self.dimensions or 0) > (width := vectors.shape[1]):
            raise ValueError(f"{self.model} gives {width} dimensions, not {self.dimensions}")
        vectors = vectors[:, : self.dimensions]
        norms = np.linalg.norm(vectors, axis=1, keepdims=True)
        if not (np.isfinite(norms) & (norms > 0)).all():
            raise ValueError(f"{self.model} gave a vector that is zero or not finite")
        return vectors / norms


class LocalEmbedder(Embedder):
    """A model that sentence-transformers runs in this process. See `make_embedder`."""

    def __init__(
        self, model: str, dimensions: int | None, truncate: bool, device: str | None
    ) -> None:
        super().__init__(model, dimensions)
        self._pretrained = Pretrained.sentence_transformer(model, device)
        self._truncate = truncate

    @property
    def identity(self) -> object:
        """The version of the model's files, and whether long texts are cut."""
        return self._pretrained.version, self._truncate

    def _embed(self, texts: list[str]) -> Vectors:
        tokenizer, network = self._pretrained.load()
        lengths = [len(tokens) for tokens in tokenizer(texts, verbose=False)["input_ids"]]
        if max(lengths) > network.max_seq_length and not self._truncate:
            longest = textwrap.shorten(texts[int(np.argmax(lengths))], 60)
            raise TooLongError(
                f"{longest!r} has {max(lengths)} tokens, and {self.model} reads "
                f"{network.max_seq_length}; shorten it, or set truncate to embed its start"
            )
        return network.encode(texts, prompt="", batch_size=BATCH_SIZE, show_progress_bar=False)


class ServerEmbedder(Embedder):
    """A model behind an OpenAI-compatible server. See `make_embedder`."""

    def __init__(self, model: str, dimensions: int | None, server: Server) -> None:
        super().__init__(model, dimensions)
        self._server = server

    @property
    def identity(self) -> object:
        """The server's address, and its name for the model."""
        return self._server.address, self.model

    def _embed(self, texts: list[str]) -> Vectors:
        def parse(reply: Any) -> Vectors:
            by_index = {item["index"]: item["embedding"] for item in reply["data"]}
            vectors = np.array([by_index[index] for index in range(len(texts))], np.float32)
            if vectors.ndim != 2 or not np.isfinite(vectors).all() or not vectors.any(1).all():
                raise ValueError("not one vector a text")
            return vectors

        # Servers disagree about `dimensions`, so vectors are cut here.
        body = {"model": self.model, "input": texts, "encoding_format": "float"}
        return self._server.post("/embeddings", body, parse)
