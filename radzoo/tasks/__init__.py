"""Tasks as minimal automata: how they are written, combined, compared, sampled and stored."""

from radzoo.tasks.batch import TaskBatch
from radzoo.tasks.metric import bisimulation_distance
from radzoo.tasks.samplers import (
    MixedSampler,
    RADSampler,
    ReachAvoidSampler,
    ReachSampler,
    Sampler,
)
from radzoo.tasks.task import Task
from radzoo.tasks.task_set import Row, TaskSet

__all__ = [
    "MixedSampler",
    "RADSampler",
    "ReachAvoidSampler",
    "ReachSampler",
    "Row",
    "Sampler",
    "Task",
    "TaskBatch",
    "TaskSet",
    "bisimulation_distance",
]
