"""Loops that Numba compiles, and a way round the wait for that in a command that needs few."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import numpy as np
from numba import njit

from radzoo.importing import collector_paused

Function = TypeVar("Function", bound=Callable[..., Any])

_MAX_INTERPRETED_SIZE = 5_000
_deadline = 0.0


def kernel(function: Function) -> Function:
    """Compiles a function on its first call, and keeps the result on disk."""
    dispatcher: Any = njit(cache=True)(function)
    if dispatcher is function:  # NUMBA_DISABLE_JIT is set
        return function
    compile_for = dispatcher._compile_for_args

    def choose(*arguments: Any) -> Callable[..., Any]:
        small = sum(map(np.size, arguments)) <= _MAX_INTERPRETED_SIZE
        if small and time.process_time() < _deadline:
            return function
        with collector_paused():  # the first call imports most of Numba
            return compile_for(*arguments)

    # Numba asks this for something to call, until the function has been compiled.
    dispatcher._compile_for_args = choose
    return dispatcher


@contextmanager
def interpreted(seconds: float = 5.0) -> Iterator[None]:
    """For this much processor time, kernels that are not yet compiled run small inputs in Python.

    Compiling them all takes some six seconds after an installation, far longer than one episode.
    """
    global _deadline
    _deadline = time.process_time() + seconds
    try:
        yield
    finally:
        _deadline = 0.0
