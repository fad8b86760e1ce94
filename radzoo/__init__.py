"""A model zoo for task-conditioned reinforcement learning.

Names are imported on first use, so that listing the models does not wait for torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from radzoo.importing import collector_paused

if TYPE_CHECKING:
    from radzoo.adapters.gymnasium import TaskWrapper
    from radzoo.tasks import Task, TaskSet
    from radzoo.zoo.cards import list_models
    from radzoo.zoo.loading import load

__all__ = ["Task", "TaskSet", "TaskWrapper", "list_models", "load"]
__version__ = "0.1.0"

_HOMES = {
    "Task": "radzoo.tasks",
    "TaskSet": "radzoo.tasks",
    "TaskWrapper": "radzoo.adapters.gymnasium",
    "list_models": "radzoo.zoo.cards",
    "load": "radzoo.zoo.loading",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'radzoo' has no attribute {name!r}")
    with collector_paused():
        globals()[name] = getattr(import_module(_HOMES[name]), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
