"""Reward machines (Toro Icarte et al., "Reward Machines", JAIR 2022)."""

from __future__ import annotations

from collections.abc import Set
from typing import TYPE_CHECKING, Any, Self
from unicodedata import normalize

from radzoo.storage import PathLike
from radzoo.tasks.alphabet import AlphabetLike, Label, show
from radzoo.tasks.automata.dfa import Automaton
from radzoo.tasks.automata.machine import ComputedReward
from radzoo.tasks.specification import Specification

if TYPE_CHECKING:
    from radzoo.tasks.formats.edge_lists import SuppliedRewards


class RewardMachine(Specification):
    """An automaton whose edges pay rewards. It goes wherever a task does.

    Args:
        automaton: The canonical automaton. To make one, use `read`.
        any_world: Whether a step's set may hold further names, which then change nothing.
    """

    __slots__ = ("_any_world",)

    def __init__(self, automaton: Automaton, any_world: bool = False) -> None:
        super().__init__(automaton)
        self._any_world = any_world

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
                are the file's own, and `step` passes over any others in a set, as the guards do.
            rewards: For each reward that the file only names, such as `RewardControl`, a number or
                a `function(observation, info)` of what the environment's step returned.
        """
        from radzoo.tasks.formats.files import read_reward_machine

        automaton = read_reward_machine(path, alphabet, propositions, rewards)
        return cls(automaton, any_world=alphabet is None and propositions is None)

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

    def remainder(self, state: int) -> Self:
        """What remains in one of the states."""
        return type(self)(super().remainder(state).automaton, self._any_world)

    def __repr__(self) -> str:
        return f"<RewardMachine of {self.n_states} states over {show(self.alphabet)}>"

    def _step(self, state: int, label: Label) -> tuple[int, Any]:
        # A lone string stays an error: Toro Icarte's code would read "fg" as two names.
        if self._any_world and isinstance(label, Set) and all(isinstance(n, str) for n in label):
            label = {name for name in label if normalize("NFC", name) in self.alphabet}
        return super()._step(state, label)
