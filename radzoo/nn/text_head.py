"""The language head: a task's vector is a text embedder's vector of its instruction."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from radzoo.language.embedders import DEFAULT_EMBEDDER, make_embedder
from radzoo.nn.task_encoder import TaskEncoder
from radzoo.tasks.alphabet import Alphabet
from radzoo.tasks.task import Task
from radzoo.tasks.task_set import TaskSet


class TextHead(TaskEncoder):
    """Embeds a task's instruction, then centres and whitens the vector.

    Vectors come from the task sets that the head has studied. The embedder itself runs only for a
    set that has instructions and no vectors, for sentences given in place of tasks, or if `live`.

    Args:
        dim: The length that vectors are cut to.
        embedder: The Hugging Face name of the model that the vectors come from.
        whiten: Whether to centre and whiten, with the statistics of the first training set.
        scale: The standard deviation of each direction once whitened.
        live: Whether a task with no vector is embedded from its instruction, or from
            `Task.describe` if it has none. Otherwise such a task is an error.
        server: An OpenAI-compatible server that runs the embedder. A loaded model forgets it.
    """

    unsaved = ("server",)
    centre: Tensor
    whitening: Tensor
    fitted: Tensor

    def __init__(
        self,
        dim: int = 32,
        embedder: str = DEFAULT_EMBEDDER,
        whiten: bool = True,
        scale: float = 1.0,
        live: bool = False,
        server: str | None = None,
    ) -> None:
        super().__init__()
        self.dim, self.embedder, self.whiten, self.live = dim, embedder, whiten, live
        self.scale = scale
        self.register_buffer("centre", torch.zeros(dim))
        self.register_buffer("whitening", torch.eye(dim))
        self.register_buffer("fitted", torch.tensor(False))
        self._stored: dict[Task, NDArray[np.float32]] = {}
        self._instructions: dict[Task, str] = {}
        self._backend = make_embedder(embedder, server, dim)

    def connect(self, server: str | None = None) -> None:
        """Makes the head live, through an OpenAI-compatible server or else locally."""
        self.live, self._backend = True, make_embedder(self.embedder, server, self.dim)

    def read_rows(self, tasks: TaskSet, training: bool) -> None:
        """Takes in the rows' text and vectors, and the statistics of a first training set."""
        use_text = self.live or all(row.embedding is None for row in tasks)
        for row in reversed(tasks.rows):  # of two rows for one task, the first counts
            source = row.extras.get("embedder", self.embedder)
            if row.embedding is None:
                if use_text and row.instruction and not row.instruction.isspace():
                    self._instructions[row.task] = row.instruction
                    self._stored.pop(row.task, None)
            elif (source, len(row.embedding)) == (self.embedder, self.dim):
                self._stored[row.task] = row.embedding
            else:
                raise ValueError(
                    f"{tasks.name} has vectors of {len(row.embedding)} numbers from {source}, "
                    f"but this head reads {self.dim} numbers from {self.embedder}"
                )
        if training and self.whiten and not self.fitted:
            self._fit(self._vectors(list(tasks.playable())))

    def embed(self, tasks: list[Task]) -> Tensor:
        """The whitened vectors of some tasks."""
        return self.whitened(self._vectors(tasks))

    def encode_text(self, sentences: list[str], alphabet: Alphabet | None = None) -> Tensor:
        """The whitened vectors of any sentences."""
        return self.whitened(self._backend.embed(sentences))

    def whitened(self, vectors: NDArray[np.float32]) -> Tensor:
        """The embedder's vectors as the policy gets them."""
        return (self.tensor(vectors) - self.centre) @ self.whitening

    def _vectors(self, tasks: list[Task]) -> NDArray[np.float32]:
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
                fresh = dict(zip(missing, self._backend.embed(texts), strict=True))
            except (ValueError, OSError) as error:
                raise ValueError(f"{_no_vector(missing)}; embedding failed: {error}") from error
        return np.stack([fresh[task] if task in fresh else self._stored[task] for task in tasks])

    def _fit(self, vectors: NDArray[np.float32]) -> None:
        samples = torch.from_numpy(vectors).double()
        centred = samples - samples.mean(0)
        variances, axes = torch.linalg.eigh(centred.T @ centred / len(samples))
        # The floor keeps directions that training never varied from being blown up later.
        floor = 1e-2 * variances.mean() if variances.mean() > 1e-12 else 1.0
        self.centre.copy_(samples.mean(0))
        self.whitening.copy_(self.scale * axes * (variances + floor).rsqrt() @ axes.T)
        self.fitted.fill_(True)


def _no_vector(tasks: list[Task]) -> str:
    others = f" (and {len(tasks) - 1} more)" * (len(tasks) > 1)
    return f'no stored text vector for the task "{tasks[0].describe()}", {tasks[0]!r}{others}'
