"""Reads of users' text, and writes that leave the old contents or the new, never a mixture."""

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TextIO

PathLike = str | os.PathLike[str]

MAX_CHARACTERS = 100_000_000
"""The most that is read in one piece. The largest task that the limits allow fits in it."""

_UNDECODED = re.compile("[\udc80-\udcff]")


@contextmanager
def atomically(destination: PathLike) -> Iterator[Path]:
    """Yields a scratch path; the file or folder made there then takes `destination`'s place."""
    destination = Path(os.path.realpath(destination))  # a link keeps leading to the new contents
    destination.parent.mkdir(parents=True, exist_ok=True)
    try:
        with tempfile.TemporaryDirectory(dir=destination.parent, prefix=".partial-") as folder:
            scratch = Path(folder) / destination.name
            yield scratch
            # Some file systems report a full disk only now, and a power cut must find the data.
            for path in filter(Path.is_file, Path(folder).rglob("*")):
                with path.open("r+b") as file:
                    os.fsync(file.fileno())
            if scratch.is_dir() and destination.is_dir():
                destination.rmdir()  # Windows renames nothing over a folder, even an empty one
            scratch.replace(destination)
    except OSError as error:
        if error.errno is None:
            raise
        raise OSError(error.errno, error.strerror, str(destination)) from error


def read_text(path: PathLike) -> str:
    """Reads a user's UTF-8 file, with or without a byte-order mark."""
    with _opened(path) as file:
        return _checked(file.read(MAX_CHARACTERS + 1), path, 1)


def read_lines(path: PathLike) -> Iterator[tuple[int, str]]:
    """Like `read_text`, for a file of any length: each line that is not blank, and its number."""
    with _opened(path) as file:
        for number, line in enumerate(iter(partial(file.readline, MAX_CHARACTERS + 1), ""), 1):
            # Files that were joined keep their byte-order marks.
            if text := _checked(line, path, number).removeprefix("\ufeff").rstrip():
                yield number, text


@contextmanager
def _opened(path: PathLike) -> Iterator[TextIO]:
    try:
        with Path(path).open(encoding="utf-8-sig", errors="surrogateescape") as file:
            yield file
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from None


def _checked(text: str, path: PathLike, line: int) -> str:
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"{path}, line {line}: over the limit of {MAX_CHARACTERS:,} characters")
    if not text.isascii() and (byte := _UNDECODED.search(text)):
        line += text.count("\n", 0, byte.start())
        raise ValueError(f"{path}, line {line}: this is not UTF-8 text; save the file as UTF-8")
    return text
