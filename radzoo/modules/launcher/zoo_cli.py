"""Builds the module, the data and the trainer that a command line describes."""

from argparse import ArgumentError
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml
from lightning import Callback, Trainer
from lightning.pytorch.callbacks import ProgressBar
from lightning.pytorch.cli import LightningArgumentParser, LightningCLI
from lightning.pytorch.utilities.exceptions import MisconfigurationException
from lightning.pytorch.utilities.model_helpers import is_overridden
from omegaconf.errors import OmegaConfBaseException

from radzoo.modules.base import ZooModule
from radzoo.modules.callbacks import KeepLatest, StepProgress, has_own_folder
from radzoo.modules.fine_tuning import adopt_settings
from radzoo.modules.launcher.arguments import innermost_cause, place_of
from radzoo.modules.launcher.configs import ConfigParser, refuse_missing_values
from radzoo.modules.launcher.run_folder import NumberedLogger, SaveConfig
from radzoo.modules.launcher.settings import resumed_settings, shaping_settings
from radzoo.zoo.runs import SECTION, find_checkpoint, read_checkpoint

TRAINER_DEFAULTS = {
    "max_epochs": -1,
    "accelerator": "cpu",
    "devices": 1,
    "num_sanity_val_steps": 0,
    "check_val_every_n_epoch": 100,
    "log_every_n_steps": 1,
    "enable_model_summary": False,
    "default_root_dir": "runs",
}


class ZooCLI(LightningCLI):
    """LightningCLI in which a checkpoint supplies state only, never settings or classes.

    Attributes:
        checkpoint: The file that `--ckpt_path` led to.
        settings: Every setting that shapes what is learned, by its dotted name.
    """

    def __init__(self, command: str, arguments: list[str], callbacks: Sequence[Callback]) -> None:
        self.command = command
        self.checkpoint: Path | None = None
        self._record: dict[str, Any] | None = None
        self._callbacks = list(callbacks)
        super().__init__(
            ZooModule,
            subclass_mode_model=True,
            args=arguments,
            run=False,
            save_config_callback=SaveConfig,
            save_config_kwargs={"save_to_log_dir": False},
            trainer_defaults=TRAINER_DEFAULTS,
            seed_everything_default=0,
            auto_configure_optimizers=False,
            load_from_checkpoint_support=False,
            parser_class=ConfigParser,
            parser_kwargs={
                "prog": f"radzoo {command}",
                "parser_mode": "omegaconf+",
                "exit_on_error": False,
            },
        )

    def add_arguments_to_parser(self, parser: LightningArgumentParser) -> None:
        """Adds `--ckpt_path`."""
        parser.add_argument("--ckpt_path", type=str | None, help="A checkpoint or a run folder.")

    def parse_arguments(self, parser: LightningArgumentParser, args: Any) -> None:
        """Parses, and puts any mistake in one line."""
        try:
            self.config = parser.parse_args(args)
        except (ArgumentError, OmegaConfBaseException) as error:
            cause = innermost_cause(str(error))
            raise ValueError(place_of(cause, args) + cause) from None
        refuse_missing_values(self._plain_config())

    def before_instantiate_classes(self) -> None:
        """Holds the settings to the checkpoint's, before anything is built."""
        self.settings = shaping_settings(self._plain_config())
        if self.config.ckpt_path is not None:
            self.checkpoint = find_checkpoint(self.config.ckpt_path)
            self._record = read_checkpoint(self.checkpoint)[SECTION]
            self.settings = resumed_settings(self._record["settings"], self.settings, self.command)
        elif self.command != "fit" and self.settings.get("model.init_from") is None:
            raise ValueError(f"nothing to {self.command}: give --ckpt_path or --model.init_from")

    def instantiate_classes(self) -> None:
        """Builds the module, the data and the trainer."""
        try:
            super().instantiate_classes()
        except (ValueError, MisconfigurationException) as error:
            raise ValueError(innermost_cause(str(error))) from error
        if self.datamodule is None and not is_overridden("train_dataloader", self.model):
            raise ValueError("the config has no data: add a section such as the bundled ones have")
        self.model.settings = self.settings
        if self._record is not None:
            adopt_settings(self.model.model, self._record["model"], "the checkpoint")

    def instantiate_trainer(self, **kwargs: Any) -> Trainer:
        """Gives every run its own numbered folder, its checkpoints and a bar that counts steps."""
        config = dict(self.config_init.trainer) | kwargs
        callbacks = _as_list(config["callbacks"]) + self._callbacks
        if config["fast_dev_run"]:  # it has no logger, and so no folder of its own
            config["enable_checkpointing"] = False
        has_keeper = any(isinstance(callback, KeepLatest) for callback in callbacks)
        if config["enable_checkpointing"] is not False and not has_keeper:
            callbacks.append(KeepLatest())
        has_bar = any(isinstance(callback, ProgressBar) for callback in callbacks)
        if config["enable_progress_bar"] is not False and not has_bar:
            callbacks.append(StepProgress())

        numbered = NumberedLogger(config["default_root_dir"] or ".", "", default_hp_metric=False)
        if config["logger"] in (None, True):
            config["logger"] = numbered
        elif config["logger"] and not has_own_folder(_as_list(config["logger"])[0]):
            config["default_root_dir"] = numbered.log_dir

        # An update need not reach every weight. This also keeps the order in which gradients are
        # summed the same from the first update on, as resuming bit for bit needs.
        several = config["num_nodes"] > 1 or config["devices"] not in (1, "1", "auto")
        if config["strategy"] == "ddp" or (config["strategy"] == "auto" and several):
            config["strategy"] = "ddp_find_unused_parameters_true"
        return super().instantiate_trainer(**config | {"callbacks": callbacks})

    def _plain_config(self) -> dict[str, Any]:
        return yaml.safe_load(self.parser.dump(self.config, skip_unset=False, format="yaml"))


def _as_list(value: Any) -> list[Any]:
    if value is None:
        return []
    return list(value) if isinstance(value, list) else [value]
