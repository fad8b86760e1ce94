"""The language head: a task's vector is a text embedder's vector of its instruction."""

from typing import cast

import numpy as np
import torch
from torch import Tensor

from radzoo.language.embedders import (
    DEFAULT_EMBEDDER,
    PAPER_EMBEDDER,
    Embedder,
    Vectors,
    make_embedder,
)
from radzoo.nn.task_encoder import TaskEncoder
from radzoo.tasks.alphabet import Alphabet
from radzoo.tasks.specification import Specification
from radzoo.tasks.task import Task
from radzoo.tasks.task_set import Row, TaskSet

UNKNOWN_EMBEDDER = "an unnamed embedder"

# How far a set's median vector may lie from the centre, in units of the training vectors' spread,
# before and after whitening. Under the released heads the paper's sets reach 1.4 and 1.6, and
# random unit vectors 5 and 17. Both must be passed, because whitening that was fitted on few
# vectors also magnifies honest ones.
_MAX_DISTANCE = 2.0
_MAX_WHITENED_DISTANCE = 4.0


class TextHead(TaskEncoder):
    """Embeds a task's instruction, then centres and whitens the vector.

    Vectors come from the task sets that the head has studied. The embedder itself runs only for a
    set that has instructions and no vectors, for sentences given in place of tasks, or if `live`.

    Args:
        dim: The length that vectors are cut to.
        embedder: The model that the vectors come from: a Hugging Face name, a folder, or a
            server's name for it. By default it is the one that the first training set names, or
            Qwen/Qwen3-Embedding-4B if that set has no vectors.
        whiten: Whether to centre and whiten, with the statistics of the first training set.
        scale: The standard deviation of each direction once whitened.
        live: Whether a task with no vector is embedded from its instruction, or from
            `Task.describe` if it has none. Otherwise such a task is an error.
        server: An OpenAI-compatible server that runs the embedder. A loaded model forgets it.
        quoted: Whether text is put in quotation marks before it is embedded. By default it is if
            most instructions of the first training set are.
    """

    unsaved = ("server",)
    centre: Tensor
    whitening: Tensor
    fitted: Tensor

    def __init__(
        self,
        dim: int = 32,
        embedder: str | None = None,
        whiten: bool = True,
        scale: float = 1.0,
        live: bool = False,
        server: str | None = None,
        quoted: bool | None = None,
    ) -> None:
        super().__init__()
        self.dim = dim
        self.embedder = embedder
        self.whiten = whiten
        self.scale = scale
        self.live = live
        self.server = server
        self.quoted = quoted
        self.register_buffer("centre", torch.zeros(dim))
        self.register_buffer("whitening", torch.eye(dim))
        self.register_buffer("fitted", torch.tensor(False))
        self._stored: dict[Specification, Vectors] = {}
        self._instructions: dict[Specification, str] = {}
        self._unchecked: list[TaskSet] = []
        self._stand_in: str | None = None
        self._backend: Embedder | None = None

    def connect(self, server: str | None = None, embedder: str | None = None) -> None:
        """Makes the head live, through an OpenAI-compatible server or else locally.

        Args:
            server: The server's base URL.
            embedder: A model to run in place of the head's own, at the caller's risk: a policy
                can fail on vectors that differ only a little from those that it learned.
        """
        self.live = True
        self.server = server
        self._stand_in = embedder
        self._backend = None

    def read_rows(self, tasks: TaskSet, training: bool) -> None:
        """Takes in the rows' text and vectors, and the statistics of a first training set."""
        use_text = self.live or all(row.embedding is None for row in tasks)
        if training and self.quoted is None:
            self.quoted = _mostly_quoted(tasks)
        if training and self.embedder is None:
            self.embedder = _embedder_of([tasks, *self._unchecked])
        self._check(tasks)
        for row in reversed(tasks.rows):  # of two rows for one task, the first counts
            if row.embedding is not None:
                self._stored[row.task] = row.embedding
            elif use_text and row.instruction and not row.instruction.isspace():
                self._instructions[row.task] = row.instruction
                self._stored.pop(row.task, None)
        if training and not self.fitted:
            self._fit(self._vectors(list(tasks.playable())))
        # A set that comes before the training set can be judged in full only after it.
        if training:
            while self._unchecked:
                self._check(self._unchecked.pop())
        elif not self.fitted:
            self._unchecked.append(tasks)

    def embed(self, tasks: list[Task]) -> Tensor:
        """The `[B, dim]` whitened vectors of some tasks."""
        return self.whitened(self._vectors(tasks))

    def encode_text(self, sentences: list[str], alphabet: Alphabet | None = None) -> Tensor:
        """The `[B, dim]` whitened vectors of any sentences."""
        return self.whitened(self._embed_text(sentences))

    def whitened(self, vectors: Vectors) -> Tensor:
        """The embedder's `[B, dim]` vectors as the policy gets them."""
        raw = torch.as_tensor(vectors).to(self.centre)
        return (raw - self.centre) @ self.whitening if self.whiten else raw

    def _vectors(self, tasks: list[Task]) -> Vectors:
        missing = list(dict.fromkeys(task for task in tasks if task not in self._stored))
        unknown = [task for task in missing if task not in self._instructions]
        if unknown and not self.live:
            raise ValueError(
                f"{_no_vector(unknown)}. Every task that an episode can reach needs a row with "
                "an embedding. Add rows (--vectors, or --data.vectors), or make the head live"
            )
        fresh = {}
        if missing:
            texts = [self._instructions.get(task) or task.describe() for task in missing]
            try:
                fresh = dict(zip(missing, self._embed_text(texts), strict=True))
            except (ValueError, OSError) as error:
                raise ValueError(f"{_no_vector(missing)}; embedding failed: {error}") from error
        return np.stack([fresh[task] if task in fresh else self._stored[task] for task in tasks])

    def _embed_text(self, texts: list[str]) -> Vectors:
        name = self._stand_in or self.embedder or DEFAULT_EMBEDDER
        how = "--embedder MODEL, or connect(embedder=...) in Python"
        if name == UNKNOWN_EMBEDDER:
            raise ValueError(
                f"this head learned vectors whose rows named no embedder. Name it with {how}. "
                f"The paper's came from {PAPER_EMBEDDER}, which Ollama serves"
            )
        if name == PAPER_EMBEDDER and self.server is None:
            raise ValueError(
                f"this head learned the vectors of Ollama's {name}. Run `ollama pull {name}` and "
                f"pass --server http://localhost:11434/v1, or name a stand-in with {how}"
            )
        if self._backend is None or self._backend.model != name:
            self._backend = make_embedder(name, self.server, self.dim)
        return self._backend.embed(list(map(_in_quotes, texts)) if self.quoted else texts)

    def _check(self, tasks: TaskSet) -> None:
        """Refuses another embedder's vectors: by name, or by statistics where the name is moot."""
        own = self.embedder or DEFAULT_EMBEDDER
        unverified = []
        for row in _with_vectors(tasks):
            source = row.extras.get("embedder")
            # Release 0.2.0 gave the paper's embedder the name of the full-precision model.
            misnamed = source != own and "generated" not in row.extras
            misnamed &= own in (DEFAULT_EMBEDDER, PAPER_EMBEDDER)
            misnamed &= source in (DEFAULT_EMBEDDER, PAPER_EMBEDDER)
            in_doubt = source is None or self.embedder in (None, UNKNOWN_EMBEDDER) or misnamed
            length = np.size(cast(Vectors, row.embedding))
            if length != self.dim or not (in_doubt or source in (own, self._stand_in)):
                raise ValueError(
                    f"{tasks.name} has vectors of {length} numbers from "
                    f"{source or UNKNOWN_EMBEDDER}, but this head reads {self.dim} numbers from "
                    f"{own}"
                )
            if in_doubt and not row.task.trivial:
                unverified.append(row.embedding)
        if unverified and self.fitted and self._are_foreign(np.array(unverified)):
            raise ValueError(
                f"the vectors in {tasks.name} lie far from those that this head learned, which "
                f'came from {own}. If they do come from it, say so in each row\'s "embedder" key'
            )

    def _are_foreign(self, vectors: Vectors) -> bool:
        """Whether the median vector is past the limits, or any one is twice past them."""
        offsets = torch.as_tensor(vectors).double() - self.centre.cpu().double()
        whitening = self.whitening.cpu().double() / self.scale
        spread = torch.linalg.inv(whitening).norm()  # the root of the total variance
        distances = offsets.norm(dim=1) / spread
        whitened = (offsets @ whitening).square().mean(dim=1).sqrt()
        excess = torch.minimum(distances / _MAX_DISTANCE, whitened / _MAX_WHITENED_DISTANCE)
        return bool(excess.median() > 1 or excess.max() > 2)

    def _fit(self, vectors: Vectors) -> None:
        samples = torch.from_numpy(vectors).double()
        centred = samples - samples.mean(0)
        variances, axes = torch.linalg.eigh(centred.T @ centred / len(samples))
        # The floor keeps directions that training never varied from being blown up later.
        floor = 1e-2 * variances.mean() if variances.mean() > 1e-12 else 1.0
        whitening = self.scale * axes * (variances + floor).rsqrt() @ axes.T
        self.centre.copy_(samples.mean(0).to(self.centre.dtype))
        self.whitening.copy_(whitening.to(self.whitening.dtype))
        self.fitted.fill_(True)


def _with_vectors(tasks: TaskSet) -> list[Row]:
    return [row for row in tasks if row.embedding is not None]


def _embedder_of(sets: list[TaskSet]) -> str:
    """The embedder behind the first set's vectors. A set of bare tasks takes them from the rest."""
    telling = (s for s in sets if any(row.embedding is not None or row.instruction for row in s))
    tasks = next(telling, sets[0])
    with_vectors = _with_vectors(tasks)
    if not with_vectors:
        return DEFAULT_EMBEDDER
    named = next((row.extras for row in with_vectors if row.extras.get("embedder")), None)
    if named is None:
        return UNKNOWN_EMBEDDER
    if named == {"embedder": DEFAULT_EMBEDDER} and _mostly_quoted(tasks):
        return PAPER_EMBEDDER  # as `import-paper` wrote them in release 0.2.0
    return str(named["embedder"])


def _mostly_quoted(tasks: TaskSet) -> bool:
    texts = [row.instruction for row in tasks if row.instruction]
    return 2 * len([text for text in texts if text == _in_quotes(text)]) > len(texts)


def _in_quotes(text: str) -> str:
    """The text in one pair of straight quotation marks. A blank one stays blank, to be refused."""
    text = text.strip()
    if len(text) > 1 and text[0] in '"“' and text[-1] in '"”':
        text = text[1:-1]
    return f'"{text}"' if text else text


def _no_vector(tasks: list[Task]) -> str:
    others = f" (and {len(tasks) - 1} more)" if len(tasks) > 1 else ""
    return f'no stored text vector for the task "{tasks[0].describe()}", {tasks[0]!r}{others}'
