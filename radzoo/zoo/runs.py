"""Finds and reads the checkpoints that training leaves."""

import re
import zipfile
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

import torch

from radzoo.storage import PathLike
from radzoo.zoo.cards import require_format
from radzoo.zoo.migrations import REVISION, migrate_paths

SECTION = "radzoo"
"""The key under which a Lightning checkpoint holds radzoo's own record."""

_RECORD = {"model", "commands", "settings", "figures", "seed", "iteration", "steps", "ranks"}


def find_checkpoint(run: PathLike) -> Path:
    """Returns a checkpoint itself, or the one in a folder that is furthest on.

    Where the folder's `version_N` hold runs with different settings or data, the run is that of the
    highest number. File times play no part, since copying changes them.
    """
    path = Path(run).expanduser()
    if path.is_file():
        return path
    if not path.is_dir():
        raise ValueError(f"there is no run or checkpoint at {path}")
    files = [file for file in path.rglob("*.ckpt") if not file.parent.name.startswith(".partial")]
    if not files:
        raise ValueError(f"{path} holds no checkpoint (*.ckpt)")
    if len(files) == 1:
        return files[0]
    found = [_Candidate.read(file) for file in sorted(files)]
    latest = max(found, key=lambda each: each.version)
    for other in found:
        numbered_apart = other.series == latest.series and other.version < latest.version
        if other.run != latest.run and not numbered_apart:
            raise ValueError(f"{path} holds several runs: name one, {latest.path} or {other.path}")
    same_run = [each for each in found if each.run == latest.run]
    return max(same_run, key=lambda each: (each.progress, each.version)).path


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
    settings = check_record(checkpoint, path)["settings"]
    for name, value in settings.items():
        if isinstance(value, str):
            settings[name] = migrate_paths(value)
    return checkpoint


def check_record(checkpoint: Any, source: PathLike) -> dict[str, Any]:
    """Returns radzoo's record in a checkpoint, if it is whole and this release can read it."""
    if not isinstance(checkpoint, dict) or not isinstance(checkpoint.get(SECTION), dict):
        raise ValueError(f"{source} is not a checkpoint of a radzoo run")
    record = checkpoint[SECTION]
    require_format(record.get("format"), source)
    if record.get("revision", REVISION) != REVISION:
        raise ValueError(f"{source} was written by a newer release: upgrade radzoo")
    if missing := (_RECORD - record.keys()) | ({"state_dict"} - checkpoint.keys()):
        raise ValueError(f"{source} is corrupt: it has no {min(missing)!r}")
    return record


def refuse_to_build(*_: Any, **__: Any) -> NoReturn:
    """Stands in for Lightning's `load_from_checkpoint`, which runs any class that a file names."""
    raise ValueError(
        "a checkpoint supplies state only, never classes: resume it with --ckpt_path, "
        "or `radzoo export` it and use radzoo.load"
    )


class _Candidate(NamedTuple):
    """A checkpoint in `series/version_N`. Those with an equal `run` lie on one training curve."""

    path: Path
    series: Path
    version: int
    run: Any
    progress: tuple[int, int, bool]

    @classmethod
    def read(cls, path: Path) -> "_Candidate":
        checkpoint = read_checkpoint(path)
        record = checkpoint[SECTION]
        numbered = [part for part in path.parents if re.fullmatch(r"version_\d+", part.name)]
        folder = numbered[0] if numbered else path.parent
        version = int(folder.name.removeprefix("version_")) if numbered else -1
        # A plain Trainer records no settings, so only its folder says which run a file is from.
        run = record["settings"] or folder, record["seed"], record.get("data")
        progress = record["steps"], record["iteration"], "optimizer_states" in checkpoint
        return cls(path, folder.parent, version, run, progress)
