"""PPO with a bonus for novelty, for small worlds whose rewards a random walk seldom finds."""

import zlib
from collections import Counter
from typing import Any

import numpy as np
import torch
from tensordict import TensorDictBase

from radzoo.modules.base import require_positive
from radzoo.modules.ppo import PPO
from radzoo.nn.indexing import distinct


class NoveltyPPO(PPO):
    """Adds `novelty / sqrt(N)` to the reward of a step whose situation training has met N times.

    A situation is an observation together with a state of a task. This is the count-based bonus of
    Strehl and Littman, "An Analysis of Model-Based Interval Estimation for Markov Decision
    Processes" (2008). It enters the advantages alone, and no logged return or score.

    Args:
        novelty: The bonus for a situation that is new.
        settings: Those of `PPO`.
    """

    def __init__(self, novelty: float = 0.1, **settings: Any) -> None:
        super().__init__(**settings)
        require_positive(novelty=novelty)
        if not self.model.world.observations_repeat:
            raise ValueError("NoveltyPPO counts observations, so the world's must repeat")
        self.novelty = novelty
        self.counts: Counter[int] = Counter()

    def estimate_advantages(self, rollout: TensorDictBase) -> None:
        """Counts the rollout's situations, and adds their bonuses to its rewards first."""
        situations = self._situations(rollout.reshape(-1))
        self.counts.update(situations)
        visits = np.array([self.counts[situation] for situation in situations])
        rewards = rollout["next", "reward"]
        bonuses = torch.from_numpy(self.novelty / np.sqrt(visits)).to(rewards.dtype)
        rollout["next", "reward"] = rewards + bonuses.to(rewards.device).view_as(rewards)
        super().estimate_advantages(rollout)

    def progress(self) -> dict[str, Any]:
        """PPO's, and the counts."""
        return super().progress() | {"counts": dict(self.counts)}

    def resume(self, progress: dict[str, Any]) -> None:
        """Takes back what `progress` returned."""
        super().resume(progress)
        self.counts = Counter(progress["counts"])

    def _situations(self, steps: TensorDictBase) -> list[int]:
        """A number for each step's situation, which stays the same when the pool changes."""
        states, places = distinct(steps["task_state"].tolist())
        tasks = []
        for state in states:
            task, (own_state,) = self.product.batch.holding(np.array([state]))
            tasks.append(zlib.crc32(f"{task.to_plain()} {own_state}".encode()))
        observations = steps["observation"].cpu().float().numpy()
        pairs = zip(places.tolist(), observations, strict=True)
        return [tasks[place] << 32 | zlib.crc32(seen.tobytes()) for place, seen in pairs]
