"""How training's episodes went, which may span several rollouts."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from tensordict import TensorDictBase

from radzoo.tasks.automata.machine import Kind
from radzoo.tasks.batch import TaskBatch


class EpisodeStatistics:
    """Means over the episodes that ended in the latest rollout in which any did.

    Args:
        count: The number of copies.

    Attributes:
        means: "violation", "steps" and "return"; "success" over the finite tasks, which is 0 until
            one has ended; and "visits" over the endless ones.
    """

    def __init__(self, count: int) -> None:
        self.means: dict[str, float] = {}
        self._so_far = {"return": np.zeros(count), "visits": np.zeros(count)}

    def update(self, rollout: TensorDictBase, batch: TaskBatch) -> None:
        """Takes in `[copies, T]` transitions, whose "task_state"s are those of `batch`."""
        after = {name: column[..., 0].numpy(force=True) for name, column in rollout["next"].items()}
        done = after["done"]
        ended = batch.kinds[batch.owners[rollout["task_state"].numpy(force=True)[done]]]
        if Kind.FINITE in batch.kinds:
            self.means.setdefault("success", 0.0)
        totals = {
            "success": after["success"][done][ended == Kind.FINITE].sum(),
            "violation": after["violation"].sum(),
            "steps": after["step_count"][done].sum(),
            "return": self._total("return", after["undiscounted_reward"], done),
            "visits": self._total("visits", after["visits"], done),
        }
        counts = {"success": (ended == Kind.FINITE).sum(), "visits": (ended == Kind.ENDLESS).sum()}
        for name, total in totals.items():
            if count := counts.get(name, len(ended)):
                self.means[name] = float(total / count)

    def state_dict(self) -> dict[str, Any]:
        """The state as plain data."""
        so_far = {name: sums.tolist() for name, sums in self._so_far.items()}
        return {"means": dict(self.means), "so_far": so_far}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Returns to a saved state."""
        self.means = dict(state["means"])
        self._so_far = {name: np.array(sums) for name, sums in state["so_far"].items()}

    def _total(self, name: str, gains: NDArray[Any], done: NDArray[np.bool_]) -> float:
        """The sum over the whole of each episode that ends here. The rest is kept for later."""
        ending = np.logical_or.accumulate(done[:, ::-1], axis=1)[:, ::-1]
        so_far = self._so_far[name]
        total = so_far[ending[:, 0]].sum() + gains[ending].sum()
        so_far[ending[:, 0]] = 0
        so_far += gains.sum(1, where=~ending)
        return total
