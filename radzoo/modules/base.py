"""What every training module shares: a budget of steps, fine-tuning, and exact resume."""

from typing import Any

import torch
from lightning import LightningModule
from torch import nn

from radzoo.zoo.architectures import to_spec
from radzoo.zoo.cards import FORMAT
from radzoo.zoo.loading import start_from
from radzoo.zoo.runs import SECTION, refuse_to_build


class ZooModule(LightningModule):
    """Trains `self.model`, which is what `radzoo export` releases.

    An epoch is one iteration, so every checkpoint falls on a boundary where resuming is exact.
    A subclass says how many steps an iteration makes, and saves its own generators and
    environments through `progress` and `resume`.

    Args:
        model: The network to train.
        total_steps: When to stop. Only whole iterations run, and at least one.
        init_from: A zoo name or an exported folder whose weights to start from.

    Attributes:
        iteration: How many iterations have finished.
        latest: The newest value of each reported metric.
        commands: The command lines that have trained this run so far.
        settings: The config that a resumed run must agree with.
    """

    load_from_checkpoint: Any = staticmethod(refuse_to_build)

    def __init__(self, model: nn.Module, total_steps: int, init_from: str | None = None) -> None:
        super().__init__()
        require_positive(total_steps=total_steps)
        self.model: Any = model
        self.total_steps, self.spec = total_steps, to_spec(model)
        self.seed, self.iteration = torch.initial_seed(), 0
        self.latest: dict[str, float] = {}
        self.commands: list[str] = []
        self.settings: dict[str, Any] = {}
        self._saved_rank: dict[str, Any] | None = None
        if init_from is not None:
            start_from(model, init_from)

    @property
    def steps_per_iteration(self) -> int:
        """How many steps one process makes in an iteration."""
        raise NotImplementedError

    def progress(self) -> dict[str, Any]:
        """This process's generators and environments, as plain data."""
        return {}

    def resume(self, progress: dict[str, Any]) -> None:
        """Takes back what `progress` gave, just before training goes on."""

    def default_figures(self) -> list[dict[str, Any]]:
        """What `radzoo evaluate` should measure on an export of this run."""
        return []

    @property
    def steps_done(self) -> int:
        """The steps of all processes so far."""
        return self.iteration * self.steps_per_iteration * self.trainer.world_size

    def report(self, metrics: dict[str, Any], stage: str = "train") -> None:
        """Sends metrics to the loggers and the progress bar, against the number of steps."""
        named = {f"{stage}/{name}": float(v) for name, v in metrics.items() if v is not None}
        self.latest |= named
        under_way = self.steps_per_iteration * self.trainer.world_size * (stage == "train")
        for logger in self.loggers:
            logger.log_metrics(named, self.steps_done + under_way)
        if stage != "train":
            self.log_dict(named, logger=False, batch_size=1, sync_dist=True)

    def begin_updates(self, learning_rate: float) -> Any:
        """The bare optimiser at this rate, for an iteration of many small updates.

        Lightning's wrapper is too slow for each of those. It gets one step with no gradient, so
        that `global_step`, which its limits and callbacks watch, counts iterations.
        """
        wrapper: Any = self.optimizers()
        wrapper.step()
        wrapper.optimizer.param_groups[0]["lr"] = learning_rate
        return wrapper.optimizer

    def setup(self, stage: str) -> None:
        """Turns the budget of steps into Lightning's limit on epochs."""
        steps = self.steps_per_iteration * self.trainer.world_size
        self.limit_iterations(max(1, self.total_steps // steps))

    def limit_iterations(self, iterations: int) -> None:
        """Sets Lightning's limit on epochs, unless the user has set a lower one."""
        loop = self.trainer.fit_loop
        unlimited = loop.max_epochs is None or loop.max_epochs < 0
        loop.max_epochs = iterations if unlimited else min(iterations, loop.max_epochs or 0)

    def on_train_start(self) -> None:
        """Restores this process's share of a checkpoint."""
        if self._saved_rank is not None:
            torch.set_rng_state(self._saved_rank["torch_rng"].cpu())
            self.resume(self._saved_rank["progress"])

    def on_train_batch_end(self, *_: Any) -> None:
        """Counts the iteration after its last batch, before validation or a checkpoint sees it."""
        self.iteration += self.trainer.is_last_batch

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        """Adds all that export and resume need."""
        ranks = [{"torch_rng": torch.get_rng_state(), "progress": self.progress()}]
        if self.trainer.world_size > 1:
            mine, ranks = ranks[0], ranks * self.trainer.world_size
            torch.distributed.all_gather_object(ranks, mine)
        checkpoint[SECTION] = {
            "format": FORMAT,
            "model": self.spec,
            "commands": self.commands,
            "settings": self.settings,
            "figures": self.default_figures(),
            "seed": self.seed,
            "iteration": self.iteration,
            "steps": self.steps_done,
            "ranks": ranks,
        }

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        """Reads what `on_save_checkpoint` added."""
        record = checkpoint[SECTION]
        self.seed, self.iteration = record["seed"], record["iteration"]
        self.commands = record["commands"] + self.commands
        if self.trainer.state.fn != "fit":
            return
        if len(record["ranks"]) != self.trainer.world_size:
            raise ValueError(f"the run had {len(record['ranks'])} processes; resume with as many")
        if self.iteration > (self.trainer.max_epochs or 0):
            raise ValueError(f"the run has made {self.steps_done:,} steps: raise total_steps")
        self._saved_rank = record["ranks"][self.global_rank]


def require_positive(**settings: float) -> None:
    """Refuses the first setting that is not above zero."""
    for name, value in settings.items():
        if not value > 0:
            raise ValueError(f"{name} must be positive, not {value}")


def annealing(steps_done: int, anneal_steps: int | None, floor: float = 0.02) -> float:
    """A learning rate's factor, falling in a line to `floor`.

    The horizon is its own setting, apart from `total_steps`, so a short run is the beginning of a
    long one and can be resumed into it.
    """
    if anneal_steps is None:
        return 1.0
    require_positive(anneal_steps=anneal_steps)
    return max(floor, 1 - steps_done / anneal_steps)
