"""The heads to compare, each as the `model.head` of a config."""

from copy import deepcopy
from pathlib import Path
from typing import Any

from radzoo.modules.launcher.configs import is_config_file, read_config
from radzoo.modules.ppo import PPO
from radzoo.tasks import TaskSet
from radzoo.zoo.cards import Card

Spec = dict[str, Any]
"""A `class_path` with its `init_args`."""

CONFIGURED = "configured"
UNTRAINED = "untrained"
ONE_HOT = "one-hot"
ONE_STEP = "one-step"
MAX_IDS = 2048
_ZOO_ENCODER = "radzoo.zoo.loading.encoder"


class Heads:
    """Makes heads that fit a config's policy and world.

    Args:
        configured: The config's own head.
        module: The module that the config builds.
        training: Its training tasks, or typical draws of its sampler.

    Attributes:
        n_training_tasks: How many tasks those are or can become, each of which needs a one-hot id.
    """

    def __init__(self, configured: Spec, module: PPO, training: TaskSet) -> None:
        self._configured = configured
        self._per_symbol = module.model.head.per_symbol
        self._n_names = len(module.model.world.alphabet)
        remainders = {rest for task in training.playable() for rest in task.remainders()}
        self.n_training_tasks = sum(not rest.trivial for rest in remainders)

    def defaults(self) -> list[str]:
        """The config's own head, and each baseline that applies."""
        untrained = [UNTRAINED] if _pretrained_parts(self._configured) else []
        return [CONFIGURED, *untrained, ONE_HOT, ONE_STEP]

    def spec(self, name: str) -> Spec:
        """A built-in head, the one in a YAML file, or a frozen encoder from the zoo."""
        if name == CONFIGURED:
            return self._configured
        if name == UNTRAINED:
            return self._untrained()
        if name == ONE_HOT:
            n_ids = min(self.n_training_tasks, MAX_IDS)
            sizes = {"n_symbols": self._n_names} if self._per_symbol else {}
            return {"class_path": "radzoo.nn.OneHotHead", "init_args": sizes | {"n_ids": n_ids}}
        if name == ONE_STEP:
            sizes = {} if self._per_symbol else {"n_symbols": self._n_names}
            return {"class_path": "radzoo.nn.OneStepHead", "init_args": sizes}
        if is_config_file(name, Path()):
            return read_config(Path(name))
        try:
            Card.read(name)
        except ValueError as error:
            raise ValueError(
                f"a head is {CONFIGURED}, {UNTRAINED}, {ONE_HOT}, {ONE_STEP}, a YAML file or an "
                f"encoder: {error}"
            ) from None
        settings = {"name": name, "frozen": True, "pretrained": True}
        return {"class_path": _ZOO_ENCODER, "init_args": settings}

    def _untrained(self) -> Spec:
        spec = deepcopy(self._configured)
        parts = _pretrained_parts(spec)
        if not parts:
            raise ValueError(f"the config's head has no pretrained encoder to leave {UNTRAINED}")
        for arguments in parts:
            arguments["pretrained"] = False
        return spec


def _pretrained_parts(spec: Any) -> list[dict[str, Any]]:
    """The `init_args` of each pretrained encoder, at any depth."""
    if isinstance(spec, dict) and spec.get("class_path") == _ZOO_ENCODER:
        return [spec["init_args"]] if spec["init_args"]["pretrained"] else []
    if not isinstance(spec, dict | list):
        return []
    items = spec.values() if isinstance(spec, dict) else spec
    return [arguments for item in items for arguments in _pretrained_parts(item)]
