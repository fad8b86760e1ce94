"""Tasks on top of any Gymnasium environment."""

from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.vector import VectorEnv

from radzoo.adapters.gymnasium_vector import VectorTaskWrapper, task_generator, with_task
from radzoo.adapters.progression import DEFAULT_ENCODER, Labeller, Progression
from radzoo.nn.caches import Encoder, Goal


class TaskWrapper(gym.Wrapper[Any, Any, Any, Any], gym.utils.RecordConstructorArgs):
    """Gives each episode a task, and shows the agent the embedding of what remains of it.

    Observations become `{"observation": ..., "task": float32 vector}`, and `info["task"]` is the
    task that remains. The episode terminates when the task is achieved or fails, as well as when
    the environment says so. `reset(options={"task": task})` sets the episode's task. Given a
    vector environment, this builds a `VectorTaskWrapper`.

    Args:
        env: The environment.
        labeller: `labeller(observation, info)` gives each step's symbol: a name, an index into
            the alphabet, or None. Resets are not labelled.
        tasks: A task, a list or `TaskSet` of them, a sampler, or any function from a NumPy
            generator to a task. Tasks that are achieved or failed already are passed over.
        encoder: A module from a list of tasks to a tensor, or a name for `radzoo.load`.
        achieved_reward: The reward for the step that achieves the task.
        failed_reward: The reward for the step that fails it.
        env_reward_weight: How much of the environment's own reward is added.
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
        encoder: Encoder | str = DEFAULT_ENCODER,
        achieved_reward: float = 1.0,
        failed_reward: float = -1.0,
        env_reward_weight: float = 0.0,
    ) -> None:
        arguments: dict[str, Any] = {
            "labeller": labeller,
            "tasks": tasks,
            "encoder": encoder,
            "achieved_reward": achieved_reward,
            "failed_reward": failed_reward,
            "env_reward_weight": env_reward_weight,
        }
        gym.utils.RecordConstructorArgs.__init__(self, _disable_deepcopy=True, **arguments)
        gym.Wrapper.__init__(self, env)
        self._progression = Progression(**arguments)
        self.observation_space = with_task(env.observation_space, self._progression.size)
        self._rng = np.random.default_rng()
        self._task: Goal | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        """Starts an episode. The seed fixes its task and those of the episodes that follow."""
        chosen = None
        if options and "task" in options:
            chosen, options = options["task"], {k: options[k] for k in options if k != "task"}
        observation, info = self.env.reset(seed=seed, options=options or None)
        if seed is not None:
            self._rng = task_generator(seed)
        self._task = self._progression.begin(self._rng, chosen)
        return self._observe(observation, self._task), {**info, "task": self._task}

    def step(self, action: Any) -> tuple[dict[str, Any], float, bool, bool, dict[str, Any]]:
        """Steps the environment, then the task."""
        if self._task is None:
            raise gym.error.ResetNeeded("call reset() before step()")
        observation, reward, terminated, truncated, info = self.env.step(action)
        task, reward, decided = self._progression.step(self._task, observation, info, reward)
        self._task, terminated = task, decided or bool(terminated)
        info = {**info, "task": task}
        return self._observe(observation, task), reward, terminated, truncated, info

    def _observe(self, observation: Any, task: Goal) -> dict[str, Any]:
        return {"observation": observation, "task": self._progression.vectors([task])[0]}
