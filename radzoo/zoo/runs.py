"""Finds and reads the checkpoints that training leaves."""

from pathlib import Path
from typing import Any

import torch

from radzoo.storage import PathLike
from radzoo.zoo.cards import require_format

SECTION = "radzoo"
"""The key under which a Lightning checkpoint holds radzoo's own record."""


def find_checkpoint(run: PathLike) -> Path:
    """A checkpoint itself, or the newest one anywhere in a folder."""
    path = Path(run).expanduser()
    if path.is_file():
        return path
    if not path.is_dir():
        raise ValueError(f"there is no run or checkpoint at {path}")
    found = [file for file in path.rglob("*.ckpt") if not file.parent.name.startswith(".partial")]
    if not found:
        raise ValueError(f"{path} holds no checkpoint (*.ckpt)")
    return max(found, key=lambda file: file.stat().st_mtime_ns)


def read_checkpoint(path: Path) -> dict[str, Any]:
    """Reads a checkpoint as tensors and plain data, so that nothing in it can run."""
    try:
        checkpoint = torch.load(path, map_location="cpu", weights_only=True)
    except Exception as error:  # a damaged archive can fail in nearly any way
        cause = type(error).__name__
        raise ValueError(f"{path} is corrupt, or holds more than plain data ({cause})") from None
    if not isinstance(checkpoint, dict) or not isinstance(checkpoint.get(SECTION), dict):
        raise ValueError(f"{path} is not a checkpoint of a radzoo run")
    require_format(checkpoint[SECTION].get("format"), path)
    return checkpoint
