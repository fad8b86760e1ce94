"""Finds and reads the checkpoints that training leaves."""

import zipfile
from pathlib import Path
from typing import Any, NoReturn

import torch

from radzoo.storage import PathLike
from radzoo.zoo.cards import require_format

SECTION = "radzoo"
"""The key under which a Lightning checkpoint holds radzoo's own record."""

_RECORD = {"model", "commands", "settings", "figures", "seed", "iteration", "steps", "ranks"}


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
        with zipfile.ZipFile(path) as archive:
            damaged = archive.testzip()  # torch itself loads altered weights without a word
        checkpoint = torch.load(path, map_location="cpu", weights_only=True)
    except Exception as error:  # a damaged archive can fail in nearly any way
        cause = type(error).__name__
        raise ValueError(f"{path} is corrupt, or holds more than plain data ({cause})") from None
    if damaged is not None:
        raise ValueError(f"{path} is corrupt: the checksum of {damaged} is wrong")
    if not isinstance(checkpoint, dict) or not isinstance(checkpoint.get(SECTION), dict):
        raise ValueError(f"{path} is not a checkpoint of a radzoo run")
    require_format(checkpoint[SECTION].get("format"), path)
    if missing := (_RECORD - checkpoint[SECTION].keys()) | ({"state_dict"} - checkpoint.keys()):
        raise ValueError(f"{path} is corrupt: it has no {min(missing)!r}")
    return checkpoint


def refuse_to_build(*_: Any, **__: Any) -> NoReturn:
    """Stands in for Lightning's `load_from_checkpoint`, which runs any class that a file names."""
    raise ValueError(
        "a checkpoint supplies state only, never classes: resume it with --ckpt_path, "
        "or `radzoo export` it and use radzoo.load"
    )
