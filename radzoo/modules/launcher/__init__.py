"""Runs a config through LightningCLI."""

import logging
import shlex
import warnings
from argparse import ArgumentError
from collections.abc import Sequence
from typing import Any

import torch
import yaml
from lightning import Callback
from lightning.pytorch.cli import LightningArgumentParser, LightningCLI
from lightning.pytorch.utilities.exceptions import MisconfigurationException, SIGTERMException
from lightning.pytorch.utilities.model_helpers import is_overridden
from omegaconf.errors import OmegaConfBaseException

from radzoo.modules.arguments import innermost_cause, place_of, prepare_arguments
from radzoo.modules.base import ZooModule
from radzoo.modules.callbacks import KeepLatest, StepProgress
from radzoo.modules.run_folder import NumberedLogger, SaveConfig
from radzoo.modules.settings import Settings, resumed_settings, shaping_settings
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
    """LightningCLI in which a checkpoint supplies state only, never settings or classes."""

    def add_arguments_to_parser(self, parser: LightningArgumentParser) -> None:
        """Adds `--ckpt_path`."""
        parser.add_argument("--ckpt_path", type=str | None, help="A checkpoint or a run folder.")

    def parse_arguments(self, parser: LightningArgumentParser, args: Any) -> None:
        """Parses, and reads the checkpoint before anything is built."""
        try:
            self.config = parser.parse_args(args)
        except (ArgumentError, OmegaConfBaseException) as error:
            cause = innermost_cause(str(error))
            raise ValueError(place_of(cause, args) + cause) from None
        self.checkpoint_path, self.saved = None, None
        if self.config.ckpt_path is not None:
            self.checkpoint_path = find_checkpoint(self.config.ckpt_path)
            self.saved = read_checkpoint(self.checkpoint_path)[SECTION]

    def instantiate_classes(self) -> None:
        """Builds the module, the data and the trainer."""
        try:
            super().instantiate_classes()
        except (ValueError, MisconfigurationException) as error:
            raise ValueError(innermost_cause(str(error))) from error

    def instantiate_trainer(self, **kwargs: Any) -> Any:
        """Gives every run its own numbered folder, its checkpoints and a bar that counts steps."""
        config = dict(self.config_init.trainer) | kwargs
        callbacks: list[Any] = []
        if config["fast_dev_run"]:  # it has no logger, and so no folder of its own
            config["enable_checkpointing"] = False
        if config["enable_checkpointing"] is not False:
            callbacks.append(KeepLatest())
        if config["enable_progress_bar"] is not False:
            callbacks.append(StepProgress())
        if config["logger"] in (None, True):
            config["logger"] = NumberedLogger(
                config["default_root_dir"], "", default_hp_metric=False
            )
        return self._instantiate_trainer(config | {"enable_progress_bar": False}, callbacks)

    def settings(self) -> Settings:
        """Every setting that shapes what is learned, by its dotted name."""
        dump = self.parser.dump(self.config, skip_unset=False, format="yaml")
        return shaping_settings(yaml.safe_load(dump))


def launch(command: str, arguments: list[str], callbacks: Sequence[Callback] = ()) -> ZooCLI:
    """Builds what a command line describes, then runs "fit", "validate" or "test" on it."""
    logging.getLogger("lightning.pytorch").setLevel(logging.WARNING)
    logging.getLogger("lightning.fabric.utilities.seed").setLevel(logging.WARNING)
    # Lightning's own use of what its dependencies have deprecated is nothing that a user can mend.
    warnings.filterwarnings("ignore", "(?s).*deprecat", module="lightning")
    # Values that decay towards zero, as Adam's do for unused weights, slow a CPU many times over.
    torch.set_flush_denormal(True)
    cli = ZooCLI(
        ZooModule,
        subclass_mode_model=True,
        args=prepare_arguments(arguments),
        run=False,
        save_config_callback=SaveConfig,
        trainer_defaults=TRAINER_DEFAULTS | {"callbacks": list(callbacks)},
        seed_everything_default=0,
        auto_configure_optimizers=False,
        load_from_checkpoint_support=False,
        parser_kwargs={
            "prog": f"radzoo {command}",
            "parser_mode": "omegaconf+",
            "exit_on_error": False,
        },
    )
    module: Any = cli.model
    module.commands, module.settings = [shlex.join(["radzoo", command, *arguments])], cli.settings()
    if cli.saved is not None:
        module.settings = resumed_settings(cli.saved["settings"], module.settings, command)
    elif command != "fit" and cli.config.model.init_args.get("init_from") is None:
        raise ValueError(f"nothing to {command}: give --ckpt_path or --model.init_from")
    if cli.datamodule is None and not is_overridden("train_dataloader", module):
        raise ValueError("the config has no data: add a section such as the bundled configs have")
    stage = getattr(cli.trainer, command)
    try:
        stage(module, datamodule=cli.datamodule, ckpt_path=cli.checkpoint_path, weights_only=True)
    except MisconfigurationException as error:
        raise ValueError(str(error)) from error
    except SIGTERMException:  # it would end the program with the status of success
        raise KeyboardInterrupt from None
    return cli
