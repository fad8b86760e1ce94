"""Reward machines (Toro Icarte et al., "Reward Machines", JAIR 2022)."""

from __future__ import annotations

from typing import Any

from radzoo.tasks.alphabet import Label, show
from radzoo.tasks.machine import ComputedReward
from radzoo.tasks.specification import Specification


class RewardMachine(Specification):
    """An automaton whose edges pay rewards. It goes wherever a task does."""

    __slots__ = ()

    @property
    def terminal(self) -> bool:
        """Whether the episode is over."""
        return self.trivial

    def step(
        self, label: Label, observation: Any = None, info: Any = None
    ) -> tuple[float, RewardMachine]:
        """A step's reward, and the machine that remains. A computed reward needs the arguments."""
        target, reward = self._step(0, label)
        if isinstance(reward, ComputedReward):
            reward = reward.function(observation, info)
        return float(reward), self.remainder(target)

    def __repr__(self) -> str:
        return f"<RewardMachine of {self.n_states} states over {show(self.alphabet)}>"
