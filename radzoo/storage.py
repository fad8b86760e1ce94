"""Writes that leave the old contents or the new, never a mixture."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PathLike = str | os.PathLike[str]


@contextmanager
def atomically(destination: PathLike) -> Iterator[Path]:
    """Yields a scratch path; the file or folder made there then takes `destination`'s place."""
    destination = Path(destination).absolute()
    destination.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=destination.parent, prefix=".partial-") as folder:
        scratch = Path(folder) / destination.name
        yield scratch
        scratch.replace(destination)


def read_text(path: PathLike) -> str:
    """Reads a user's UTF-8 file, with or without a byte-order mark."""
    try:
        return Path(path).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise ValueError(f"{path} is not UTF-8 text: {error}") from None
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from None
