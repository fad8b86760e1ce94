"""Runs a config through LightningCLI."""

import shlex
from collections.abc import Sequence

from lightning import Callback
from lightning.pytorch.utilities.exceptions import MisconfigurationException, SIGTERMException

from radzoo.modules.launcher.arguments import prepare_arguments
from radzoo.modules.launcher.process_state import training_state
from radzoo.modules.launcher.zoo_cli import ZooCLI


def launch(command: str, arguments: list[str], callbacks: Sequence[Callback] = ()) -> ZooCLI:
    """Does what `radzoo fit`, `validate` or `test` does, and leaves the process as it found it.

    Args:
        command: "fit", "validate" or "test".
        arguments: The words that would follow it on the command line.
        callbacks: Callbacks to add to those of the config.

    Returns:
        The LightningCLI, whose `model`, `datamodule` and `trainer` are those that ran.
    """
    with training_state():
        cli = ZooCLI(command, prepare_arguments(arguments), callbacks)
        cli.model.commands = [shlex.join(["radzoo", command, *arguments])]
        stage = getattr(cli.trainer, command)
        try:
            stage(cli.model, datamodule=cli.datamodule, ckpt_path=cli.checkpoint, weights_only=True)
        except MisconfigurationException as error:
            raise ValueError(str(error)) from error
        except SystemExit as error:  # Lightning would end the caller's program on a signal
            signalled = isinstance(error, SIGTERMException)
            if signalled or isinstance(error.__context__, KeyboardInterrupt):
                raise KeyboardInterrupt from None
            raise
    return cli
