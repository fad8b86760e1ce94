"""Proximal policy optimisation of a task-conditioned agent."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import cached_property, partial
from typing import Any, cast

import numpy as np
import torch
from tensordict import TensorDictBase
from torch import Tensor
from torchrl.objectives import LossModule
from torchrl.objectives.value.functional import generalized_advantage_estimate

from radzoo.envs.product import Product
from radzoo.envs.world import World
from radzoo.modules.base import ZooModule, require_positive
from radzoo.nn import Agent, ConvPolicy, Policy, TaskEncoder
from radzoo.nn.tensordict_modules import Actor, Critic
from radzoo.nn.transfer import send
from radzoo.rl.episode_statistics import EpisodeStatistics
from radzoo.rl.evaluation import run_episodes
from radzoo.rl.lookup import LookupTrunk
from radzoo.rl.objective import ClippedLoss, LossBuilder, loss_builder
from radzoo.rl.rollout import RolloutCollector
from radzoo.tasks.batch import TaskBatch
from radzoo.tasks.rewards import Rewards

_DEFAULT_LOSS = {"clip": 0.2, "entropy_coeff": 0.01, "value_coeff": 0.5}


class PPO(ZooModule):
    """PPO (Schulman et al. 2017, https://arxiv.org/abs/1707.06347) over a pool of tasks.

    A `TaskData` supplies the pool for each iteration. The defaults are Table 2 of "Learning
    Task-Conditioned Policies with Natural Language and Graph Embeddings of Formal Specifications",
    by Yalcinkaya, Vazquez-Chanlatte and Seshia.

    Args:
        head: Turns tasks into vectors: a RAD encoder, a text head, both, or your own.
        world: The environment.
        policy: Builds the actor and the critic, given the world and the head's `dim`.
        total_steps: The number of environment steps to train for.
        init_from: A zoo name or an exported folder to fine-tune.
        learning_rate: Adam's step size.
        n_envs: How many copies of the world run side by side.
        rollout_steps: How many actions each copy chooses in an iteration.
        epochs: How many passes an iteration makes over its rollout.
        minibatches: How many updates make one pass.
        gamma: The discount.
        gae_lambda: The decay of generalised advantage estimation.
        clip: How far the default loss lets the probability ratio and the value move.
        entropy_coeff: The weight of the entropy bonus in the default loss.
        value_coeff: The weight of the value's error in the default loss.
        max_grad_norm: The norm that gradients are clipped to.
        failed_reward: What failing a task pays. Where success is rare at first, a milder one keeps
            the agent from learning to stand still.
        anneal_steps: The step by which the learning rate has fallen to 2%; None keeps it constant.
        greedy: Whether the trained agent takes the best action, rather than sampling.
        evaluation_episodes: How many episodes a validation or a test plays on each set of tasks.
        visit_reward: What each accepting visit of an endless task pays.
        stay_reward: What a visit pays instead if it leaves the task as it was, as in a stay.
        shaping: The scale of a potential that rises as the automaton nears its next gain.
        ended_reward: What it pays when the world terminates an episode whose task is undecided.
        action_repeat: For how many steps training holds each action. The trained agent still
            chooses at every step, and `gamma` and `total_steps` still count single steps.
        loss: Builds a TorchRL loss from the actor and the critic, in place of `ClippedLoss`: a
            callable, its dotted name, or a `class_path` with `init_args`. The sum of its entries
            that begin with "loss_" is minimised.
        episode_steps: Cuts training episodes off at this length, so that few steps go to those that
            are stuck. Evaluation keeps the world's limit.
        end_lost: Whether training terminates an episode, with `ended_reward`, once its task needs a
            name that the world says is gone.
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
        visit_reward: float = 1.0,
        stay_reward: float | None = None,
        shaping: float = 0.0,
        ended_reward: float = 0.0,
        action_repeat: int = 1,
        loss: str | dict[str, Any] | LossBuilder | None = None,
        episode_steps: int | None = None,
        end_lost: bool = False,
    ) -> None:
        super().__init__(Agent(head, policy(world, head.dim), greedy), total_steps, init_from)
        require_positive(
            learning_rate=learning_rate,
            n_envs=n_envs,
            rollout_steps=rollout_steps,
            epochs=epochs,
            minibatches=minibatches,
            max_grad_norm=max_grad_norm,
            evaluation_episodes=evaluation_episodes,
            action_repeat=action_repeat,
        )
        if episode_steps is not None:
            require_positive(episode_steps=episode_steps)
        n_steps = n_envs * rollout_steps
        if n_steps % minibatches or n_steps < 2 * minibatches:
            raise ValueError(f"{n_steps} steps do not make {minibatches} minibatches")
        if not (0 < gamma <= 1 and 0 <= gae_lambda <= 1 and 0 < clip < 1):
            raise ValueError("gamma, gae_lambda and clip must lie between 0 and 1")
        if not np.isfinite(ended_reward):
            raise ValueError(f"ended_reward must be a finite number, not {ended_reward}")
        self.save_hyperparameters(ignore=["head", "world", "policy", "loss"])
        weights: dict[str, Any] = {
            "clip": clip,
            "entropy_coeff": entropy_coeff,
            "value_coeff": value_coeff,
        }
        for name, value in weights.items():
            if loss is not None and value != _DEFAULT_LOSS[name]:
                raise ValueError(
                    f"{name} is a setting of the default loss, and would be ignored: leave it at "
                    f"{_DEFAULT_LOSS[name]}, and give the loss its own"
                )
        self.automatic_optimization = False
        self.learning_rate = learning_rate
        self.anneal_steps = anneal_steps
        self.n_envs = n_envs
        self.rollout_steps = rollout_steps
        self.epochs = epochs
        self.minibatches = minibatches
        self.gamma = gamma
        self.gae_lambda = gae_lambda
        self.max_grad_norm = max_grad_norm
        self.evaluation_episodes = evaluation_episodes
        self.ended_reward = ended_reward
        self.action_repeat = action_repeat
        self.episode_steps = episode_steps
        self.end_lost = end_lost
        self.make_loss: Callable[..., LossModule] = (
            partial(ClippedLoss, **weights) if loss is None else loss_builder(loss)
        )
        self.rewards = Rewards(
            failed=failed_reward,
            visit=visit_reward,
            shaping=shaping,
            discount=gamma,
            stay=stay_reward,
        )

    def training_step(self, pool: TaskBatch) -> None:
        """One iteration of the paper's Algorithm 1, on tasks from the pool."""
        with _one_thread() if self._tensors_are_small() else nullcontext():
            self.trunk.draw_from(pool)
            rollout = self.collector.collect(self.rollout_steps)
            self.estimate_advantages(rollout)
            terms = self.optimize(rollout.reshape(-1))
        if not _total(terms).isfinite():
            raise ValueError("training diverged: lower the learning rate. Any checkpoint is kept")
        self.step_schedulers()
        self.model.policy.update_statistics(rollout["observation"].flatten(0, 1))
        self.statistics.update(rollout, self.product.batch)
        means = cast(TensorDictBase, terms.apply(torch.mean, batch_size=[]))
        self.report(self.statistics.means | means.to_dict())

    def estimate_advantages(self, rollout: TensorDictBase) -> None:
        """Adds "advantage" and "value_target", `[copies, T, 1]`, to a rollout.

        This is generalised advantage estimation (Schulman et al. 2016). Time-outs bootstrap.
        """
        rollout["advantage"], rollout["value_target"] = generalized_advantage_estimate(
            self.gamma**self.action_repeat,
            self.gae_lambda,
            rollout["state_value"],
            rollout["next", "state_value"],
            rollout["next", "reward"],
            done=rollout["next", "done"],
            terminated=rollout["next", "terminated"],
        )

    def optimize(self, steps: TensorDictBase) -> TensorDictBase:
        """Descends the loss on shuffled minibatches of the steps, and returns its last terms."""
        if type(self.loss) is ClippedLoss:  # other losses may read more than they declare
            steps = steps.select(*self.loss.in_keys)
        for _ in range(self.epochs):
            order = send(torch.from_numpy(self.rng.permutation(len(steps))), self.device)
            shuffled = steps.apply(partial(torch.index_select, dim=0, index=order))
            for minibatch in cast(TensorDictBase, shuffled).chunk(self.minibatches):
                terms = self.loss(minibatch)
                self.update(_total(terms), self.max_grad_norm)
        return terms.detach()

    def validation_step(self, tasks: TaskBatch | dict[str, TaskBatch]) -> None:
        """Plays the validation tasks. Of named sets, "val/success" is the mean over the sets."""
        self._evaluate(tasks, "val")

    def test_step(self, tasks: TaskBatch | dict[str, TaskBatch]) -> None:
        """Plays the test tasks, and reports the share of them that training also has."""
        self._evaluate(tasks, "test")
        batches = tasks.values() if isinstance(tasks, dict) else [tasks]
        seen = self.datamodule.seen_in_training([task for batch in batches for task in batch])
        self.report({"seen_in_training": seen}, "test")

    def configure_optimizers(self) -> Any:
        """Adam, with the epsilon of the RAD authors' code, and the learning rate's schedule."""
        trained = [weights for weights in self.model.parameters() if weights.requires_grad]
        optimizer = torch.optim.Adam(trained, self.learning_rate, eps=1e-5, fused=True)
        return self.annealed(optimizer, self.anneal_steps)

    @property
    def steps_per_iteration(self) -> int:
        """How many environment steps one process makes in an iteration."""
        return self.n_envs * self.rollout_steps * self.action_repeat

    def setup(self, stage: str) -> None:
        """Reads the tasks over the world's names, and for training builds the environments."""
        super().setup(stage)
        agent = self.model
        self.datamodule.use_world(agent.world)
        task_sets = self.datamodule.task_sets(stage)
        for role, tasks in task_sets.items():
            agent.study(tasks, training=role == "train")
        if stage != "fit":
            return
        for role, tasks in task_sets.items():
            if role not in ("vectors", "train"):  # a task with no vector would fail hours later
                agent.embed_all(tasks.playable())
        self.rng = np.random.default_rng([self.seed, self.global_rank])
        self.product = Product(
            agent.world,
            self.datamodule.pool(0),
            self.n_envs,
            self.rng,
            self.rewards,
            max_steps=self.episode_steps,
            end_lost=self.end_lost,
        )
        self.statistics = EpisodeStatistics(self.n_envs)
        for built in ("trunk", "collector", "loss"):
            vars(self).pop(built, None)

    def teardown(self, stage: str) -> None:
        """Closes the environments."""
        super().teardown(stage)
        if stage == "fit":
            self.product.close()

    # These are built on first use, when the weights have their device and precision. As cached
    # properties they are not submodules, which would put each weight in a checkpoint thrice.

    @cached_property
    def trunk(self) -> LookupTrunk:
        """The layers that the actor and the critic share."""
        return LookupTrunk(self.model, self.product)

    @cached_property
    def collector(self) -> RolloutCollector:
        """What gathers each rollout."""
        return RolloutCollector(
            self.trunk, self.rng, self.action_repeat, self.gamma, self.ended_reward
        )

    @cached_property
    def loss(self) -> LossModule:
        """The loss, over the agent's own weights."""
        loss = self.make_loss(Actor(self.trunk), Critic(self.trunk)).to(self.device)
        trained = {weights for weights in loss.parameters() if weights.requires_grad}
        if not trained <= set(self.parameters()):
            raise ValueError(f"{type(loss).__name__} has its own weights, which PPO cannot train")
        return loss

    def progress(self) -> dict[str, Any]:
        """The environments with their generator, which also draws actions and minibatches."""
        return self.product.state_dict() | {
            "task_vectors": self.trunk.vectors_under_way(),
            "statistics": self.statistics.state_dict(),
            "loss": self._loss_buffers(),
        }

    def resume(self, progress: dict[str, Any]) -> None:
        """Takes back what `progress` returned. A checkpoint of 0.2.0 has the environments only."""
        self.product.load_state_dict(progress)
        if progress.get("task_vectors") is not None:
            self.trunk.restore(progress["task_vectors"])
        if "statistics" in progress:
            self.statistics.load_state_dict(progress["statistics"])
            for name, buffer in self._loss_buffers().items():
                buffer.copy_(progress["loss"][name])

    def default_figures(self) -> list[dict[str, Any]]:
        """The training tasks, where they have a name."""
        return [{"tasks": self.datamodule.source}] if self.datamodule.source else []

    def _evaluate(self, tasks: TaskBatch | dict[str, TaskBatch], stage: str) -> None:
        play = partial(run_episodes, self.model, episodes=self.evaluation_episodes)
        if not isinstance(tasks, dict):
            self.report(play(tasks).scores(), stage)
            return
        scores = {name: play(batch).scores() for name, batch in tasks.items()}
        metrics = {f"{name}/{key}": value for name in scores for key, value in scores[name].items()}
        successes = [cast(float, each["success"]) for each in scores.values() if "success" in each]
        self.report(metrics | {"success": np.mean(successes) if successes else None}, stage)

    def _loss_buffers(self) -> dict[str, Tensor]:
        """What the loss adapts as it goes, such as the weight of a KL penalty."""
        agents = set(self.model.buffers())
        return {name: value for name, value in self.loss.named_buffers() if value not in agents}

    def _tensors_are_small(self) -> bool:
        """Sharing the work on a few observations among threads costs more than it saves."""
        minibatch_size = self.n_envs * self.rollout_steps // self.minibatches
        return self.model.world.observations_repeat and minibatch_size <= 512


def _total(terms: TensorDictBase) -> Tensor:
    first, *others = (term for name, term in terms.items() if name.startswith("loss_"))
    return cast(Tensor, sum(others, first))


@contextmanager
def _one_thread() -> Iterator[None]:
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
