import contextlib
import pickle
import random
import sys
import types

import numpy as np
import pytest

from radzoo.cli import import_paper
from radzoo.tasks import Task, TaskSet
from radzoo.tasks.paper_pickle import read_paper_pickle

TABLE = [[0, 0], [1, 1], [1, 0]]


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Pickles one entry in the authors' shape, with NumPy arrays in place of JAX's."""
    dfax = type("DFAx", (), {"__module__": "dfax.dfax"})
    for name in ("dfax", "dfax.dfax"):
        monkeypatch.setitem(sys.modules, name, types.SimpleNamespace(DFAx=dfax))

    def write(value=("Café", [0.5, 1.0]), **fields):
        dfa = dfax()
        dfa.start, dfa.labels = np.array(2), np.array([False, True, False])
        dfa.transitions = np.array(TABLE, ">i4", order="F")
        vars(dfa).update(fields)
        (path := tmp_path / "a set.pkl").write_bytes(pickle.dumps({dfa: value}, protocol=4))
        return path

    return write


def convert(source, target, overwrite=False):
    options = {"file": source, "to": target, "overwrite": overwrite, "embedder": None}
    import_paper.run(types.SimpleNamespace(**options))
    assert TaskSet.read(target).rows[0].extras == {"embedder": "qwen3-embedding:4b"}


@pytest.mark.parametrize(
    ("source", "converted"),
    [("dataset_RAD_n102", "rad-102"), ("dataset_RA_n479_n79", "reach-avoid-79")],
)
def test_the_published_sets(paper_data, tmp_path, source, converted):
    convert(paper_data / "original" / f"{source}.pkl", tmp_path / "out.jsonl")
    expected = TaskSet.read(paper_data / f"{converted}.jsonl")
    found = TaskSet.read(tmp_path / "out.jsonl")
    for row, reference in zip(found, expected, strict=True):
        assert (row.task, row.instruction) == (reference.task, reference.instruction)
        # The reference has eight digits, one short of what a float32 can need.
        np.testing.assert_allclose(row.embedding, reference.embedding, rtol=2e-7)


def test_an_entry_is_converted_and_nothing_is_overwritten_unasked(write, tmp_path):
    (target := tmp_path / "out.jsonl").write_text("mine")
    with pytest.raises(ValueError, match="--overwrite"):
        convert(write(), target)
    assert target.read_text() == "mine"
    convert(write(), target, overwrite=True)
    (row,) = TaskSet.read(target)
    assert row.task == Task.from_table(TABLE, [1], start=2)
    assert (row.instruction, row.embedding.tolist()) == ("Café", [0.5, 1.0])


def test_any_other_class_is_refused_and_not_run(write, tmp_path):
    class Opens:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    with pytest.raises(ValueError, match=r"names '_?io\.open'"):
        read_paper_pickle(write(is_reach=Opens()))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "fields",
    [
        {"labels": np.array([True])},
        {"start": np.array(7)},
        {"transitions": np.array(TABLE, object)},
        {"transitions": np.array(TABLE) + 0.5},
        {"value": (3, [1.0])},
        {"value": ("Text", [float("nan")])},
        {"value": "Text"},
    ],
)
def test_a_broken_entry_is_named(write, fields):
    with pytest.raises(ValueError, match="entry 1"):
        read_paper_pickle(write(**fields))


def test_damaged_files_raise_only_value_errors(write):
    path, rng = write(), random.Random(0)
    good = path.read_bytes()
    for data in (b"", good[:-9], pickle.dumps([1]), b"\x80\x04}r\xff\xff\xff\x00."):
        path.write_bytes(data)
        with pytest.raises(ValueError, match="not one of the paper's"):
            read_paper_pickle(path)
    for _ in range(500):
        data = bytearray(good)
        data[rng.randrange(len(data))] = rng.randrange(256)
        path.write_bytes(data)
        with contextlib.suppress(ValueError):
            read_paper_pickle(path)
