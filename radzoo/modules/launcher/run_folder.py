"""Gives each run a folder of its own."""

import re
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from lightning import LightningModule, Trainer
from lightning.pytorch.cli import SaveConfigCallback
from lightning.pytorch.loggers import TensorBoardLogger
from lightning.pytorch.utilities import rank_zero_only

from radzoo.modules.callbacks import run_folder
from radzoo.storage import atomically


class NumberedLogger(TensorBoardLogger):
    """Claims `version_N` by making the folder, so runs that start together never share one."""

    @cached_property
    def version(self) -> int:
        """One more than the highest number so far."""
        root = Path(self.root_dir).expanduser()
        taken = [re.fullmatch(r"version_(\d+)", path.name) for path in root.glob("version_*")]
        version = max((int(match[1]) + 1 for match in taken if match), default=0)
        # The other processes of a run are told the first one's folder.
        while not rank_zero_only.rank:  # type: ignore[attr-defined]
            root.mkdir(parents=True, exist_ok=True)
            with suppress(FileExistsError):
                (root / f"version_{version}").mkdir()
                break
            version += 1
        return version


class SaveConfig(SaveConfigCallback):
    """Writes `config.yaml` in the run's folder, as UTF-8 whatever the locale."""

    def setup(self, trainer: Trainer, pl_module: LightningModule, stage: str) -> None:
        """Refuses a folder that is taken, as it can be under the user's own logger or none."""
        self.path = run_folder(trainer) / self.config_filename
        if trainer.strategy.broadcast(not self.already_saved and self.path.exists()):
            raise ValueError(
                f"{self.path.parent} holds a run already: give another --trainer.default_root_dir"
            )
        super().setup(trainer, pl_module, stage)

    def save_config(self, trainer: Trainer, pl_module: LightningModule, stage: str) -> None:
        """Writes the file. Only the first process is asked to."""
        with atomically(self.path) as scratch:
            scratch.write_text(self.parser.dump(self.config, skip_unset=False), "utf-8")
