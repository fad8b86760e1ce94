"""The process-wide settings that a run needs or that Lightning changes, for the run alone."""

import logging
import os
import random
import signal
import sys
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np
import torch

_CHATTY_LOGGERS = ("lightning.pytorch", "lightning.fabric.utilities.seed")
_LIGHTNINGS_VARIABLES = ("PL_GLOBAL_SEED", "PL_SEED_WORKERS", "CUBLAS_WORKSPACE_CONFIG")


@contextmanager
def training_state() -> Iterator[None]:
    """Quietens Lightning and flushes denormal numbers. Afterwards all is as it was before."""
    with ExitStack() as undo, warnings.catch_warnings():
        # Lightning's own use of what its dependencies have deprecated is nothing a user can mend.
        warnings.filterwarnings("ignore", "(?s).*deprecat", module="lightning")
        for logger in map(logging.getLogger, _CHATTY_LOGGERS):
            undo.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.WARNING)
        # Values that decay to nothing, as Adam's do for unused weights, slow a CPU many times over.
        flushing = sys.float_info.min / 2 == 0
        undo.callback(torch.set_flush_denormal, flushing)
        torch.set_flush_denormal(True)

        undo.callback(random.setstate, random.getstate())
        undo.callback(np.random.set_state, np.random.get_state())
        undo.callback(torch.set_rng_state, torch.get_rng_state())
        for name in _LIGHTNINGS_VARIABLES:
            undo.callback(_set_variable, name, os.environ.get(name))
        undo.callback(_set_handler, signal.getsignal(signal.SIGINT))
        undo.callback(torch.set_deterministic_debug_mode, torch.get_deterministic_debug_mode())
        undo.callback(setattr, torch.backends.cudnn, "benchmark", torch.backends.cudnn.benchmark)
        yield


def _set_variable(name: str, value: str | None) -> None:
    if value is None:
        os.environ.pop(name, None)
    else:
        os.environ[name] = value


def _set_handler(handler: Any) -> None:
    """Lightning ignores Ctrl-C for good once it has had one."""
    if signal.getsignal(signal.SIGINT) is not handler:
        signal.signal(signal.SIGINT, handler)
