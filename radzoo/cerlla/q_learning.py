"""Double DQN in the BabyAI room: one learner for the world value functions and the baselines."""

import copy
from typing import Any

import numpy as np
import torch
from tensordict import TensorDict
from torch import Tensor, nn

from radzoo.cerlla.mission_dqn import MissionDQN
from radzoo.cerlla.module import MissionModule
from radzoo.cerlla.pictures import Pictures
from radzoo.cerlla.replay_buffer import contents, make_buffer, refill, transitions
from radzoo.cerlla.room_network import DISCOUNT, LOWEST_VALUE
from radzoo.cerlla.world_values import WorldValues
from radzoo.envs.babyai.missions import GOALS, mission_tasks
from radzoo.envs.babyai.rooms import GOAL_REWARD, NO_GOAL, STEP_REWARD, Action, Indices
from radzoo.envs.babyai.world import RoomWorld
from radzoo.envs.product import Product
from radzoo.modules.base import annealing, require_positive


class QLearning(MissionModule):
    """Double DQN (van Hasselt, Guez and Silver, 2016, https://arxiv.org/abs/1509.06461).

    Every step of all the rooms is followed by one update from the replay buffer. The target network
    is renewed at each iteration. A time-out is not terminal.

    Args:
        model: The network.
        total_steps: How many environment steps to make.
        n_envs: How many rooms each process steps at once.
        updates: The updates of one iteration.
        batch_size: The transitions of one update.
        capacity: How many transitions the replay buffer holds.
        learning_rate: The highest learning rate.
        anneal_steps: Over how many steps the rate falls; by default it does not.
        epsilon: The share of random actions, once exploration has fallen from 1.
        explore_steps: Over how many steps it falls.
        evaluation_episodes: How many episodes a validation or a test plays.
        init_from: A zoo name or an exported folder whose weights to start from.
    """

    def __init__(
        self,
        model: WorldValues | MissionDQN,
        total_steps: int,
        n_envs: int = 32,
        updates: int = 20,
        batch_size: int = 256,
        capacity: int = 500_000,
        learning_rate: float = 5e-3,
        anneal_steps: int | None = None,
        epsilon: float = 0.3,
        explore_steps: int = 30_000,
        evaluation_episodes: int = 1620,
        init_from: str | None = None,
    ) -> None:
        super().__init__(model, total_steps, init_from, evaluation_episodes)
        self.save_hyperparameters(ignore="model")
        require_positive(n_envs=n_envs, updates=updates, batch_size=batch_size, capacity=capacity)
        require_positive(learning_rate=learning_rate, explore_steps=explore_steps)
        if not 0 <= epsilon <= 1:
            raise ValueError(f"epsilon must be from 0 to 1, not {epsilon}")
        if capacity < n_envs:
            raise ValueError(f"capacity must be at least n_envs, {n_envs}, not {capacity}")
        self.n_envs = n_envs
        self.updates = updates
        self.batch_size = batch_size
        self.capacity = capacity
        self.learning_rate = learning_rate
        self.anneal_steps = anneal_steps
        self.epsilon = epsilon
        self.explore_steps = explore_steps

    def queries_for(self, queries: Tensor, missions: Indices) -> Tensor:
        """Picks from the model's queries those of rooms with these `[B]` training missions.

        Returns `[B, queries, 32]`, or `[1, queries, 32]` if all rooms have the same.
        """
        raise NotImplementedError

    def final_rewards(self, batch: TensorDict) -> Tensor:
        """Returns what each transition pays if it is a pick-up: `[B, queries, tasks]`."""
        raise NotImplementedError

    def preferences(self, values: np.ndarray) -> np.ndarray:
        """Returns the scores `[B, 7]` to act greedily on, from values `[B, queries, tasks, 7]`."""
        raise NotImplementedError

    def begin_episodes(self, rooms: Indices) -> None:
        """Draws new missions and layouts for some rooms."""
        self.assigned[rooms] = self.rng.integers(len(self.product.pool), size=len(rooms))
        self.product.reset(rooms, self.assigned[rooms])

    @property
    def steps_per_iteration(self) -> int:
        """How many environment steps one process makes in an iteration."""
        return self.n_envs * self.updates

    def setup(self, stage: str) -> None:
        """Builds the rooms and the replay buffer."""
        super().setup(stage)
        self._sampling = torch.Generator()
        self.buffer = make_buffer(self.capacity, self._sampling)
        self.rng = np.random.default_rng([self.seed, self.global_rank])
        tasks = mission_tasks(self.datamodule.training)
        self.assigned = np.zeros(self.n_envs, np.int64)
        self.product = Product(RoomWorld(), tasks, self.n_envs, self.rng, first=self.assigned)
        self.rooms: Any = self.product.copies
        self.begin_episodes(np.arange(self.n_envs))

    def configure_optimizers(self) -> Any:
        """Muon for the matrices, which then learn from far fewer steps; Adam for the rest."""
        matrices = [p for p in self.model.parameters() if p.ndim == 2 and min(p.shape) >= 32]
        others = [p for p in self.model.parameters() if all(p is not m for m in matrices)]
        rate = self.learning_rate
        adam = torch.optim.Adam(others, rate, fused=True)
        muon = torch.optim.Muon(
            matrices, rate, weight_decay=0, momentum=0.9, adjust_lr_fn="match_rms_adamw"
        )
        return [self.annealed(adam, self.anneal_steps), self.annealed(muon, self.anneal_steps)]

    def training_step(self, missions: list[str]) -> None:
        """One iteration."""
        self._sampling.manual_seed(int(self.rng.integers(2**63)))  # so it needs no saving
        with torch.no_grad():
            target_network = copy.deepcopy(self.model.network)
            target_queries = self.model.queries(missions).clone()
        losses = []
        for _ in range(self.updates):
            queries = self.model.queries(missions)
            self._collect(queries)
            batch = self.buffer.sample(self.batch_size)
            loss = self._loss(batch, queries, target_network, target_queries)
            self.update(loss, max_grad_norm=1.0)
            losses.append(loss.item())
        self.step_schedulers()
        self.report({"loss": np.mean(losses)})

    def progress(self) -> dict[str, Any]:
        """The generator, the rooms and the replay buffer."""
        return {
            "rng": self.rng.bit_generator.state,
            "memory": contents(self.buffer),
            "arrays": [torch.tensor(array) for array in self._arrays()],
        }

    def resume(self, progress: dict[str, Any]) -> None:
        """Puts them back as they were."""
        self.rng.bit_generator.state = progress["rng"]
        refill(self.buffer, progress["memory"])
        for array, saved in zip(self._arrays(), progress["arrays"], strict=True):
            array[:] = saved.cpu().numpy()
        # A mission stays at its start until the episode ends. 0.2.0 stored other numbers here.
        self.product.states[:] = self.product.batch.starts[self.assigned]

    def _arrays(self) -> list[np.ndarray]:
        return [self.assigned, self.product.states, self.rooms.tiles, self.product.steps]

    @torch.no_grad()
    def _collect(self, queries: Tensor) -> None:
        before = self.rooms.tiles.copy()
        pictures = Pictures.of_tiles(before, self.device)
        values = self.model.network(pictures, self.queries_for(queries, self.assigned))
        epsilon = annealing(self.steps_done, self.explore_steps, floor=self.epsilon)
        actions = np.where(
            self.rng.random(self.n_envs) < epsilon,
            self.rng.integers(len(Action), size=self.n_envs),
            self.preferences(values.float().cpu().numpy()).argmax(1),
        )
        step = self.product.step(actions)
        columns = {
            "before": before,
            "after": self.rooms.tiles,
            "action": actions,
            "mission": self.assigned,
            "goal": self.rooms.goals,
            "success": step.success,
        }
        self.buffer.extend(transitions(columns))
        self.begin_episodes(np.flatnonzero(step.terminated | step.truncated))

    def _loss(
        self, batch: TensorDict, queries: Tensor, target_network: nn.Module, target_queries: Tensor
    ) -> Tensor:
        missions = batch["mission"].long().numpy()
        queries = self.queries_for(queries, missions)
        with torch.no_grad():
            after = Pictures.of_tiles(batch["after"].numpy(), self.device)
            best = self.model.network(after, queries).argmax(3, keepdim=True)
            later = target_network(after, self.queries_for(target_queries, missions))
            going_on = STEP_REWARD + DISCOUNT * later.gather(3, best)[..., 0]
            ended = (batch["goal"] != NO_GOAL).to(self.device)[:, None, None]
            targets = torch.where(ended, self.final_rewards(batch).to(later), going_on)
        before = Pictures.of_tiles(batch["before"].numpy(), self.device)
        values = self.model.network(before, queries)
        taken = values[torch.arange(len(batch)), :, :, batch["action"].long()]
        return (taken - targets).square().mean()


class WorldValueLearning(QLearning):
    """Learns Q_max and Q_min with the extended reward. Every transition updates all 18 goals.

    See "A Boolean Task Algebra for Reinforcement Learning" (Nangue Tasse, James and Rosman, 2020).
    Missions only shape the layouts here: the learner sees neither them nor their rewards.
    """

    def setup(self, stage: str) -> None:
        """Builds the rooms."""
        if not isinstance(self.model, WorldValues):
            raise ValueError(f"this module trains WorldValues, not {type(self.model).__name__}")
        self.exploration_bonus = np.zeros((self.n_envs, len(GOALS), 1))
        super().setup(stage)

    def queries_for(self, queries: Tensor, missions: Indices) -> Tensor:
        """Every goal, in every room."""
        return queries

    def final_rewards(self, batch: TensorDict) -> Tensor:
        """The goal reached pays as the task says, in Q_max and in Q_min; others get the penalty."""
        reached = batch["goal"][:, None, None] == torch.arange(len(GOALS))[:, None]
        return torch.where(reached, torch.tensor([GOAL_REWARD, STEP_REWARD]), LOWEST_VALUE)

    def begin_episodes(self, rooms: Indices) -> None:
        """Gives each goal a bonus for the episode, so that far objects get sought too."""
        super().begin_episodes(rooms)
        self.exploration_bonus[rooms] = self.rng.uniform(0, 3, (len(rooms), len(GOALS), 1))

    def preferences(self, values: np.ndarray) -> np.ndarray:
        """Q_max of the best goal, with its bonus."""
        return (values[:, :, 0] + self.exploration_bonus).max(1)

    def _arrays(self) -> list[np.ndarray]:
        return [*super()._arrays(), self.exploration_bonus]


class BaselineLearning(QLearning):
    """Learns one value function over pictures and missions, from the missions' own rewards."""

    def setup(self, stage: str) -> None:
        """Builds the rooms, and shows the model its missions."""
        if not isinstance(self.model, MissionDQN):
            raise ValueError(f"this module trains a MissionDQN, not {type(self.model).__name__}")
        super().setup(stage)
        self.model.prepare(self.datamodule.training)

    def queries_for(self, queries: Tensor, missions: Indices) -> Tensor:
        """Each room's own mission."""
        return queries[missions]

    def final_rewards(self, batch: TensorDict) -> Tensor:
        """The environment's reward."""
        return torch.where(batch["success"], GOAL_REWARD, STEP_REWARD)[:, None, None]

    def preferences(self, values: np.ndarray) -> np.ndarray:
        """The values themselves."""
        return values[:, 0, 0]
