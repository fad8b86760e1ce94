"""Tasks as minimal automata: how they are written, combined, compared, sampled and stored."""

from radzoo.tasks.batch import TaskBatch
from radzoo.tasks.compound import AllOf, AnyOf
from radzoo.tasks.formula_sampler import FormulaSampler
from radzoo.tasks.guard_samplers import (
    GuardSampler,
    PersistenceSampler,
    RecurrenceSampler,
    RewardMachineSampler,
    SafetySampler,
)
from radzoo.tasks.letter_samplers import (
    AvoidanceSampler,
    ParitySampler,
    PartiallyOrderedSampler,
    RedemptionSampler,
)
from radzoo.tasks.metric import bisimulation_distance
from radzoo.tasks.reward_machine import RewardMachine
from radzoo.tasks.rewards import Rewards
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
    "AllOf",
    "AnyOf",
    "AvoidanceSampler",
    "FormulaSampler",
    "GuardSampler",
    "MixedSampler",
    "ParitySampler",
    "PartiallyOrderedSampler",
    "PersistenceSampler",
    "RADSampler",
    "ReachAvoidSampler",
    "ReachSampler",
    "RecurrenceSampler",
    "RedemptionSampler",
    "RewardMachine",
    "RewardMachineSampler",
    "Rewards",
    "Row",
    "SafetySampler",
    "Sampler",
    "Task",
    "TaskBatch",
    "TaskSet",
    "bisimulation_distance",
]
