"""Gives each run a folder of its own."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from lightning import Trainer
from lightning.pytorch.cli import SaveConfigCallback
from lightning.pytorch.loggers import TensorBoardLogger
from lightning.pytorch.utilities import rank_zero_only


class NumberedLogger(TensorBoardLogger):
    """Claims `version_N` by making the folder, so runs that start together never share one."""

    def _get_next_version(self) -> int:
        root, version = Path(self.root_dir).expanduser(), super()._get_next_version()
        # The other processes of a run are told the first one's folder.
        while not rank_zero_only.rank:  # type: ignore[attr-defined]
            root.mkdir(parents=True, exist_ok=True)
            with suppress(FileExistsError):
                (root / f"version_{version}").mkdir()
                break
            version += 1
        return version


class SaveConfig(SaveConfigCallback):
    """Writes `config.yaml`. Under another logger, or none, the folder may be taken already."""

    def setup(self, trainer: Trainer, *arguments: Any, **options: Any) -> None:
        """Writes the file, unless there is one."""
        folder = Path(trainer.log_dir or trainer.default_root_dir)
        taken = not self.already_saved and (folder / self.config_filename).exists()
        if trainer.strategy.broadcast(taken):
            raise ValueError(
                f"{folder} holds a run already: give another --trainer.default_root_dir"
            )
        super().setup(trainer, *arguments, **options)
