"""Task heads that learn nothing, against which an encoder has to prove its worth."""

import hashlib
import warnings
from collections import Counter

import numpy as np
import torch
from torch import Tensor

from radzoo.nn.task_encoder import TaskEncoder
from radzoo.tasks.automata.moves import members
from radzoo.tasks.automata.roles import Analysis
from radzoo.tasks.batch import Indices, TaskBatch
from radzoo.tasks.specification import Specification
from radzoo.tasks.task_set import TaskSet

_ONE_STEP_FEATURES = 3


class OneStepHead(TaskEncoder):
    """Says of each name whether it advances the task now, fails it now, or sets it back now.

    Each answer is 0 or 1, and nothing is said of later stages. A name advances a task if it is part
    of a least step that brings the goal, an accepting visit or a reward nearer, or if it must stay
    true. It sets the task back if it loses ground or reward, or blocks such a step, short of
    failing the task.

    Args:
        n_symbols: For a policy that reads one vector for a task: the number of names, whose answers
            then lie end to end. By default there is a vector for each name.

    Example:
        >>> from radzoo import Task
        >>> OneStepHead()(Task.from_formula("!c U (a & F b)", ["a", "b", "c"])).tolist()
        [[1.0, 0.0, 0.0], [0.0, 0.0, 0.0], [0.0, 1.0, 0.0]]
    """

    reads_all_kinds = True

    def __init__(self, n_symbols: int | None = None) -> None:
        super().__init__()
        if n_symbols is not None and n_symbols < 1:
            raise ValueError(f"n_symbols must be positive, not {n_symbols}")
        self.n_symbols = n_symbols
        self.per_symbol = n_symbols is None
        self.dim = _ONE_STEP_FEATURES * (n_symbols or 1)
        # With no weights, this is what follows the module to a device and a precision.
        self.register_buffer("anchor", torch.zeros(()), persistent=False)

    def encode(self, batch: TaskBatch, states: Indices) -> Tensor:
        """`[states, names, 3]`, or `[states, 3 * n_symbols]`."""
        _require_size(self, batch)
        answers = np.zeros((len(states), len(batch.alphabet), _ONE_STEP_FEATURES), np.float32)
        owners = batch.owners[states].tolist()
        analyses = {owner: Analysis(batch[owner].machine) for owner in set(owners)}
        for row, (owner, state) in enumerate(zip(owners, states.tolist(), strict=True)):
            roles = analyses[owner].roles[state - batch.starts[owner]]
            advancing = roles.wanted | roles.held
            hindering = (roles.harmful | roles.blocking) & ~roles.fatal
            for feature, names in enumerate((advancing, roles.fatal, hindering)):
                answers[row, list(members(names)), feature] = 1
        vectors = self.tensor(answers)
        return vectors if self.per_symbol else vectors.flatten(1)


class OneHotHead(TaskEncoder):
    """Gives a one-hot id to each training task, and to each task that can remain of one.

    Any other task gets zeros, so an agent with this head can memorise but not generalise. Ids are
    given out by `study(tasks, training=True)`, which PPO calls, and are saved with the weights.

    Args:
        n_ids: How many ids there are. If they run out, the commonest tasks get them.
        n_symbols: For a policy that reads a vector for each name: the number of names. Each vector
            is then the task's id followed by the name's own.
    """

    reads_all_kinds = True
    digests: Tensor

    def __init__(self, n_ids: int = 256, n_symbols: int | None = None) -> None:
        super().__init__()
        if n_ids < 1 or (n_symbols is not None and n_symbols < 1):
            raise ValueError("n_ids and n_symbols must be positive")
        self.n_ids = n_ids
        self.n_symbols = n_symbols
        self.per_symbol = n_symbols is not None
        self.dim = n_ids + (n_symbols or 0)
        self.register_buffer("digests", torch.zeros(n_ids, dtype=torch.int64))  # 0 if unused
        self.register_buffer("name_ids", torch.eye(n_symbols or 0), persistent=False)

    def read_rows(self, tasks: TaskSet, training: bool) -> None:
        """Gives the unused ids to the training tasks that have none."""
        if not training:
            return
        remainders = (rest for task in TaskBatch.of(tasks.tasks) for rest in task.remainders())
        counts = Counter(rest for rest in remainders if not rest.trivial)
        known = [digest for digest in self.digests.tolist() if digest]
        wanted = list(dict.fromkeys(known + [_digest(task) for task, _ in counts.most_common()]))
        if len(wanted) > self.n_ids:
            warnings.warn(
                f"training meets {len(wanted):,} distinct tasks, and only the commonest "
                f"{self.n_ids:,} get a one-hot id: raise n_ids to give one to each",
                stacklevel=2,
            )
        self.digests[: len(wanted)] = torch.tensor(wanted[: self.n_ids], dtype=torch.int64)

    def embed(self, tasks: list[Specification]) -> Tensor:  # type: ignore[override]
        """`[B, n_ids]`, or `[B, n_symbols, n_ids + n_symbols]`."""
        digests = self.tensor(np.array([_digest(task) for task in tasks], np.int64))
        ids = (digests[:, None] == self.digests).to(self.dtype)
        if self.n_symbols is None:
            return ids
        of_task = ids[:, None].expand(-1, self.n_symbols, -1)
        return torch.cat([of_task, self.get_buffer("name_ids").expand(len(tasks), -1, -1)], dim=2)

    def encode(self, batch: TaskBatch, states: Indices) -> Tensor:
        """The ids of what remains in some states of a batch."""
        _require_size(self, batch)
        return super().encode(batch, states)


def _digest(task: Specification) -> int:
    """A positive number that stands for a task in every process."""
    text = repr(TaskBatch.of([task]).to_plain())
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:7]) + 1


def _require_size(head: TaskEncoder, batch: TaskBatch) -> None:
    if head.n_symbols not in (None, len(batch.alphabet)):
        raise ValueError(
            f"this {type(head).__name__} reads tasks over {head.n_symbols} names, "
            f"not {len(batch.alphabet)}"
        )
