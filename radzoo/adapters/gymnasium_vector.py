"""Tasks on top of a Gymnasium vector environment."""

from copy import deepcopy
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AsyncVectorEnv, AutoresetMode, SyncVectorEnv, VectorEnv, VectorWrapper
from gymnasium.vector.utils import concatenate, create_empty_array, iterate
from numpy.typing import NDArray

from radzoo.adapters.progression import DEFAULT_ENCODER, Labeller, Progression
from radzoo.nn.caches import Encoder, Goal

Flags = NDArray[np.bool_]
Info = dict[str, Any]


def with_task(space: gym.Space[Any], *shape: int) -> gym.spaces.Dict:
    """The space of an observation beside its task's vector."""
    vector = gym.spaces.Box(-np.inf, np.inf, shape, np.float32)
    return gym.spaces.Dict({"observation": space, "task": vector})


def task_generator(seed: int) -> np.random.Generator:
    """The tasks' random stream, apart from the one that the same seed gives the environment."""
    return np.random.default_rng(seed).spawn(1)[0]


class VectorTaskWrapper(VectorWrapper):
    """`TaskWrapper` for a vector environment, in whichever autoreset mode that has.

    It takes `TaskWrapper`'s arguments and behaves as a vector of wrapped environments does. The
    labeller sees one sub-environment at a time, and the encoder all of them at once.

    A task can end an episode that the environment would go on with, so the environment must
    honour `options={"reset_mask": ...}`. In next-step mode such a sub-environment takes one more
    step before it is reset, whose result is dropped.
    """

    def __init__(
        self,
        env: VectorEnv,
        labeller: Labeller,
        tasks: Any,
        encoder: Encoder | str = DEFAULT_ENCODER,
        achieved_reward: float = 1.0,
        failed_reward: float = -1.0,
        env_reward_weight: float = 0.0,
    ) -> None:
        super().__init__(env)
        self._progression = Progression(
            labeller, tasks, encoder, achieved_reward, failed_reward, env_reward_weight
        )
        size = self._progression.size
        self.single_observation_space = with_task(env.single_observation_space, size)
        self.observation_space = with_task(env.observation_space, env.num_envs, size)
        self._mode = AutoresetMode(env.metadata.get("autoreset_mode", AutoresetMode.NEXT_STEP))
        self._rngs = np.random.default_rng().spawn(env.num_envs)
        self._tasks: list[Goal] = []
        # Whose episode ended on the last step, and whose the environment ended itself.
        self._ended, self._env_ended = np.zeros((2, env.num_envs), np.bool_)

    def reset(self, *, seed: Any = None, options: Info | None = None) -> tuple[Any, Info]:
        """Starts episodes: all, or those of `options["reset_mask"]`.

        `options["task"]` is one task for all of them, or a list with a task or None for each.
        """
        options = dict(options or {})
        chosen = options.pop("task", None)
        if not isinstance(chosen, list | tuple | np.ndarray):
            chosen = [chosen] * self.num_envs
        if len(chosen) != self.num_envs:
            raise ValueError(f"{len(chosen)} tasks were given for {self.num_envs} environments")
        if "reset_mask" in options and not self._tasks:
            raise gym.error.ResetNeeded("reset every environment before resetting some")
        mask = options.get("reset_mask", np.ones(self.num_envs, np.bool_))
        observations, infos = self.env.reset(seed=seed, options=options or None)
        seeds = seed if isinstance(seed, list | tuple) else self._seeds(seed)
        tasks = dict(enumerate(self._tasks))
        for index in _where(mask):
            if (own_seed := seeds[index]) is not None:
                self._rngs[index] = task_generator(own_seed)
            tasks[index] = self._progression.begin(self._rngs[index], chosen[index])
        self._tasks = list(tasks.values())
        self._ended[mask] = self._env_ended[mask] = False
        return self._report(observations, infos)

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, Info]:
        """Steps the environments, then their tasks."""
        if not self._tasks or (self._mode == AutoresetMode.DISABLED and self._ended.any()):
            raise gym.error.ResetNeeded("reset each finished or unstarted episode before step()")
        observations, env_rewards, terminated, truncated, infos = self.env.step(actions)
        terminated, truncated = np.array(terminated, np.bool_), np.array(truncated, np.bool_)
        env_ended = terminated | truncated
        restarting = self._ended & (self._mode == AutoresetMode.NEXT_STEP)
        rewards = np.zeros(self.num_envs)
        rows = list(iterate(self.env.observation_space, observations))
        row_infos = [_info_of(infos, index) for index in range(self.num_envs)]
        for index in _where(~restarting):
            row, info = rows[index], row_infos[index]
            if self._mode == AutoresetMode.SAME_STEP and env_ended[index]:
                row, info = info["final_obs"], info.get("final_info", {})
            step = self._progression.step(self._tasks[index], row, info, env_rewards[index])
            self._tasks[index], rewards[index] = step.task, step.reward
            terminated[index] |= step.terminated
        terminated[restarting] = truncated[restarting] = env_ended[restarting] = False
        ended = terminated | truncated

        # The environment has reset the episodes that it ended. Those that a task ended are ours.
        ours = restarting & ~self._env_ended
        finals = {}
        if self._mode == AutoresetMode.SAME_STEP:
            restarting, ours = ended, ended & ~env_ended
            finals = {i: self._final(i, rows[i], row_infos[i]) for i in _where(ended)}
        if ours.any():
            observations = self._reset_some(ours, deepcopy(rows), row_infos)
        if ours.any() or finals:
            infos = {}
            for index, info in enumerate(row_infos):
                infos = self._add_info(infos, info | finals.get(index, {}), index)
        for index in _where(restarting):
            self._tasks[index] = self._progression.begin(self._rngs[index])
        self._ended, self._env_ended = ended, env_ended
        observations, infos = self._report(observations, infos)
        return observations, rewards, terminated, truncated, infos

    def _seeds(self, seed: int | None) -> list[int | None]:
        return [None if seed is None else seed + index for index in range(self.num_envs)]

    def _final(self, index: int, row: Any, info: Info) -> Info:
        """The info of an episode that ends and restarts in one step."""
        if "final_obs" in info:
            row, info = info["final_obs"], info.get("final_info", {})
        task = self._tasks[index]
        observation = {"observation": deepcopy(row), "task": self._progression.vectors([task])[0]}
        return {"final_obs": observation, "final_info": info | {"task": task}}

    def _reset_some(self, mask: Flags, rows: list[Any], row_infos: list[Info]) -> Any:
        """Resets the masked environments and their infos. Returns all the observations."""
        observations, infos = self.env.reset(options={"reset_mask": mask.copy()})
        trusted = isinstance(self.unwrapped, SyncVectorEnv | AsyncVectorEnv)
        for index, row in enumerate(iterate(self.env.observation_space, observations)):
            if mask[index]:
                rows[index], row_infos[index] = row, _info_of(infos, index)
            elif not trusted and not data_equivalence(row, rows[index]):
                raise ValueError(
                    f"{type(self.unwrapped).__name__} ignores reset_mask, so a task cannot end one "
                    "episode alone: build it with make_vec(..., vectorization_mode='sync')"
                )
        space = self.env.single_observation_space
        batch: Any = create_empty_array(space, self.num_envs)
        return concatenate(space, rows, batch)

    def _report(self, observations: Any, infos: Info) -> tuple[Any, Info]:
        vectors = self._progression.vectors(self._tasks)
        tasks = {"task": np.array(self._tasks, object), "_task": np.ones(self.num_envs, np.bool_)}
        return {"observation": observations, "task": vectors}, infos | tasks


def _where(flags: Flags) -> list[int]:
    return flags.nonzero()[0].tolist()


def _info_of(infos: Info, index: int) -> Info:
    """One sub-environment's share of a vector environment's info."""
    info = {}
    for key, values in infos.items():
        is_mask = isinstance(key, str) and key.startswith("_") and key[1:] in infos
        if is_mask or not (f"_{key}" not in infos or infos[f"_{key}"][index]):
            continue
        value = _info_of(values, index) if isinstance(values, dict) else values[index]
        info[key] = bool(value) if isinstance(value, np.bool_) else value
    return info
