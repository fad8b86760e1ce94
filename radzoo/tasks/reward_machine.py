"""Reward machines (Toro Icarte et al., "Reward Machines", JAIR 2022)."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from radzoo.storage import PathLike
from radzoo.tasks.alphabet import AlphabetLike, Label, show
from radzoo.tasks.machine import ComputedReward
from radzoo.tasks.specification import Specification

if TYPE_CHECKING:
    from radzoo.tasks.edge_lists import SuppliedRewards


class RewardMachine(Specification):
    """An automaton whose edges pay rewards. It goes wherever a task does."""

    __slots__ = ()

    @classmethod
    def read(
        cls,
        path: PathLike,
        alphabet: AlphabetLike | None = None,
        *,
        propositions: AlphabetLike | None = None,
        rewards: SuppliedRewards | None = None,
    ) -> RewardMachine:
        """Reads a `.json` file, or any other in Toro Icarte's text format.

        Args:
            path: The file.
            alphabet: The names of the world, if at most one holds on a step.
            propositions: The names of the world, if any set of them may hold. With neither, they
                are the file's own, as propositions.
            rewards: For each reward that the file only names, such as `RewardControl`, a number or
                a `function(observation, info)` of what the environment's step returned.
        """
        from radzoo.tasks.files import read_reward_machine

        return cls(read_reward_machine(path, alphabet, propositions, rewards))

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
