"""Runs a config through LightningCLI."""

import logging
import shlex
import warnings
from argparse import ArgumentError
from collections.abc import Iterator, Sequence
from typing import Any

import torch
import yaml
from lightning import Callback
from lightning.pytorch.cli import LightningArgumentParser, LightningCLI
from lightning.pytorch.loggers import TensorBoardLogger
from lightning.pytorch.utilities.exceptions import MisconfigurationException

from radzoo.modules.arguments import innermost_cause, prepare_arguments
from radzoo.modules.base import ZooModule
from radzoo.modules.callbacks import KeepLatest, StepProgress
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
# Settings that a resumed run may change, because they leave what it has learned so far as it is.
_FREE = ("total_steps", "init_from", "evaluation_episodes", "server", "val", "test", "vectors")


class ZooCLI(LightningCLI):
    """LightningCLI in which a checkpoint supplies state only, never settings or classes."""

    def add_arguments_to_parser(self, parser: LightningArgumentParser) -> None:
        """Adds `--ckpt_path`."""
        parser.add_argument("--ckpt_path", type=str | None, help="A checkpoint or a run folder.")

    def parse_arguments(self, parser: LightningArgumentParser, args: Any) -> None:
        """Parses, and reads the checkpoint before anything is built."""
        try:
            self.config = parser.parse_args(args)
        except ArgumentError as error:
            raise ValueError(innermost_cause(str(error))) from None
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
        if config["enable_checkpointing"] is not False:
            callbacks.append(KeepLatest())
        if config["enable_progress_bar"] is not False:
            callbacks.append(StepProgress())
        if config["logger"] in (None, True):
            config["logger"] = TensorBoardLogger(
                config["default_root_dir"], "", default_hp_metric=False
            )
        return self._instantiate_trainer(config | {"enable_progress_bar": False}, callbacks)

    def settings(self) -> dict[str, Any]:
        """Every setting that shapes what is learned, by its dotted name."""
        config = yaml.safe_load(self.parser.dump(self.config, skip_unset=False, format="yaml"))
        shaping = {key: config[key] for key in ("seed_everything", "model", "data")}
        return {name: value for name, value in _flat(shaping) if name.split(".")[-1] not in _FREE}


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
        _require_same_run(cli.saved["settings"], module.settings, command)
    elif command != "fit" and cli.config.model.init_args.get("init_from") is None:
        raise ValueError(f"nothing to {command}: give --ckpt_path or --model.init_from")
    stage = getattr(cli.trainer, command)
    stage(module, datamodule=cli.datamodule, ckpt_path=cli.checkpoint_path, weights_only=True)
    return cli


def _require_same_run(saved: dict[str, Any], given: dict[str, Any], command: str) -> None:
    # Over the saved names alone, so that a setting added by a later release does not block a run.
    for name, value in saved.items():
        now = given.get(name, "something else")
        if now != value and (command == "fit" or name.startswith("model.")):
            raise ValueError(
                f"the checkpoint was trained with {name} = {value!r}, not {now!r}. Pass the run's "
                "own config.yaml to --config; or, to go on with other settings, export it and use "
                "--model.init_from"
            )


def _flat(config: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    if not isinstance(config, dict | list):
        yield name.lstrip("."), config
        return
    if isinstance(config, list):
        yield f"{name.lstrip('.')}.length", len(config)
    for key, value in config.items() if isinstance(config, dict) else enumerate(config):
        yield from _flat(value, name if key == "init_args" else f"{name}.{key}")
