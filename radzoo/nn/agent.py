"""A task head and a policy, ready to act."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, cast

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from radzoo.envs.world import World
from radzoo.nn.caches import TaskVectors
from radzoo.nn.heads import ConcatHead
from radzoo.nn.indexing import distinct, rows
from radzoo.nn.policy import Policy
from radzoo.nn.task_encoder import TaskEncoder
from radzoo.tasks import RewardMachine, Task
from radzoo.tasks.batch import Indices, TaskBatch
from radzoo.tasks.compound import Compound, Goal, as_goal
from radzoo.tasks.english import read
from radzoo.tasks.task_set import TaskSet
from radzoo.tasks.views import finite_view, next_stages

if TYPE_CHECKING:
    from radzoo.nn.tensordict_modules import AgentModule


class Agent(nn.Module):
    """Chooses actions from observations and the tasks that remain.

    Tasks may be finite or endless, over an alphabet or over propositions, or reward machines.
    `shown` says what the head gets to see of each.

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
        if not isinstance(head, policy.head_type):
            raise ValueError(
                f"{type(policy).__name__} needs a {policy.head_type.__name__} as its head, "
                f"not a {type(head).__name__}"
            )
        self.head = head
        self.policy = policy
        self.greedy = greedy
        self._vectors = TaskVectors(head)
        self._vectors_world = policy.world

    @property
    def world(self) -> World:
        """The world that the agent was trained in."""
        return self.policy.world

    @property
    def device(self) -> torch.device:
        """Where the policy runs."""
        return next(self.policy.parameters()).device

    def forward(self, observations: Any, tasks: Sequence[Any]) -> tuple[Tensor, Tensor]:
        """The action logits `[B, outputs]` and the values `[B]`, for the arguments of `act`."""
        goals, position = _distinct_goals(tasks)
        seen = self.policy.see(self._checked(observations, goals, len(tasks)))
        features = self.policy.read(self.policy.tensor(self._embed(goals)))
        logits, values = self.policy(seen, rows(features, position))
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
            tasks: The B tasks that remain, as `Task`s, compounds, reward machines, `dfa.DFA`s or
                sentences.
            generator: The source of randomness; by default, torch's own.

        Returns:
            One action of the world's in each row.
        """
        goals, position = _distinct_goals(tasks)
        if len(tasks) == len(observations) == 0:
            return np.zeros(0, np.int64)
        observations = self._checked(observations, goals, len(tasks))
        if self._vectors.encoder is not self.head or self._vectors_world is not self.world:
            self._vectors = TaskVectors(self.head)
            self._vectors_world = self.world
        features = self.policy.read(self.policy.tensor(self._vectors(goals, self._embed)))
        logits = self.policy.logits(self.policy.see(observations), rows(features, position))
        if self.greedy:
            generator = None
        elif generator is None:
            generator = np.random.default_rng(int(torch.randint(2**62, ())))
        return self.world.to_actions(self.policy.distribution(logits).draw(generator))

    def shown(self, task: Goal) -> Goal:
        """What the head is given for a task.

        The task is matched to the world by name, unless the policy takes `any_names`, and narrowed
        to the sets of names that can hold there. A head that reads only finite tables then gets a
        finite view of any other kind, and only the next stages of a task that is too long for it.
        """
        head = self.head
        world = self.world
        if not self.policy.any_names:
            task = task.over(world.alphabet)
        if isinstance(task, Compound):
            if task.tabular and head.familiar_states is None:
                # The parts are cut one by one, as their product may be too large to build.
                return type(task)([self.shown(part) for part in task.parts])
            task = task.to_task()
        if world.exclusive:
            task = task.one_at_a_time()
        elif world.label_sets is not None and set(task.mentioned) <= set(world.alphabet):
            possible = {names & set(task.alphabet) for names in world.label_sets}
            task = task if task.exclusive else task.within(possible)
        if head.reads_all_kinds:
            return task
        if not task.exclusive:
            raise ValueError(
                f"{type(head).__name__} reads only tasks over an alphabet, but several names can "
                "hold at once in this world: use rad-guard-encoder-v1 as the head"
            )
        return next_stages(finite_view(task), head.familiar_states, head.familiar_stages)

    def study(self, tasks: TaskSet, training: bool = False) -> None:
        """Shows the head some rows ahead of use, with their tasks as it will then be given them."""
        if self.head.reads_all_kinds:
            # Only a compound is shown as a compound, and no row holds one.
            shown = (cast(Task | RewardMachine, self.shown(row.task)) for row in tasks)
            rows = [replace(row, task=task) for row, task in zip(tasks, shown, strict=True)]
            tasks = replace(tasks, rows=rows)
        self.head.study(tasks, training)

    def read(self, batch: TaskBatch, states: Indices) -> Tensor:
        """`[B, ...]`: the policy's features of the tasks that remain in B states of a batch."""
        return self.policy.read(self._encode(batch, states))

    @torch.no_grad()
    def embed_all(self, batch: TaskBatch) -> Tensor:
        """`[states, ...]`: the vectors that the policy reads, with zeros for decided states."""
        undecided = np.flatnonzero(batch.outcomes == 0)
        vectors = self._encode(batch, undecided)
        table = vectors.new_zeros(len(batch.outcomes), *vectors.shape[1:])
        table[undecided] = vectors
        return table

    def tensordict_module(self) -> "AgentModule":
        """This agent as a TorchRL collector's policy, over `ProductEnv(..., encoder=agent)`."""
        from radzoo.nn.tensordict_modules import AgentModule  # importing tensordict takes time

        return AgentModule(self)

    def _encode(self, batch: TaskBatch, states: Indices) -> Tensor:
        """The vectors of some states. Those that are shown as they are share the head's work."""
        plain = self._shown_as_they_are(batch)[states]
        if plain.all():
            return self.policy.tensor(self.head.encode(batch, states))
        parts = [self._embed([batch.remainder(state) for state in states[~plain]])]
        if plain.any():
            parts.append(self.head.encode(batch, states[plain]))
        order = np.argsort(plain, kind="stable")
        return self.policy.tensor(rows(torch.cat(parts), np.argsort(order)))

    def _shown_as_they_are(self, batch: TaskBatch) -> NDArray[np.bool_]:
        """`[states]`: where `shown` is sure to change nothing."""
        head = self.head
        world = self.world
        if batch.alphabet != world.alphabet and not self.policy.any_names:
            return np.zeros(len(batch.outcomes), np.bool_)
        if head.reads_all_kinds and not batch.tabular:
            narrows = world.exclusive or world.label_sets is not None
            return np.array([task.exclusive or not narrows for task in batch])[batch.owners]
        plain = np.full(len(batch.outcomes), batch.tabular)
        if head.familiar_states is not None:
            plain &= batch.sizes[batch.owners] <= head.familiar_states
        if head.familiar_stages is not None:
            plain &= batch.steps_left <= head.familiar_stages
        return plain

    def _embed(self, tasks: list[Any]) -> Tensor:
        """The head's vectors of what it is shown of some tasks, or of sentences."""
        if isinstance(tasks[0], str):
            if _reads_words(self.head):
                return self.head.encode_text(tasks, self.world.alphabet)
            tasks = [read(sentence, self.world.alphabet) for sentence in tasks]
        views, position = distinct(map(self.shown, tasks))
        alphabets, group = distinct(view.alphabet for view in views)
        order = np.argsort(group, kind="stable")
        parts = [self.head([view for view in views if view.alphabet == a]) for a in alphabets]
        return rows(torch.cat(parts), np.argsort(order)[position])

    def _checked(self, observations: Any, goals: list[Any], count: int) -> Tensor:
        """Observations as the policy takes them, once they are known to be of its world's kind."""
        observations = self.world.to_observations(observations)
        if not isinstance(observations, Tensor):
            observations = np.array(observations)
            if observations.dtype.kind not in "biuf":
                raise ValueError("observations must be a batch of arrays of numbers")
            observations = torch.from_numpy(observations)
        space = self.policy.space_for(tuple(observations.shape[1:]), self._n_names(goals))
        expected = [count, *space.shape]
        if list(observations.shape) != expected:
            raise ValueError(
                f"expected observations of shape {expected} for {count} tasks, "
                f"but got {list(observations.shape)}"
            )
        floats = observations.is_floating_point()
        values = (observations.float() if floats else observations).numpy(force=True)
        if floats and not np.isfinite(values).all():
            raise ValueError("observations must be finite, but some are NaN or infinite")
        if space.dtype.kind != "f":
            whole = not floats or (values == values.round()).all()
            if not whole or (values < space.low).any() or (values > space.high).any():
                raise ValueError(
                    f"observations must be whole numbers within {space}, as the world gives them, "
                    f"but run from {values.min():.3g} to {values.max():.3g}: do not scale them"
                )
        return self.policy.tensor(observations)

    def _n_names(self, goals: list[Any]) -> int:
        """How many names the tasks have as the policy reads them."""
        if not self.policy.any_names or not goals or isinstance(goals[0], str):
            return len(self.world.alphabet)
        counts = {len(goal.alphabet) for goal in goals}
        if len(counts) > 1:
            raise ValueError(f"the tasks of a batch need equally many names, not {sorted(counts)}")
        return counts.pop()


def _distinct_goals(tasks: Sequence[Any]) -> tuple[list[Any], Indices]:
    """The distinct tasks or sentences, and each one's place among them."""
    if not hasattr(tasks, "__len__") or isinstance(tasks, str):
        raise ValueError("an agent takes a batch: a list of tasks, one for each observation")
    in_words = all(isinstance(task, str) for task in tasks)
    return distinct(tasks if in_words else map(as_goal, tasks))


def _reads_words(head: TaskEncoder) -> bool:
    """Whether a head embeds a sentence itself, rather than the task that the sentence states."""
    if isinstance(head, ConcatHead):
        return any(map(_reads_words, head.parts))
    return type(head).encode_text is not TaskEncoder.encode_text
