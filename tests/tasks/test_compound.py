import pickle

import numpy as np
import pytest

from radzoo import Task
from radzoo.tasks import RADSampler
from radzoo.tasks.compound import AllOf, AnyOf

A, B, C = (Task.from_formula(f"!d U {name}", list("abcd")) for name in "abc")


def test_progression_agrees_with_the_product():
    rng, sampler = np.random.default_rng(0), RADSampler(4, max_stages=3)
    for _ in range(60):
        a, b, c, d = sampler.sample(4, rng)
        compound, product = AllOf(a, AnyOf(b, AllOf(c, d))), a & (b | (c & d))
        word = [[0, 1, 2, 3, None][index] for index in rng.integers(5, size=10)]
        assert compound.to_task() == product
        assert compound.accepts(word) == product.accepts(word)
        for symbol in word:
            compound, product = compound.advance(symbol), product.advance(symbol)
            assert (compound if isinstance(compound, Task) else compound.to_task()) == product
            assert compound.achieved == product.achieved and compound.failed <= product.failed


def test_decided_parts_are_dropped():
    assert AllOf(A, B, C).advance("a").parts == (B, C)
    assert AllOf(A, B).advance("a") == B
    assert AllOf(A).advance(None) == A
    assert AllOf(A, B).advance("d") == A.advance("d")
    assert AnyOf(A, B).advance("b") == B.advance("b")
    assert AnyOf(A.advance("d"), B).advance(None) == B
    assert AllOf(A.advance("a")).achieved and AnyOf(A.advance("d")).failed


def test_identity():
    assert AllOf(A, B) == AllOf([B, A, A]) != AnyOf(A, B)
    assert len({AllOf(A, AllOf(B, C)), AllOf(C, B, A), A & AllOf(B, C), AllOf(A, B) & C}) == 1
    nested = AllOf(A, B) | C
    assert pickle.loads(pickle.dumps(nested)) == nested == AnyOf(C, AllOf(A, B))
    with pytest.raises(AttributeError):
        nested.parts = ()


def test_a_product_past_the_limits_still_progresses():
    names = [f"s{index}" for index in range(40)]
    compound = AllOf(Task.from_formula(f"F {name}", names) for name in names)
    assert compound.accepts(names) and not compound.accepts(names[1:])


def test_bad_parts_are_refused():
    for parts, message in [([], "at least one"), ([A, RADSampler()(0)], "alphabet"), ([3], "Task")]:
        with pytest.raises(ValueError, match=message):
            AllOf(parts)
    with pytest.raises(ValueError, match="nest"):
        compound = AllOf(A, B)
        for _ in range(50):
            compound = AllOf(A, AnyOf(B, compound))
