"""For minigrid_sb3.py: a split of tasks, and the baseline that knows tasks only by id."""

import torch

from radzoo import Task, TaskSet
from radzoo.nn import TaskEncoder
from radzoo.tasks import ReachAvoidSampler


def split_tasks(alphabet: list[str], n_train: int = 200) -> tuple[list[Task], list[Task]]:
    """Reach-avoid tasks of two stages to train on, and others that training never meets."""
    sampler = ReachAvoidSampler(alphabet, min_stages=2, max_stages=2)
    tasks = list(dict.fromkeys(sampler.sample(10 * n_train, seed=0)))
    # Last stages are training tasks too, which gives early successes to learn from.
    training = {rest: None for task in tasks[:n_train] for rest in task.remainders()}
    return [task for task in training if not task.trivial], tasks[n_train : n_train + 100]


class OneHot(TaskEncoder):
    """An id for each training task and each of its remainders. Any other task gets zeros."""

    def __init__(self, dim: int = 400) -> None:
        super().__init__()
        self.dim, self.ids = dim, {}

    def read_rows(self, tasks: TaskSet, training: bool) -> None:
        """Numbers the training tasks."""
        for task in tasks.tasks if training else []:
            for remainder in task.remainders():
                self.ids.setdefault(remainder, len(self.ids))

    def embed(self, tasks: list[Task]) -> torch.Tensor:
        """One row of the identity matrix for each known task."""
        ids = torch.tensor([self.ids.get(task, self.dim) for task in tasks])
        return torch.nn.functional.one_hot(ids, self.dim + 1)[:, :-1].float()
