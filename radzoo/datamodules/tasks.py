"""Tasks for training, from a task set or from a sampler."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from radzoo.datamodules.base import OneBatch, SeededData
from radzoo.tasks import RADSampler, Sampler, TaskBatch, TaskSet
from radzoo.tasks.sources import load_tasks


class TaskData(SeededData):
    """Gives each iteration a pool of tasks: a whole task set, or fresh draws from a sampler.

    Args:
        train: A task-set file or a pair set's name. Without one, tasks come from `sampler`.
        val: Tasks to validate on. By default, the training set or held-apart draws.
        test: Tasks to test on. By default, those of `val`.
        vectors: A further task set, read only for the text of tasks that the others lead to.
        sampler: The distribution of tasks where there is no `train`. By default, RAD. Several take
            turns by iteration, which lets their alphabets differ; the first also validates.
        pool_size: How many tasks are drawn for each iteration.
        exclude: Sources of tasks to keep out of training: no task that can become one is used.
    """

    def __init__(
        self,
        train: str | None = None,
        val: str | None = None,
        test: str | None = None,
        vectors: str | None = None,
        sampler: Sampler | list[Sampler] | None = None,
        pool_size: int = 128,
        exclude: Sequence[str] = (),
    ) -> None:
        super().__init__()
        if pool_size < 1:
            raise ValueError(f"pool_size must be positive, not {pool_size}")
        self.samplers = sampler if isinstance(sampler, list) else [sampler or RADSampler()]
        if not self.samplers:
            raise ValueError("the list of samplers is empty")
        self.pool_size = pool_size
        # A text head keeps the last vector that it is shown for a task, so training's come last.
        names = {"vectors": vectors, "val": val, "train": train, "test": test}
        self._sets = {
            role: load_tasks(name, self.samplers[0].alphabet)
            for role, name in names.items()
            if name is not None
        }
        alphabet = self.samplers[0].alphabet
        self._excluded = {task for name in exclude for task in load_tasks(name, alphabet).tasks}
        self._fixed_pool = None if train is None else self._allowed(self._sets["train"].playable())
        self.source = str(Path(train).resolve()) if train and Path(train).is_file() else train

    def task_sets(self, stage: str) -> dict[str, TaskSet]:
        """The sets that a stage meets, by role. Draws stand in for a sampled stream."""
        sets = {role: s for role, s in self._sets.items() if role != "test" or stage == "test"}
        if self._fixed_pool is None and stage == "fit":
            sets["train"] = TaskSet.of(
                self.samplers[0].draw(1000, self._generator(2)), "the sampled tasks"
            )
        return sets

    def pool(self, iteration: int) -> TaskBatch:
        """An iteration's tasks. They depend on the seed, the process and the iteration alone."""
        if self._fixed_pool is not None:
            return self._fixed_pool
        rank = self.trainer.global_rank if self.trainer else 0
        sampler = self.samplers[iteration % len(self.samplers)]
        return self._allowed(sampler.draw(self.pool_size, self._generator(0, rank, iteration)))

    def train_dataloader(self) -> OneBatch:
        """One pool for each iteration."""
        return OneBatch(lambda: self.pool(self.trainer.current_epoch if self.trainer else 0))

    def val_dataloader(self) -> OneBatch:
        """All the validation tasks at once."""
        named = self._sets.get("val", self._sets.get("train"))
        tasks = (
            self.samplers[0].draw(500, self._generator(1)) if named is None else named.playable()
        )
        return OneBatch(lambda: tasks)

    def test_dataloader(self) -> OneBatch:
        """All the test tasks at once."""
        return (
            OneBatch(self._sets["test"].playable) if "test" in self._sets else self.val_dataloader()
        )

    def _allowed(self, tasks: TaskBatch) -> TaskBatch:
        if not self._excluded:
            return tasks
        kept = [task for task in tasks if self._excluded.isdisjoint(task.remainders())]
        if not kept:
            raise ValueError("exclude leaves no task to train on")
        return TaskBatch.of(kept)

    def _generator(self, *stream: int) -> np.random.Generator:
        return np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=stream))
