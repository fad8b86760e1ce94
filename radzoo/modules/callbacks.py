"""Checkpoints and the progress bar of a run."""

import signal
import threading
import time
from pathlib import Path
from typing import Any

from lightning import Trainer
from lightning.pytorch.callbacks import Checkpoint, ProgressBar
from lightning.pytorch.loggers import CSVLogger, Logger, TensorBoardLogger
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

from radzoo.storage import atomically


def has_own_folder(logger: Logger | None) -> bool:
    """Whether a logger gives each run a folder. Others, such as W&B's, name the working folder."""
    return isinstance(logger, TensorBoardLogger | CSVLogger)


def run_folder(trainer: Trainer) -> Path:
    """Returns where a run's config and checkpoint go. Every process must call it."""
    if has_own_folder(trainer.logger):
        return Path(str(trainer.log_dir))
    return Path(trainer.strategy.broadcast(trainer.default_root_dir))


class KeepLatest(Checkpoint):
    """Keeps `checkpoints/last.ckpt` in the run's folder up to date.

    It saves every so often and at the end. Ctrl-C or SIGTERM ends the run after the present
    iteration, and so saves too; a second one does not wait.

    Args:
        every_seconds: The time between checkpoints.

    Attributes:
        saved: The file, once this process has written it.
        interrupted: Whether a signal ended the run.
    """

    def __init__(self, every_seconds: float = 30.0) -> None:
        self.every_seconds = every_seconds
        self.saved: Path | None = None
        self.interrupted = False
        self._handlers: dict[int, Any] = {}

    def on_train_start(self, trainer: Trainer, module: Any) -> None:
        """Starts the clock, and takes over the signals."""
        self.path = run_folder(trainer) / "checkpoints" / "last.ckpt"
        ours = [Path(path).resolve() for path in (self.saved, trainer.ckpt_path) if path]
        if self.path.exists() and self.path.resolve() not in ours:
            raise ValueError(f"{self.path} is another run's: resume it, or train somewhere else")
        self._saved_at = time.monotonic()
        self._unsaved = False
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, signal.SIGTERM):
                self._handlers[number] = signal.signal(number, self._interrupt)

    def on_train_epoch_end(self, trainer: Trainer, module: Any) -> None:
        """Saves if it is time, and stops if a signal has come."""
        self._unsaved = True
        self.interrupted |= trainer.strategy.reduce_boolean_decision(self.interrupted, all=False)
        trainer.should_stop |= self.interrupted
        due = time.monotonic() - self._saved_at >= self.every_seconds
        if trainer.strategy.reduce_boolean_decision(due or trainer.should_stop, all=False):
            self._save(trainer, module)

    def on_train_end(self, trainer: Trainer, module: Any) -> None:
        """Saves the end of the run, whichever limit or callback brought it about."""
        if self._unsaved:
            self._save(trainer, module)
        self._release_signals()

    def on_exception(self, *_: Any) -> None:
        """Hands the signals back."""
        self._release_signals()

    def _save(self, trainer: Trainer, module: Any) -> None:
        if not all(weights.isfinite().all() for weights in module.parameters()):
            raise ValueError(
                "training diverged: some weights are not finite. Any earlier checkpoint is kept"
            )
        if trainer.is_global_zero:
            with atomically(self.path) as scratch:
                trainer.save_checkpoint(scratch, weights_only=False)
            self.saved = self.path
        else:  # it takes part in gathering the state, and writes nothing
            trainer.save_checkpoint(self.path, weights_only=False)
        self._saved_at = time.monotonic()
        self._unsaved = False

    def _interrupt(self, *_: Any) -> None:
        self.interrupted = True
        self._release_signals()

    def _release_signals(self) -> None:
        while self._handlers:
            signal.signal(*self._handlers.popitem())


class StepProgress(ProgressBar):
    """One bar for the whole run, counted in steps. Off a terminal, a line now and then."""

    def __init__(self) -> None:
        super().__init__()
        self._console = Console(stderr=True)
        columns = BarColumn(), TimeRemainingColumn(), TextColumn("{task.description}")
        self._bar = Progress(*columns, console=self._console, refresh_per_second=2, transient=True)

    def enable(self) -> None:
        """Lets the bar show."""
        self._console.quiet = False

    def disable(self) -> None:
        """Hides the bar, as Lightning does in all processes but the first."""
        self._console.quiet = True

    def on_train_start(self, trainer: Trainer, module: Any) -> None:
        """Shows the bar."""
        self._task = self._bar.add_task("", total=trainer.max_epochs, completed=module.iteration)
        self._first_step = module.steps_done
        self._began = time.monotonic()
        self._printed_at = self._began
        self._bar.start()

    def on_train_epoch_end(self, trainer: Trainer, module: Any) -> None:
        """Moves the bar."""
        line = self._line(trainer, module)
        self._bar.update(self._task, completed=module.iteration, description=line)
        if not self._console.is_terminal and time.monotonic() - self._printed_at > 15:
            self._console.print(line, soft_wrap=True)
            self._printed_at = time.monotonic()

    def on_train_end(self, trainer: Trainer, module: Any) -> None:
        """Replaces the bar with a last line."""
        self._bar.stop()
        self._bar.remove_task(self._task)
        self._console.print(self._line(trainer, module), soft_wrap=True)

    def on_exception(self, *_: Any) -> None:
        """Gives the terminal back."""
        self._bar.stop()

    def _line(self, trainer: Trainer, module: Any) -> str:
        rate = (module.steps_done - self._first_step) / (time.monotonic() - self._began)
        metrics = [f"{name} {value:.3f}" for name, value in trainer.progress_bar_metrics.items()]
        return "  ".join([f"{module.steps_done:,} steps", f"{rate:,.0f}/s", *metrics])
