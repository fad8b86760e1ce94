"""A task head and a policy, ready to act."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from radzoo.envs.world import World
from radzoo.nn.caches import TaskVectors
from radzoo.nn.indexing import distinct, rows
from radzoo.nn.policy import Policy
from radzoo.nn.task_encoder import TaskEncoder
from radzoo.tasks.alphabet import require_same
from radzoo.tasks.batch import Indices, TaskBatch
from radzoo.tasks.compound import as_goal


class Agent(nn.Module):
    """Chooses actions from observations and the tasks that remain.

    Args:
        head: Turns tasks into vectors.
        policy: Turns observations and those vectors into actions.
        greedy: Whether `act` takes the best action, rather than sampling one.
    """

    operations = "radzoo.rl.operations.AgentOperations"

    def __init__(self, head: TaskEncoder, policy: Policy, greedy: bool = False) -> None:
        super().__init__()
        if head.per_symbol != policy.per_symbol:
            gives = "a vector for each symbol" if head.per_symbol else "one vector for a task"
            raise ValueError(f"{type(policy).__name__} cannot use a head that gives {gives}")
        self.head, self.policy, self.greedy = head, policy, greedy
        self._vectors: TaskVectors | None = None

    @property
    def world(self) -> World:
        """The world that the agent was trained in."""
        return self.policy.world

    @property
    def device(self) -> torch.device:
        """Where the policy runs."""
        return next(self.policy.parameters()).device

    def forward(self, observations: Any, tasks: Sequence[Any]) -> tuple[Tensor, Tensor]:
        """The action logits `[B, actions]` and the values `[B]`."""
        seen = self.policy.see(self._checked(observations, len(tasks)))
        goals, position = _distinct_goals(tasks)
        read = self.policy.read(self._embed(goals).to(self.device))
        logits, values = self.policy(seen, rows(read, position))
        return logits, values.squeeze(-1)

    @torch.no_grad()
    def act(
        self,
        observations: Any,
        tasks: Sequence[Any],
        generator: np.random.Generator | None = None,
    ) -> NDArray[Any]:
        """Chooses an action for each observation. A task is embedded once, and then remembered.

        Args:
            observations: `[B, ...]`, as the agent's world gives them.
            tasks: The B tasks that remain, as `Task`s, compounds, `dfa.DFA`s or sentences.
            generator: The source of randomness; by default, torch's own.
        """
        if not hasattr(tasks, "__len__") or isinstance(tasks, str):
            raise ValueError("act takes a batch: a list of tasks, one for each observation")
        if len(tasks) == len(observations) == 0:
            return np.zeros(0, np.int64)
        observations = self._checked(observations, len(tasks))
        goals, position = _distinct_goals(tasks)
        if self._vectors is None or self._vectors.encoder is not self.head:
            self._vectors = TaskVectors(self.head, self._embed)
        vectors = torch.from_numpy(self._vectors(goals)).to(observations.device)
        shape = (-1, self.head.dim) if self.head.per_symbol else (-1,)
        read = rows(self.policy.read(vectors.unflatten(1, shape)), position)
        return self.respond(observations, read, generator)

    def read(self, batch: TaskBatch, states: Indices) -> Tensor:
        """The policy's features of the tasks that remain in some states of a batch."""
        return self.policy.read(self.head.encode(batch, states).to(self.device))

    @torch.no_grad()
    def embed_all(self, batch: TaskBatch) -> Tensor:
        """The head's vector of every state of a batch, on the policy's device."""
        return self.head.encode_all(batch).to(self.device)

    @torch.no_grad()
    def respond(
        self, observations: Any, read: Tensor, generator: np.random.Generator | None
    ) -> NDArray[Any]:
        """The world's actions, in this agent's mode, given the policy's features of the tasks."""
        seen = self.policy.see(torch.as_tensor(observations, device=read.device))
        logits = self.policy.logits(seen, read)
        rng = (
            None
            if self.greedy
            else generator or np.random.default_rng(int(torch.randint(2**62, ())))
        )
        return self.world.to_actions(self.policy.distribution(logits).draw(rng))

    def _embed(self, tasks: list[Any]) -> Tensor:
        if isinstance(tasks[0], str):
            return self.head.encode_text(tasks, self.world.alphabet)
        for task in tasks:
            require_same(self.world.alphabet, task.alphabet)
        return self.head(tasks)

    def _checked(self, observations: Any, count: int) -> Tensor:
        if not isinstance(observations, Tensor):
            observations = torch.from_numpy(np.array(observations))
        expected = [count, *self.world.observation_space.shape]
        if list(observations.shape) != expected:
            raise ValueError(
                f"expected observations of shape {expected} for {count} tasks, "
                f"but got {list(observations.shape)}"
            )
        return observations.to(self.device)


def _distinct_goals(tasks: Sequence[Any]) -> tuple[list[Any], Indices]:
    """The distinct tasks or sentences, and each one's place among them."""
    in_words = all(isinstance(task, str) for task in tasks)
    return distinct(tasks if in_words else map(as_goal, tasks))
