"""Tasks on top of a Gymnasium vector environment."""

from copy import deepcopy
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import (
    AsyncVectorEnv,
    AutoresetMode,
    SyncVectorEnv,
    VectorEnv,
    VectorObservationWrapper,
    VectorWrapper,
)
from gymnasium.vector.utils import batch_space, concatenate, create_empty_array, iterate
from gymnasium.wrappers.vector import NormalizeObservation
from numpy.typing import NDArray

from radzoo.adapters.progression import Progression
from radzoo.envs.labelling import Labeller, takes_env
from radzoo.envs.observations import ObservationKey, Observer, picked_space

Flags = NDArray[np.bool_]
Info = dict[str, Any]

_SMALLEST_PICTURE = 36  # the side that Stable-Baselines3's convolutions need


def with_task(space: gym.Space[Any], *shape: int) -> gym.spaces.Dict:
    """The space of an observation beside its task's vector."""
    vector = gym.spaces.Box(-np.inf, np.inf, shape, np.float32)
    return gym.spaces.Dict({"observation": space, "task": vector})


def observer_of(space: gym.Space[Any], key: ObservationKey, flatten: bool) -> Observer:
    """What makes the "observation" entry, in a space that trainers' default networks read."""
    if not flatten:
        return Observer(space, key, ())
    # As bytes, a grid of codes such as MiniGrid's would be taken for a picture.
    shape = picked_space(space, key).shape or ()
    codes = key is not None and len(shape) == 3 and max(shape) < _SMALLEST_PICTURE
    return Observer(space, key, (gym.spaces.Dict, gym.spaces.Tuple), as_floats=codes)


def task_generator(seed: int) -> np.random.Generator:
    """The tasks' random stream, apart from the one that the same seed gives the environment."""
    return np.random.default_rng(seed).spawn(1)[0]


class VectorTaskWrapper(VectorWrapper):
    """`TaskWrapper` for a vector environment, in whichever autoreset mode that has.

    It takes `TaskWrapper`'s arguments and behaves as a vector of wrapped environments does. The
    labeller sees one sub-environment at a time, and each gets its own copy of one with a `reset`.

    A task can end an episode that the environment would go on with, so the environment must
    honour `options={"reset_mask": ...}`. In next-step mode such a sub-environment takes one more
    step before it is reset, whose result is dropped.
    """

    def __init__(
        self,
        env: VectorEnv,
        labeller: Labeller,
        *arguments: Any,
        observation_key: ObservationKey = None,
        flatten: bool = True,
        **settings: Any,
    ) -> None:
        super().__init__(env)
        mode = env.metadata.get("autoreset_mode", AutoresetMode.NEXT_STEP)
        self.autoreset_mode = AutoresetMode(mode)
        self._observer = observer_of(env.single_observation_space, observation_key, flatten)
        self._progression = Progression(labeller, *arguments, **settings)
        self._progression.attach(self._members() if takes_env(labeller) else [None] * env.num_envs)
        space = self._observer.space
        size = self._progression.size
        self.single_observation_space = with_task(space, size)
        self.observation_space = with_task(batch_space(space, env.num_envs), env.num_envs, size)
        self._rngs: list[np.random.Generator | None] = [None] * env.num_envs
        # Whose episode ended on the last step, and whose the environment ended itself.
        self._ended = np.zeros(env.num_envs, np.bool_)
        self._env_ended = np.zeros(env.num_envs, np.bool_)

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
        mask = options.get("reset_mask", np.ones(self.num_envs, np.bool_))
        if not mask.all() and not self._progression.episodes:
            raise gym.error.ResetNeeded("reset every environment before resetting some")
        observations, infos = _reset(self.env, seed, options)
        rows = list(iterate(self.env.observation_space, observations))
        seeds = seed if isinstance(seed, list | tuple) else self._seeds(seed)
        for index in _where(mask):
            if (own_seed := seeds[index]) is not None:
                self._rngs[index] = task_generator(own_seed)
            self._begin(index, rows[index], _info_of(infos, index), chosen[index])
        self._ended[mask] = False
        self._env_ended[mask] = False
        return self._report(observations, rows, infos)

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, Info]:
        """Steps the environments, then their tasks."""
        mode = self.autoreset_mode
        episodes = self._progression.episodes
        if not episodes or (mode == AutoresetMode.DISABLED and self._ended.any()):
            raise gym.error.ResetNeeded("reset each finished or unstarted episode before step()")
        observations, env_rewards, terminated, truncated, infos = self.env.step(actions)
        restarting = self._ended & (mode == AutoresetMode.NEXT_STEP)
        terminated = np.asarray(terminated, np.bool_) & ~restarting
        truncated = np.asarray(truncated, np.bool_) & ~restarting
        env_ended = terminated | truncated
        rewards = np.zeros(self.num_envs)
        rows = list(iterate(self.env.observation_space, observations))
        row_infos = [_info_of(infos, index) for index in range(self.num_envs)]
        for index in _where(~restarting):
            episode = episodes[index]
            row, info = _before_any_reset(rows[index], row_infos[index])
            rewards[index] = self._progression.step(
                episode, row, info, env_rewards[index], terminated[index]
            )
            if episode.decided:
                terminated[index] = True
        ended = terminated | truncated

        # The environment has reset the episodes that it ended. Those that a task ended are ours.
        ours = restarting & ~self._env_ended
        finals = {}
        if mode == AutoresetMode.SAME_STEP:
            restarting = ended
            ours = ended & ~env_ended
            finals = {i: self._final(i, rows[i], row_infos[i]) for i in _where(ended)}
        if ours.any():
            rows = deepcopy(rows)
            observations = self._reset_some(ours, rows, row_infos)
        if ours.any() or finals:
            infos = {}
            for index, info in enumerate(row_infos):
                infos = self._add_info(infos, info | finals.get(index, {}), index)
        for index in _where(restarting):
            self._begin(index, rows[index], row_infos[index])
        self._ended = ended
        self._env_ended = env_ended
        observations, infos = self._report(observations, rows, infos)
        return observations, rewards, terminated, truncated, infos

    def _members(self) -> list[gym.Env[Any, Any]]:
        """The sub-environments, where they can still be asked about the step that they took."""
        base = self.unwrapped
        if not isinstance(base, SyncVectorEnv) or self.autoreset_mode == AutoresetMode.SAME_STEP:
            raise ValueError(
                "a labeller that takes the environment needs it in this process, and not yet "
                "reset: put a TaskWrapper around each one, with make_vec(..., wrappers=[...])"
            )
        return base.envs

    def _seeds(self, seed: int | None) -> list[int | None]:
        return [None if seed is None else seed + index for index in range(self.num_envs)]

    def _begin(self, index: int, row: Any, info: Info, chosen: Any = None) -> None:
        task = self._progression.choose(self._rngs[index], chosen)
        self._progression.begin(index, task, row, info)

    def _final(self, index: int, row: Any, info: Info) -> Info:
        """The info of an episode that ends and restarts in one step."""
        row, info = _before_any_reset(row, info)
        episode = self._progression.episodes[index]
        observation = {
            "observation": deepcopy(self._observer(row)),
            "task": self._progression.vectors.flat(episode.task),
        }
        return {"final_obs": observation, "final_info": info | episode.report()}

    def _reset_some(self, mask: Flags, rows: list[Any], row_infos: list[Info]) -> Any:
        """Resets the masked environments, their rows and their infos. Returns the whole batch."""
        observations, infos = _reset(self.env, None, {"reset_mask": mask.copy()})
        trusted = isinstance(self.unwrapped, SyncVectorEnv | AsyncVectorEnv)
        for index, row in enumerate(iterate(self.env.observation_space, observations)):
            if mask[index]:
                rows[index] = row
                row_infos[index] = _info_of(infos, index)
            elif not trusted and not data_equivalence(row, rows[index]):
                raise ValueError(
                    f"{type(self.unwrapped).__name__} ignores reset_mask, so a task cannot end one "
                    "episode alone: build it with make_vec(..., vectorization_mode='sync')"
                )
        space = self.env.single_observation_space
        batch: Any = create_empty_array(space, self.num_envs)
        return concatenate(space, rows, batch)

    def _report(self, observations: Any, rows: list[Any], infos: Info) -> tuple[Any, Info]:
        if self._observer.flattens:
            observations = np.stack([self._observer(row) for row in rows])
        else:
            observations = self._observer.pick(observations)
        reports = [episode.report() for episode in self._progression.ongoing()]
        infos = dict(infos)
        for key in reports[0]:
            infos[key] = np.array([report[key] for report in reports])
            infos[f"_{key}"] = np.ones(self.num_envs, np.bool_)
        return {"observation": observations, "task": self._progression.all_vectors()}, infos


def _reset(env: VectorEnv, seed: Any, options: Info) -> tuple[Any, Info]:
    """`env.reset`, which goes beneath any `NormalizeObservation`, as that refuses partial ones."""
    if "reset_mask" not in options or not _normalises(env):
        return env.reset(seed=seed, options=options or None)
    assert isinstance(env, VectorWrapper)
    observations, infos = _reset(env.env, seed, options)
    if isinstance(env, NormalizeObservation):
        updating = env.update_running_mean
        env.update_running_mean = False  # it has counted the other rows already
        observations = env.observations(observations)
        env.update_running_mean = updating
    elif isinstance(env, VectorObservationWrapper):
        observations = env.observations(observations)
    return observations, infos


def _normalises(env: VectorEnv) -> bool:
    if isinstance(env, NormalizeObservation):
        return True
    return isinstance(env, VectorWrapper) and _normalises(env.env)


def _before_any_reset(row: Any, info: Info) -> tuple[Any, Info]:
    """A step's own observation and info, which same-step mode sets aside as an episode ends."""
    if "final_obs" in info:
        return info["final_obs"], info.get("final_info", {})
    return row, info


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
