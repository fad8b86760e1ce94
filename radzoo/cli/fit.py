"""`radzoo fit`, `validate` and `test`."""

import sys

from radzoo.cli.options import look_in_working_folder
from radzoo.modules.callbacks import KeepLatest
from radzoo.modules.launcher import launch


def run(command: str, arguments: list[str]) -> None:
    """Hands the arguments to LightningCLI, then prints the scores or where the checkpoint went."""
    look_in_working_folder()
    trainer = launch(command, arguments).trainer
    if command != "fit" and trainer.is_global_zero:
        for name, value in trainer.callback_metrics.items():
            print(f"{name:<28}{float(value):.4g}")
    for callback in trainer.checkpoint_callbacks:
        if isinstance(callback, KeepLatest):
            if callback.saved is not None:
                print(f"Saved {callback.saved}", file=sys.stderr)
            elif command == "fit" and trainer.is_global_zero:
                print("Nothing was left to train: raise --model.total_steps.", file=sys.stderr)
            if callback.interrupted:
                raise KeyboardInterrupt
