"""Checkpoints and the progress bar of a run."""

import signal
import threading
import time
from pathlib import Path
from typing import Any

from lightning import Callback, Trainer
from lightning.pytorch.callbacks import Checkpoint
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

from radzoo.storage import atomically


class KeepLatest(Checkpoint):
    """Keeps `checkpoints/last.ckpt` in the run's folder up to date.

    It saves every so often and at the end. Ctrl-C or SIGTERM ends the run after the present
    iteration, and so saves too; a second one does not wait.

    Args:
        every_seconds: The time between checkpoints.
    """

    def __init__(self, every_seconds: float = 30.0) -> None:
        self.every_seconds, self.interrupted = every_seconds, False
        self.saved: Path | None = None
        self._handlers: dict[int, Any] = {}

    def on_train_start(self, trainer: Trainer, module: Any) -> None:
        """Starts the clock, and takes over the signals."""
        self.path = Path(trainer.log_dir or trainer.default_root_dir) / "checkpoints" / "last.ckpt"
        ours = [Path(path).resolve() for path in (self.saved, trainer.ckpt_path) if path]
        if self.path.exists() and self.path.resolve() not in ours:
            raise ValueError(f"{self.path} is another run's: resume it, or train somewhere else")
        self._saved_at = time.monotonic()
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, signal.SIGTERM):
                self._handlers[number] = signal.signal(number, self._interrupt)

    def on_train_epoch_end(self, trainer: Trainer, module: Any) -> None:
        """Saves if it is time."""
        stop = trainer.strategy.reduce_boolean_decision(self.interrupted, all=False)
        trainer.should_stop |= stop
        last = trainer.should_stop or module.iteration >= (trainer.max_epochs or 0)
        last |= 0 <= trainer.max_steps <= trainer.global_step
        due = time.monotonic() - self._saved_at >= self.every_seconds
        if trainer.strategy.reduce_boolean_decision(last or due, all=False):
            if any(weights.isnan().any() for weights in module.parameters()):
                raise ValueError(
                    "training diverged: some weights are NaN. Any earlier checkpoint is kept"
                )
            if trainer.is_global_zero:
                with atomically(self.path) as scratch:
                    trainer.save_checkpoint(scratch, weights_only=False)
                self.saved = self.path
            else:  # it takes part in gathering the state, and writes nothing
                trainer.save_checkpoint(self.path, weights_only=False)
            self._saved_at = time.monotonic()

    def on_train_end(self, *_: Any, **__: Any) -> None:
        """Hands the signals back."""
        while self._handlers:
            signal.signal(*self._handlers.popitem())

    on_exception = on_train_end

    def _interrupt(self, *_: Any) -> None:
        self.interrupted = True
        self.on_train_end()


class StepProgress(Callback):
    """One bar for the whole run, counted in steps. Off a terminal, a line now and then."""

    SHOWN = (
        "train/success",
        "val/success",
        "train/loss",
        "val/collisions",
        "val/accuracy",
        "train/verified",
    )

    def on_train_start(self, trainer: Trainer, module: Any) -> None:
        """Shows the bar."""
        self._console = Console(stderr=True, quiet=not trainer.is_global_zero)
        columns = BarColumn(), TimeRemainingColumn(), TextColumn("{task.description}")
        self._bar = Progress(*columns, console=self._console, refresh_per_second=2, transient=True)
        self._task = self._bar.add_task("", total=trainer.max_epochs, completed=module.iteration)
        self._first_step = module.steps_done
        self._began = self._printed_at = time.monotonic()
        self._bar.start()

    def on_train_epoch_end(self, trainer: Trainer, module: Any) -> None:
        """Moves the bar."""
        self._bar.update(self._task, completed=module.iteration, description=self._line(module))
        if not self._console.is_terminal and time.monotonic() - self._printed_at > 15:
            self._console.print(self._line(module), soft_wrap=True)
            self._printed_at = time.monotonic()

    def on_train_end(self, trainer: Trainer, module: Any) -> None:
        """Replaces the bar with a last line."""
        self._bar.stop()
        self._console.print(self._line(module), soft_wrap=True)

    def on_exception(self, *_: Any) -> None:
        """Gives the terminal back."""
        if hasattr(self, "_bar"):
            self._bar.stop()

    def _line(self, module: Any) -> str:
        rate = (module.steps_done - self._first_step) / (time.monotonic() - self._began)
        metrics = [
            f"{name} {module.latest[name]:.3f}" for name in self.SHOWN if name in module.latest
        ]
        return "  ".join([f"{module.steps_done:,} steps", f"{rate:,.0f}/s", *metrics])
