"""Tasks on top of any Gymnasium environment."""

from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.vector import VectorEnv

from radzoo.adapters.gymnasium_vector import (
    VectorTaskWrapper,
    observer_of,
    task_generator,
    with_task,
)
from radzoo.adapters.progression import Episode, Progression
from radzoo.envs.labelling import Labeller
from radzoo.envs.observations import ObservationKey
from radzoo.nn.caches import Encoder
from radzoo.tasks.alphabet import AlphabetLike


class TaskWrapper(gym.Wrapper[Any, Any, Any, Any], gym.utils.RecordConstructorArgs):
    """Gives each episode a task, and shows the agent the embedding of what remains of it.

    Observations become `{"observation": ..., "task": float32 vector}`. `info` gains "task", the
    task that remains; "success" and "violation", whether it is achieved or has failed; and
    "visits", the episode's accepting visits so far. The episode terminates when the task is
    achieved or fails, as well as when the environment says so. `reset(options={"task": task})`
    sets the episode's task. Given a vector environment, this builds a `VectorTaskWrapper`.

    Args:
        env: The environment.
        labeller: `labeller(observation, info)`, or `labeller(observation, info, env)`, gives what
            a step carries: a name, a set of names, or None. If it has a `reset` method, that is
            called as each episode starts.
        tasks: A task, a compound or a reward machine; a list or `TaskSet` of them; a sampler; or
            any function from a NumPy generator to one. Those already decided are passed over.
        encoder: A module from a list of tasks to a tensor, or a name for `radzoo.load`. By default
            that is rad-symbol-encoder-v1 for finite tasks over an alphabet, and otherwise
            rad-guard-encoder-v1.
        achieved_reward: The reward for the step that achieves a task.
        failed_reward: The reward for the step that fails it. A reward machine pays its own.
        env_reward_weight: How much of the environment's own reward is added.
        visit_reward: The reward for each accepting visit of an endless task.
        shaping: The scale of a potential-based reward for nearing the task's next goal.
        discount: The learner's discount, with which shaping leaves the best policy as it is.
        alphabet: Every name that the labeller can give, one at a time. Tasks are then matched to
            them by name, and a name that a task does not use is ignored.
        propositions: The same, for a labeller that gives sets.
        label_reset: Whether an episode's first state is labelled too. The first step hands over
            any reward for it, and ends the episode if that state has decided the task.
        observation_key: The entry of a dictionary observation that the agent sees, or a list of
            entries. The labeller still gets the whole observation.
        flatten: Whether observations are made to suit trainers' default networks: a `Dict` or
            `Tuple` of numbers becomes one vector, and a grid that `observation_key` picks becomes
            float32 if it is too small to be a picture.
    """

    def __new__(cls, env: Any = None, *args: Any, **kwargs: Any) -> Any:
        """Hands a vector environment to `VectorTaskWrapper`."""
        if isinstance(env, VectorEnv):
            return VectorTaskWrapper(env, *args, **kwargs)
        return super().__new__(cls)

    def __init__(
        self,
        env: gym.Env[Any, Any],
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
        observation_key: ObservationKey = None,
        flatten: bool = True,
    ) -> None:
        settings: dict[str, Any] = {
            "labeller": labeller,
            "tasks": tasks,
            "encoder": encoder,
            "achieved_reward": achieved_reward,
            "failed_reward": failed_reward,
            "env_reward_weight": env_reward_weight,
            "visit_reward": visit_reward,
            "shaping": shaping,
            "discount": discount,
            "alphabet": alphabet,
            "propositions": propositions,
            "label_reset": label_reset,
        }
        gym.utils.RecordConstructorArgs.__init__(
            self,
            _disable_deepcopy=True,
            observation_key=observation_key,
            flatten=flatten,
            **settings,
        )
        gym.Wrapper.__init__(self, env)
        self._observer = observer_of(env.observation_space, observation_key, flatten)
        self._progression = Progression(**settings)
        self._progression.attach([env])
        self.observation_space = with_task(self._observer.space, self._progression.size)
        self._rng: np.random.Generator | None = None
        self._episode: Episode | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        """Starts an episode. The seed fixes its task and those of the episodes that follow."""
        options = dict(options or {})
        if seed is not None:
            self._rng = task_generator(seed)
        task = self._progression.choose(self._rng, options.pop("task", None))
        if self.metadata.get("reads_tasks"):  # the environment lays itself out to suit the task
            options["task"] = task
        observation, info = self.env.reset(seed=seed, options=options or None)
        self._episode = self._progression.begin(0, task, observation, info)
        return self._observe(observation, self._episode), info | self._episode.report()

    def step(self, action: Any) -> tuple[dict[str, Any], float, bool, bool, dict[str, Any]]:
        """Steps the environment, then the task."""
        episode = self._episode
        if episode is None:
            raise gym.error.ResetNeeded("call reset() before step()")
        observation, env_reward, terminated, truncated, info = self.env.step(action)
        reward = self._progression.step(episode, observation, info, env_reward, terminated)
        terminated = episode.decided or bool(terminated)
        info = info | episode.report()
        return self._observe(observation, episode), reward, terminated, truncated, info

    def _observe(self, observation: Any, episode: Episode) -> dict[str, Any]:
        vector = self._progression.vectors.flat(episode.task)
        return {"observation": self._observer(observation), "task": vector}
