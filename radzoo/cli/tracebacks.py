"""Tells a mistake in a command, which gets one line, from a fault in the user's own code."""

import site
import sysconfig
import traceback
from pathlib import Path
from types import FrameType

import radzoo


def show_users_traceback(error: BaseException) -> None:
    """Prints the traceback of the first error, among this one's causes, in the user's own code."""
    chain: list[BaseException] = []
    cause: BaseException | None = error
    while cause is not None and cause not in chain:
        chain.append(cause)
        cause = cause.__cause__ or cause.__context__
    for cause in reversed(chain):
        if any(_is_users(frame) for frame, _ in traceback.walk_tb(cause.__traceback__)):
            traceback.print_exception(cause)
            return


def _is_users(frame: FrameType) -> bool:
    """Whether code lies outside radzoo, Python's library and the installed packages."""
    installed = [*site.getsitepackages(), site.getusersitepackages(), sysconfig.get_path("stdlib")]
    file = frame.f_globals.get("__file__")
    if file is None:
        return False
    folders = [Path(folder).resolve() for folder in (*radzoo.__path__, *installed)]
    return not any(Path(file).resolve().is_relative_to(folder) for folder in folders)
