"""Reads the pickled task sets that the paper's authors publish, with no JAX and running no code.

A set is a dict from `dfax.DFAx` to (instruction, embedding). Each name that such a file uses is
given an inert stand-in, which only keeps what it is handed; not even NumPy sees the raw data.
"""

import io
import json
import pickle
import pickletools
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from radzoo.storage import PathLike
from radzoo.tasks.alphabet import require_same
from radzoo.tasks.task_set import Row, TaskSet

MAX_BYTES = 256 * 2**20

_ADMITTED = {
    "dfax.dfax.DFAx",
    "jax._src.array._reconstruct_array",
    "numpy._core.multiarray._reconstruct",
    "numpy.core.multiarray._reconstruct",  # before NumPy 2
    "numpy.dtype",
    "numpy.ndarray",
}
_ELEMENTS = ("b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8")


class _StandIn:
    """The arguments and the state of a pickled object."""

    arguments: tuple[Any, ...] = ()
    state: Any = None

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments

    def __setstate__(self, state: Any) -> None:
        self.state = state


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> type[_StandIn]:
        if (path := f"{module}.{name}") not in _ADMITTED:
            raise ValueError(f"it names {path!r:.100}, and only the authors' array types may load")
        return _StandIn


def read_paper_pickle(path: PathLike) -> TaskSet:
    """Reads a published set. Its automata are minimised; text and vectors stay as they are."""
    if Path(path).stat().st_size > MAX_BYTES:
        raise ValueError(f"{path} is larger than the limit of {MAX_BYTES // 2**20} MB")
    data = Path(path).read_bytes()
    try:
        entries = _unpickle(data)
    # The pickle module documents no closed list of what damaged data raises.
    except Exception as error:
        raise ValueError(f"{path} is not one of the paper's task sets: {error}") from None
    rows: list[Row] = []
    for number, (dfa, value) in enumerate(entries.items(), start=1):
        try:
            rows.append(_row(dfa, value))
            require_same(rows[0].task.alphabet, rows[-1].task.alphabet)
            if np.asarray(rows[-1].embedding).size != np.asarray(rows[0].embedding).size:
                raise ValueError("its embedding's length differs from the first entry's")
        except (ValueError, TypeError, LookupError, AttributeError, OverflowError) as error:
            raise ValueError(f"{path}, entry {number} is not a task with text: {error}") from None
    return TaskSet(rows, str(path))


def _unpickle(data: bytes) -> dict[Any, Any]:
    # The unpickler would allocate any length or memo index that a few bytes ask for.
    for opcode, argument, position in pickletools.genops(data):
        if opcode.name.endswith("PUT") and (argument or 0) > (position or 0):
            raise ValueError("its memo is damaged")
    entries = _Unpickler(io.BytesIO(data)).load()
    if not isinstance(entries, dict) or not entries:
        raise ValueError("it holds no dict of tasks")
    return entries


def _row(dfa: Any, value: Any) -> Row:
    start, transitions, labels = (_array(dfa.state[k]) for k in ("start", "transitions", "labels"))
    instruction, embedding = value
    if labels.shape != transitions.shape[:1] or not isinstance(instruction, str):
        raise ValueError("it needs a label for each state, and an instruction")
    instruction.encode()  # refuses half a surrogate pair, which no UTF-8 file can hold
    table = {
        "start": start.item(),
        "transitions": transitions.tolist(),
        "accepting": np.flatnonzero(labels).tolist(),
    }
    row = {"dfa": table, "instruction": instruction, "embedding": _array(embedding).tolist()}
    return Row.from_line(json.dumps(row))


def _array(value: Any) -> NDArray[Any]:
    """The array of a pickled JAX or NumPy array, a number, or a flat list of numbers."""
    if not isinstance(value, _StandIn):
        if not set(map(type, value if isinstance(value, list) else [value])) <= {int, float}:
            raise ValueError("expected an array of numbers")
        return np.array(value)
    # JAX passes NumPy's state as its third argument.
    _, shape, dtype, fortran, data = value.state or value.arguments[2]
    element, byte_order = dtype.arguments[0], dtype.state[1]
    if element not in _ELEMENTS or byte_order not in ("<", ">", "|") or not data:
        raise ValueError("expected an array of numbers")
    return np.frombuffer(data, byte_order + element).reshape(shape, order="F" if fortran else "C")
