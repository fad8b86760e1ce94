"""What every adapter shares: it draws tasks, labels steps and hands them to the tracker."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from typing import Any

import numpy as np

from radzoo.adapters.tables import TaskTables
from radzoo.envs.labelling import Labeller, Labelling, declared_names, own_copy, places_of
from radzoo.nn.caches import Encoder, TaskVectors, Vector
from radzoo.tasks.alphabet import Alphabet, AlphabetLike, show
from radzoo.tasks.compound import Goal, as_goal
from radzoo.tasks.rewards import Rewards
from radzoo.tasks.samplers import Sampler
from radzoo.tasks.task_set import listed
from radzoo.tasks.tracker import Tracker
from radzoo.zoo.loading import load

SYMBOL_ENCODER = "rad-symbol-encoder-v1"
GUARD_ENCODER = "rad-guard-encoder-v1"
_MAX_TRIVIAL_DRAWS = 1_000


@dataclass(slots=True)
class Episode:
    """One environment's pursuit of a task.

    Attributes:
        labelling: Labels its steps.
        state: The tracker's number for what remains.
        task: What remains.
        success: Whether the task is achieved.
        violation: Whether it has failed.
        visits: How many accepting visits have been made.
        owed: What the first state's label paid, which the first step hands over.
        used: The only names that count in a set of several, or None if all do.
    """

    labelling: Labelling
    state: int
    task: Goal
    success: bool = False
    violation: bool = False
    visits: int = 0
    owed: float = 0.0
    used: frozenset[str] | None = None

    @property
    def decided(self) -> bool:
        """Whether the task has ended the episode."""
        return self.success or self.violation

    def report(self) -> dict[str, Any]:
        """Its entries of `info`."""
        return {
            "task": self.task,
            "success": self.success,
            "violation": self.violation,
            "visits": self.visits,
        }


class Progression:
    """The episodes of one or more environments. `TaskWrapper` describes the arguments.

    Attributes:
        names: The ordered names of every task.
        size: The length of a task's vector.
        episodes: The latest episode of each environment that has begun one, by its index.
    """

    def __init__(
        self,
        labeller: Labeller,
        tasks: Any,
        encoder: Encoder | str | None = None,
        achieved_reward: float = 1.0,
        failed_reward: float = -1.0,
        env_reward_weight: float = 0.0,
        *,
        visit_reward: float = 1.0,
        shaping: float = 0.0,
        discount: float = 0.99,
        alphabet: AlphabetLike | None = None,
        propositions: AlphabetLike | None = None,
        label_reset: bool = False,
    ) -> None:
        self._labeller = labeller
        self._labellings: list[Labelling] = []
        self._env_reward_weight = env_reward_weight
        self._label_reset = label_reset
        self._declared = declared_names(alphabet, propositions)
        self._sets_declared = propositions is not None
        self._tasks = tasks if callable(tasks) else self._playable(tasks)
        examples = self._examples()
        self.names: Alphabet = examples[0].alphabet
        for example in examples:
            self._require_names(example)
        rewards = Rewards(achieved_reward, failed_reward, visit_reward, shaping, discount)
        self._tracker = Tracker(self.names, rewards)
        self.episodes: dict[int, Episode] = {}
        # Embedding a task now shows at once whether the encoder suits the tasks.
        hardest = next((task for task in examples if not task.tabular), examples[0])
        self.vectors = vectors_of(encoder, hardest)
        self.size = len(self.vectors.flat(hardest))

    def attach(self, envs: Sequence[Any]) -> None:
        """Gives each environment its labeller. They may be None if that does not take them."""
        labellers = [self._labeller] if len(envs) == 1 else [own_copy(self._labeller) for _ in envs]
        self._labellings = list(map(Labelling, labellers, envs))

    def choose(self, rng: np.random.Generator | None, chosen: Any = None) -> Goal:
        """The task of a new episode: the chosen one, or else a random one.

        With no generator each draw has fresh entropy, so copies of an adapter draw independently.
        """
        task = self._draw(np.random.default_rng(rng)) if chosen is None else self._matched(chosen)
        self._require_names(task)
        if task.trivial:
            raise ValueError("a task that is achieved or failed already cannot start an episode")
        return task

    def begin(self, index: int, task: Goal, observation: Any, info: Any) -> Episode:
        """Starts an episode in an environment that has just been reset."""
        if self._tracker.full:
            ongoing = self.episodes.values()
            states = self._tracker.compact(episode.state for episode in ongoing)
            for episode, state in zip(ongoing, states.tolist(), strict=True):
                episode.state = state
        state = self._tracker.start(task)
        episode = Episode(self._labellings[index], state, self._tracker.remainder(state))
        if self._sets_declared and task.exclusive:
            episode.used = frozenset(task.mentioned)
        self.episodes[index] = episode
        episode.labelling.reset(observation, info)
        if self._label_reset:
            episode.owed = self.step(episode, observation, info, 0.0, False)
        return episode

    def step(
        self, episode: Episode, observation: Any, info: Any, env_reward: Any, env_terminated: Any
    ) -> float:
        """Labels a step, advances the episode by it, and returns the reward."""
        label = episode.labelling.label(observation, info)
        if episode.used is not None and isinstance(label, Set | list | tuple):
            places = places_of(label, self.names, exclusive=False)
            label = episode.used.intersection(self.names[place] for place in places)
        try:
            state, reward, terminal, success, mark = self._tracker.step_one(
                episode.state, label, lambda row: (observation, info)
            )
        except ValueError:
            places_of(label, self.names, exclusive=False)  # names the labeller, if it is at fault
            raise
        if state != episode.state:
            episode.state = state
            episode.task = self._tracker.remainder(state)
            episode.success = success
            episode.violation = terminal and not success
        if mark > 0:
            episode.visits += 1
        if env_terminated:
            reward -= float(self._tracker.forfeit(state))
        if episode.owed:
            reward += episode.owed
            episode.owed = 0.0
        if self._env_reward_weight:
            reward += self._env_reward_weight * float(env_reward)
        return reward

    def ongoing(self) -> list[Episode]:
        """Every environment's episode, in order."""
        return [self.episodes[index] for index in range(len(self._labellings))]

    def all_vectors(self) -> Vector:
        """`[environments, size]`: the vector of each task that remains."""
        return self.vectors([episode.task for episode in self.ongoing()]).reshape(-1, self.size)

    def _examples(self) -> list[Goal]:
        """Tasks that show what names and kinds to expect."""
        if isinstance(self._tasks, list):
            return self._tasks
        rng = np.random.default_rng(0)
        return [self._draw(rng) for _ in range(32 if isinstance(self._tasks, Sampler) else 1)]

    def _draw(self, rng: np.random.Generator) -> Goal:
        if isinstance(self._tasks, list):
            return self._tasks[rng.integers(len(self._tasks))]
        for _ in range(_MAX_TRIVIAL_DRAWS):
            if not (task := self._matched(self._tasks(rng))).trivial:
                return task
        raise ValueError("the sampler draws only tasks that are achieved or failed from the start")

    def _playable(self, tasks: Any) -> list[Goal]:
        goals = [self._matched(task) for task in listed(tasks)]
        if not goals:
            raise ValueError("no tasks were given")
        if not (playable := [goal for goal in goals if not goal.trivial]):
            raise ValueError("every task is achieved or failed from the start")
        return playable

    def _matched(self, task: Any) -> Goal:
        goal = as_goal(task)
        return goal if self._declared is None else goal.over(self._declared)

    def _require_names(self, task: Goal) -> None:
        if task.alphabet != self.names:
            raise ValueError(
                f"wrong alphabet: expected {show(self.names)}, but got {show(task.alphabet)}. "
                "To match tasks by name, declare all the names with alphabet= or propositions="
            )


def vectors_of(encoder: Encoder | str | None, example: Goal) -> TaskVectors:
    """The memory of an encoder, a named one, or the released one that suits a task."""
    if encoder is None:
        encoder = SYMBOL_ENCODER if example.tabular else GUARD_ENCODER
    if isinstance(encoder, str):
        return TaskVectors(load(encoder), constant=True)  # nothing else holds this copy
    if not callable(encoder):
        raise ValueError(f"the encoder must be a module or a name, not {encoder!r}")
    return TaskVectors(encoder, constant=isinstance(encoder, TaskTables))
