"""Proximal policy optimisation of a task-conditioned agent."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import numpy as np
import torch
from torch import Tensor

from radzoo.envs.product import Product
from radzoo.envs.world import World
from radzoo.modules.base import ZooModule, annealing, require_positive
from radzoo.modules.flat_adam import FlatAdam
from radzoo.nn import Agent, ConvPolicy, Policy, TaskEncoder
from radzoo.nn.indexing import rows
from radzoo.rl.evaluation import run_episodes
from radzoo.rl.objective import REPORTED, ClippedObjective, Targets, make_targets
from radzoo.rl.rollout import Rollout, collect
from radzoo.tasks.alphabet import require_same
from radzoo.tasks.batch import Indices, TaskBatch


class PPO(ZooModule):
    """PPO over a pool of tasks, which the data module supplies anew for each iteration.

    The defaults are the paper's Table 2.

    Args:
        head: Turns tasks into vectors: a RAD encoder, a text head, both, or your own.
        world: The environment.
        policy: Builds the actor and the critic, given the world and the head's `dim`.
        total_steps: The number of environment steps to train for.
        init_from: A zoo name or an exported folder to fine-tune.
        learning_rate: Adam's step size.
        n_envs: How many copies of the world run side by side.
        rollout_steps: How many steps each copy makes in an iteration.
        epochs: How many passes an iteration makes over its rollout.
        minibatches: How many updates make one pass.
        gamma: The discount.
        gae_lambda: The decay of generalised advantage estimation.
        clip: How far the probability ratio and the value may move before clipping.
        entropy_coeff: The weight of the entropy bonus.
        value_coeff: The weight of the value loss.
        max_grad_norm: The norm that gradients are clipped to.
        failed_reward: What failing a task pays. Where success is rare at first, a milder one keeps
            the agent from learning to stand still.
        anneal_steps: The step by which the learning rate has fallen to 2%; None keeps it constant.
        greedy: Whether the trained agent takes the best action, rather than sampling.
        evaluation_episodes: How many episodes a validation or a test plays.
    """

    def __init__(
        self,
        head: TaskEncoder,
        world: World,
        policy: Callable[[World, int], Policy] = ConvPolicy,
        total_steps: int = 1_000_000,
        init_from: str | None = None,
        learning_rate: float = 3e-4,
        n_envs: int = 16,
        rollout_steps: int = 128,
        epochs: int = 10,
        minibatches: int = 8,
        gamma: float = 0.99,
        gae_lambda: float = 0.95,
        clip: float = 0.2,
        entropy_coeff: float = 0.01,
        value_coeff: float = 0.5,
        max_grad_norm: float = 0.5,
        failed_reward: float = -1.0,
        anneal_steps: int | None = None,
        greedy: bool = False,
        evaluation_episodes: int = 500,
    ) -> None:
        super().__init__(Agent(head, policy(world, head.dim), greedy), total_steps, init_from)
        require_positive(
            learning_rate=learning_rate,
            n_envs=n_envs,
            rollout_steps=rollout_steps,
            epochs=epochs,
            minibatches=minibatches,
            max_grad_norm=max_grad_norm,
        )
        if n_envs * rollout_steps % minibatches or n_envs * rollout_steps < 2 * minibatches:
            raise ValueError(
                f"{n_envs * rollout_steps} steps do not make {minibatches} minibatches"
            )
        if not (0 < gamma <= 1 and 0 <= gae_lambda <= 1 and 0 < clip < 1):
            raise ValueError("gamma, gae_lambda and clip must lie between 0 and 1")
        self.automatic_optimization = False
        self.learning_rate, self.anneal_steps = learning_rate, anneal_steps
        self.n_envs, self.rollout_steps = n_envs, rollout_steps
        self.epochs, self.minibatches, self.max_grad_norm = epochs, minibatches, max_grad_norm
        self.gamma, self.gae_lambda, self.failed_reward = gamma, gae_lambda, failed_reward
        self.evaluation_episodes = evaluation_episodes
        self.objective = ClippedObjective(
            self.model.policy.distribution, clip, entropy_coeff, value_coeff
        )
        self._embedded: tuple[TaskBatch, Tensor] | None = None

    @property
    def steps_per_iteration(self) -> int:
        """How many environment steps one process makes in an iteration."""
        return self.n_envs * self.rollout_steps

    def setup(self, stage: str) -> None:
        """Builds the environments, and makes sure that the head can embed every known task."""
        super().setup(stage)
        data, agent = self.trainer.datamodule, self.model  # type: ignore[attr-defined]
        task_sets = data.task_sets(stage)
        for role, tasks in task_sets.items():
            require_same(agent.world.alphabet, tasks.rows[0].task.alphabet)
            agent.head.study(tasks, training=role == "train")
        for role, tasks in task_sets.items():
            if role != "vectors":
                agent.embed_all(tasks.playable())
        if stage == "fit":
            self.rng = np.random.default_rng([self.seed, self.global_rank])
            self.product = Product(agent.world, data.pool(0), self.n_envs, self.rng)

    def configure_optimizers(self) -> FlatAdam:
        """Adam, with the epsilon of the authors' code."""
        return FlatAdam(self.model.parameters(), self.learning_rate, eps=1e-5)

    def training_step(self, pool: TaskBatch) -> None:
        """One iteration: collect a rollout, estimate advantages, and learn from them."""
        self.product.draw_from(pool)
        with _one_thread() if self._tensors_are_small() else nullcontext():
            rollout, targets = self._experience()
            outputs = self._learn(rollout, targets)
        if not outputs[0].isfinite().all():
            raise ValueError("training diverged: lower the learning rate. Any checkpoint is kept")
        with torch.no_grad():
            terms = self.objective.terms(*outputs)
        self.report(rollout.episode_statistics() | {name: terms[name] for name in REPORTED})

    def validation_step(self, tasks: TaskBatch) -> None:
        """Plays the validation tasks."""
        self.report(run_episodes(self.model, tasks, self.evaluation_episodes).scores(), "val")

    def test_step(self, tasks: TaskBatch) -> None:
        """Plays the test tasks."""
        self.report(run_episodes(self.model, tasks, self.evaluation_episodes).scores(), "test")

    def progress(self) -> dict[str, Any]:
        """The environments, whose generator also draws actions and minibatches."""
        return self.product.state_dict()

    def resume(self, progress: dict[str, Any]) -> None:
        """Puts the environments back as they were."""
        self.product.load_state_dict(progress)

    def default_figures(self) -> list[dict[str, Any]]:
        """The training tasks, where they have a name."""
        source = self.trainer.datamodule.source  # type: ignore[attr-defined]
        return [{"tasks": source}] if source else []

    def _tensors_are_small(self) -> bool:
        """One map has few views. Sharing so little work among threads costs more than it saves."""
        one_map = getattr(self.model.world, "map_seed", None) is not None
        return one_map and self.steps_per_iteration <= 512 * self.minibatches

    @torch.no_grad()
    def _experience(self) -> tuple[Rollout, Targets]:
        policy, batch = self.model.policy, self.product.batch
        if self._embedded is None or self._embedded[0] is not batch or not self.model.head.frozen:
            self._embedded = batch, self.model.embed_all(batch)
        read = policy.read(self._embedded[1])
        rollout = collect(self.product, policy, read, self.rollout_steps, self.rng)
        seen = policy.see(rollout.observations)

        def judge(views: Indices, states: Indices) -> tuple[Tensor, Tensor]:
            return policy(rows(seen, views.ravel()), rows(read, states.ravel()))

        logits, values = judge(rollout.views, rollout.states)
        next_values = judge(rollout.next_views, rollout.next_states)[1]
        return rollout, make_targets(
            rollout,
            policy.distribution(logits),
            values,
            next_values,
            self.gamma,
            self.gae_lambda,
            self.failed_reward,
        )

    def _learn(self, rollout: Rollout, targets: Targets) -> tuple[Tensor, Tensor, Targets]:
        """Makes every update of an iteration, and returns the last one's inputs to the loss."""
        rate = self.learning_rate * annealing(self.steps_done, self.anneal_steps)
        optimizer = self.begin_updates(rate)
        policy, views, states = self.model.policy, rollout.views.ravel(), rollout.states.ravel()
        read = self._reader()
        average = self.trainer.strategy.reduce
        for _ in range(self.epochs):
            order = self.rng.permutation(len(views))
            shuffled = (rows(column, order).chunk(self.minibatches) for column in targets)
            for steps, *columns in zip(order.reshape(self.minibatches, -1), *shuffled, strict=True):
                seen = policy.see(rows(rollout.observations, views[steps]))
                logits, values = policy(seen, read(states[steps]))
                gradients = self.objective(logits, values, minibatch := Targets(*columns))
                optimizer.descend((logits, values), gradients, self.max_grad_norm, average)
        return logits, values, minibatch

    def _reader(self) -> Callable[[Indices], Tensor]:
        """From states to the policy's features: looked up, unless the head is being trained."""
        assert self._embedded is not None
        agent, (batch, vectors) = self.model, self._embedded
        if agent.head.frozen:
            return lambda states: agent.policy.read(rows(vectors, states))

        def read(states: Indices) -> Tensor:
            distinct, position = np.unique(states, return_inverse=True)
            return rows(agent.read(batch, distinct), position)

        return read


@contextmanager
def _one_thread() -> Iterator[None]:
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
