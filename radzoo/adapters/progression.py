"""The rules that every adapter shares: which task starts, how it moves, what it pays."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from radzoo.nn.caches import Encoder, Goal, TaskCache, TaskVectors, size_of
from radzoo.tasks.alphabet import Symbol, column, require_same
from radzoo.tasks.compound import as_goal, as_goals
from radzoo.tasks.task_set import TaskSet

Labeller = Callable[[Any, Any], Symbol]
"""Takes an observation and its info, and gives the step's symbol or None."""

DEFAULT_ENCODER = "rad-symbol-encoder-v1"
_MAX_TRIVIAL_DRAWS = 1_000


class Step(NamedTuple):
    """What a step does to a task."""

    task: Goal
    reward: float
    terminated: bool


class Progression:
    """Draws tasks, advances them and embeds them. It holds no episode, so many can share it.

    `TaskWrapper` describes the arguments.

    Attributes:
        alphabet: The alphabet of every task.
        vectors: Embeds a list of tasks.
        size: The length of a task's vector.
    """

    def __init__(
        self,
        labeller: Labeller,
        tasks: Any,
        encoder: Encoder | str,
        achieved_reward: float,
        failed_reward: float,
        env_reward_weight: float,
    ) -> None:
        if not callable(labeller):
            raise ValueError(f"the labeller must be a function, not {type(labeller).__name__}")
        if isinstance(encoder, str):
            from radzoo.zoo.loading import load

            encoder = load(encoder)
        if not callable(encoder):
            raise ValueError(f"the encoder must be a module or a name, not {encoder!r}")
        self._labeller, self._env_reward_weight = labeller, env_reward_weight
        self._rewards = float(achieved_reward), float(failed_reward)
        self._tasks = tasks if callable(tasks) else _playable(tasks)
        self._steps = TaskCache()
        # Embedding one task now shows at once whether the encoder suits the tasks.
        example = self._draw(np.random.default_rng(0))
        self.alphabet = example.alphabet
        self.vectors = TaskVectors(encoder)
        self.size = self.vectors([example]).shape[1]

    def begin(self, rng: np.random.Generator, chosen: Any = None) -> Goal:
        """The task of a new episode: the chosen one, or else a random one."""
        task = self._draw(rng) if chosen is None else as_goal(chosen)
        require_same(self.alphabet, task.alphabet)
        if task.trivial:
            raise ValueError("a task that is achieved or failed already cannot start an episode")
        return task

    def step(self, task: Goal, observation: Any, info: Any, env_reward: Any) -> Step:
        """Labels a step and advances the task by it."""
        symbol = self._labeller(observation, info)
        if getattr(symbol, "shape", None) == ():  # a NumPy or torch scalar
            symbol = symbol.item()  # type: ignore[union-attr]
        # Only these types reach the cache, where True and 1.0 would pass for 1.
        if symbol is not None and type(symbol) not in (str, int):
            symbol = self._column(symbol)
        step = self._steps.get((task, symbol))
        if step is None:
            step = self._advance(task, self._column(symbol))
            self._steps.put((task, symbol), step, size_of(task) + size_of(step.task))
        if self._env_reward_weight:
            return step._replace(reward=step.reward + self._env_reward_weight * float(env_reward))
        return step

    def _advance(self, task: Goal, symbol: int) -> Step:
        after = task.advance(symbol if symbol < len(self.alphabet) else None)
        decided = after.trivial and not task.trivial
        return Step(after, self._rewards[after.failed] if decided else 0.0, after.trivial)

    def _column(self, symbol: Any) -> int:
        try:
            return column(self.alphabet, symbol)
        except ValueError as error:
            raise ValueError(f"the labeller returned an {error}") from None

    def _draw(self, rng: np.random.Generator) -> Goal:
        if isinstance(self._tasks, list):
            return self._tasks[rng.integers(len(self._tasks))]
        for _ in range(_MAX_TRIVIAL_DRAWS):
            if not (task := as_goal(self._tasks(rng))).trivial:
                return task
        raise ValueError("the sampler draws only tasks that are achieved or failed from the start")


def _playable(tasks: Any) -> list[Goal]:
    if isinstance(tasks, TaskSet):
        tasks = tasks.tasks
    elif isinstance(tasks, str) or not isinstance(tasks, Iterable):
        tasks = [tasks]
    goals = as_goals(tasks)
    if not goals:
        raise ValueError("no tasks were given")
    if not (playable := [goal for goal in goals if not goal.trivial]):
        raise ValueError("every task is achieved or failed from the start")
    return playable
