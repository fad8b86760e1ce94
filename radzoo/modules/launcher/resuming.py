"""Training that picks up where it stopped."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lightning import Callback

from radzoo.modules.callbacks import KeepLatest
from radzoo.modules.launcher import launch
from radzoo.modules.launcher.settings import OtherSettingsError


def fit_in_folder(arguments: list[str], folder: Path, callbacks: Sequence[Callback] = ()) -> Any:
    """Runs `radzoo fit` from the folder's newest checkpoint, if it has one, and returns the module.

    Raises KeyboardInterrupt if the run was stopped before its end.
    """
    arguments = [*arguments, "--trainer.default_root_dir", str(folder)]
    if any(folder.glob("*/checkpoints/last.ckpt")):
        arguments += ["--ckpt_path", str(folder)]
    try:
        cli = launch("fit", arguments, callbacks)
    except OtherSettingsError as error:
        raise ValueError(
            f"{folder} holds a run with {error.args[0]}: repeat its options, or use another folder"
        ) from None
    if any(isinstance(c, KeepLatest) and c.interrupted for c in cli.trainer.checkpoint_callbacks):
        raise KeyboardInterrupt
    return cli.model
