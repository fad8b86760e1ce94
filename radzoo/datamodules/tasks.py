"""Tasks for training, from a task set or from a sampler."""

import hashlib
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from lightning.pytorch.utilities import rank_zero_info

from radzoo.datamodules.base import OneBatch, SeededData
from radzoo.envs.world import World
from radzoo.tasks import RADSampler, Row, Sampler, TaskBatch, TaskSet
from radzoo.tasks.sources import FORMULA, load_tasks
from radzoo.tasks.specification import Specification

Source = str | Path | list[Any] | dict[str, Any] | TaskSet
"""Whatever `load_tasks` finds, a `TaskSet`, or a list of those and of tasks of any kind."""

Batches = TaskBatch | dict[str, TaskBatch]


class TaskData(SeededData):
    """Gives each iteration a pool of tasks: a whole task set, or fresh draws from a sampler.

    Tasks are read over the names of the world that PPO trains in, or else over the sampler's.

    Args:
        train: A file, a name such as `rad/train`, a `TaskSet`, or a list of those or of tasks.
            Without it, tasks come from `sampler`.
        val: Tasks to validate on, or several sets by name. By default, the training set or
            held-apart draws.
        test: Tasks to test on, likewise. By default, those of `val`.
        vectors: A further task set, read only for the text of tasks that the others lead to.
        sampler: The distribution of tasks where there is no `train`. By default, RAD. Several take
            turns by pool, which lets their alphabets differ; the first also validates.
        pool_size: How many tasks are drawn for a pool.
        exclude: Tasks to keep out of training: no task that can become one is used.
        pool_iterations: For how many iterations a drawn pool is kept.
    """

    def __init__(
        self,
        train: Source | None = None,
        val: Source | None = None,
        test: Source | None = None,
        vectors: Source | None = None,
        sampler: Sampler | list[Sampler] | None = None,
        pool_size: int = 128,
        exclude: Sequence[Any] | Source = (),
        pool_iterations: int = 1,
    ) -> None:
        super().__init__()
        for name, count in {"pool_size": pool_size, "pool_iterations": pool_iterations}.items():
            if count < 1:
                raise ValueError(f"{name} must be positive, not {count}")
        if sampler == []:
            raise ValueError("the list of samplers is empty")
        self.sampler = sampler
        self.pool_size = pool_size
        self.pool_iterations = pool_iterations
        self.world: World | None = None
        # A text head keeps the last vector that it is shown for a task, so training's come last.
        given: dict[str, Any] = {"vectors": vectors, "val": val, "train": train, "test": test}
        given["exclude"] = exclude or None
        self._sources = {role: _spelled(one) for role, one in given.items() if one is not None}
        self._last_draw: tuple[object, TaskBatch] | None = None

    def use_world(self, world: World) -> None:
        """Reads every task over this world's names from now on."""
        if world is not self.world:
            self.world = world
            self._last_draw = None
            for cached in ("samplers", "fingerprint", "_sets", "_excluded", "_fixed_pool"):
                vars(self).pop(cached, None)

    @cached_property
    def samplers(self) -> list[Sampler]:
        """The samplers, in the order of their turns."""
        if self.sampler is None:
            return [RADSampler() if self.world is None else RADSampler(self.world.alphabet)]
        return self.sampler if isinstance(self.sampler, list) else [self.sampler]

    @property
    def source(self) -> str | None:
        """The name or the file of the training tasks, if they have one."""
        train = self._sources.get("train")
        if not isinstance(train, str | Path):
            return None
        if str(train).startswith(FORMULA):  # it may be too long for a path
            return str(train)
        path = Path(train).expanduser()
        return str(path.resolve() if path.exists() else train)

    @cached_property
    def fingerprint(self) -> dict[str, str]:
        """Digests of the rows that shape training: their tasks, text and vectors."""
        roles = self._sets.keys() & {"train", "exclude", "vectors"}
        rows = {role: self._sets[role].rows for role in roles}
        if "vectors" in rows and self._fixed_pool is not None:  # the others may change
            reached = {rest for task in self._fixed_pool for rest in task.remainders()}
            reached -= {row.task for row in rows["train"] if row.embedding is not None}
            rows["vectors"] = [row for row in rows["vectors"] if row.task in reached]
        return {role: _digest(listed) for role, listed in rows.items() if listed}

    def task_sets(self, stage: str) -> dict[str, TaskSet]:
        """The sets that a stage meets, by role, or as `role/name`. Draws stand in for a sampler."""
        unmet = ["exclude"] if stage == "test" else ["exclude", "test"]
        sets = {key: tasks for key, tasks in self._sets.items() if key.split("/")[0] not in unmet}
        if self._fixed_pool is None and stage == "fit":
            sets["train"] = self._load(TaskSet.of(self._typical_draws(), "the sampler"), "train")
        return sets

    def digests(self) -> dict[str, str]:
        """A digest of every set that was given, by its role or `role/name`."""
        return {role: _digest(tasks.rows) for role, tasks in self._sets.items()}

    def occurs_in_training(self, tasks: Iterable[Specification]) -> list[bool]:
        """For each task, whether a training task is it or can become it.

        For a sampler, that is checked on 1,000 draws, so some may be missed.
        """
        pool = self._fixed_pool or self._allowed(self._typical_draws())
        met = {rest for task in pool for rest in self._in_world(task).remainders()}
        return [not met.isdisjoint(self._forms(task)) for task in tasks]

    def seen_in_training(self, tasks: Iterable[Specification]) -> float:
        """The share of some tasks that occur in training, with a warning if any does."""
        seen = self.occurs_in_training(tasks)
        if any(seen):
            warnings.warn(
                f"{sum(seen)} of the {len(seen)} test tasks are also training tasks, or what "
                "remains of one. To keep them apart, list them under the data's `exclude`",
                stacklevel=2,
            )
        return sum(seen) / len(seen)

    def pool(self, iteration: int) -> TaskBatch:
        """An iteration's tasks. They depend on the seed, the process and the iteration alone."""
        if self._fixed_pool is not None:
            return self._fixed_pool
        rank = self.trainer.global_rank if self.trainer else 0
        turn = iteration // self.pool_iterations
        key = (self.seed, rank, turn)
        if self._last_draw is None or self._last_draw[0] != key:
            sampler = self.samplers[turn % len(self.samplers)]
            drawn = sampler.draw(self.pool_size, self._generator(0, rank, turn))
            self._last_draw = (key, self._allowed(drawn))
        return self._last_draw[1]

    def train_dataloader(self) -> OneBatch:
        """One pool for each iteration."""
        return OneBatch(lambda: self.pool(self.trainer.current_epoch if self.trainer else 0))

    def val_dataloader(self) -> OneBatch:
        """All the validation tasks at once: a `TaskBatch`, or one for each name."""
        tasks = self._batches("val") or self._fixed_pool
        if tasks is None:
            tasks = self._allowed(self.samplers[0].draw(500, self._generator(1)))
        return OneBatch(lambda: tasks)

    def test_dataloader(self) -> OneBatch:
        """All the test tasks at once: a `TaskBatch`, or one for each name."""
        tasks = self._batches("test")
        return OneBatch(lambda: tasks) if tasks else self.val_dataloader()

    @cached_property
    def _sets(self) -> dict[str, TaskSet]:
        sets: dict[str, TaskSet] = {}
        for role, source in self._sources.items():
            if role in ("val", "test") and isinstance(source, Mapping) and source:
                sets |= {f"{role}/{name}": self._load(one, name) for name, one in source.items()}
            else:
                sets[role] = self._load(source, role)
        return sets

    @cached_property
    def _excluded(self) -> set[Specification]:
        if "exclude" not in self._sets:
            return set()
        tasks = TaskBatch.of(self._sets["exclude"].tasks)
        return {form for task in tasks for form in self._forms(task)}

    @cached_property
    def _fixed_pool(self) -> TaskBatch | None:
        if "train" not in self._sets:
            return None
        given = self._sets["train"].playable()
        kept = self._allowed(given)
        if dropped := len(given) - len(kept):  # the list may be a bundled config's, not the user's
            rank_zero_info(f"`exclude` leaves out {dropped:,} of the {len(given):,} training tasks")
        return kept

    def _batches(self, role: str) -> Batches:
        if role in self._sets:
            return self._sets[role].playable()
        return {
            key.partition("/")[2]: tasks.playable()
            for key, tasks in self._sets.items()
            if key.partition("/")[0] == role
        }

    def _load(self, source: Any, role: str) -> TaskSet:
        source = _spelled(source)
        if isinstance(source, Mapping):
            raise ValueError(f"{role} takes a name, a file or a list of tasks, not {source}")
        if isinstance(source, str | Path):
            names = (self.world or self.samplers[0]).alphabet
            exclusive = self.world is None or self.world.exclusive
            tasks = load_tasks(source, names, exclusive=exclusive)
        elif isinstance(source, TaskSet):
            tasks = source
        elif isinstance(source, Row):
            tasks = TaskSet([source], f"a row of {role}")
        elif isinstance(source, Iterable):
            rows = [row for item in source for row in self._load(item, role)]
            if not rows:
                raise ValueError(f"{role} holds no tasks")
            return TaskSet(rows, f"the tasks of {role}")
        else:
            tasks = TaskSet.of(TaskBatch.of([source]), f"a task of {role}")
        if self.world is None:
            return tasks
        names = self.world.alphabet
        try:
            return replace(tasks, rows=[replace(row, task=row.task.over(names)) for row in tasks])
        except ValueError as error:
            raise ValueError(f"wrong alphabet in {tasks.name}: {error}") from None

    def _allowed(self, tasks: TaskBatch) -> TaskBatch:
        banned = self._excluded
        if not banned:
            return tasks
        kept = [task for task in tasks if banned.isdisjoint(self._in_world(task).remainders())]
        if not kept:
            raise ValueError("exclude leaves no task to train on")
        return TaskBatch.of(kept)

    def _forms(self, task: Specification) -> set[Specification]:
        """What a training task is if it is this one, be it over propositions or an alphabet."""
        return {form for form in (self._in_world(task), task.one_at_a_time()) if not form.trivial}

    def _in_world(self, task: Specification) -> Specification:
        """The task over the world's names, without what the world's steps rule out."""
        world = self.world
        if world is None:
            return task
        task = task.over(world.alphabet)
        if world.exclusive or task.exclusive:
            return task.one_at_a_time()
        return task if world.label_sets is None else task.within(world.label_sets)

    def _typical_draws(self) -> TaskBatch:
        return self.samplers[0].draw(1000, self._generator(2))

    def _generator(self, *stream: int) -> np.random.Generator:
        return np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=stream))


def _spelled(source: Any) -> Any:
    """YAML reads `formula: TEXT`, with a space, as a mapping."""
    if isinstance(source, Mapping) and source.keys() == {"formula"}:
        return f"{FORMULA}{source['formula']}"
    return source


def _digest(rows: list[Row]) -> str:
    plain = TaskBatch.of(row.task for row in rows).to_plain()
    digest = hashlib.sha256(repr([plain, [row.instruction for row in rows]]).encode())
    for row in rows:
        digest.update(b"" if row.embedding is None else row.embedding.tobytes())
    return digest.hexdigest()
