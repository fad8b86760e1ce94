import numpy as np
import pytest

from radzoo import Task
from radzoo.tasks import MixedSampler, RADSampler, ReachAvoidSampler, ReachSampler


@pytest.mark.parametrize(
    "sampler",
    [
        ReachSampler(),
        ReachAvoidSampler(),
        RADSampler(),
        MixedSampler([ReachSampler(), RADSampler()]),
    ],
)
def test_tasks_are_seeded_minimal_and_never_trivial(sampler):
    tasks = sampler.sample(300, seed=0)
    assert tasks == sampler.sample(300, seed=0) != sampler.sample(300, seed=1)
    for task in tasks:
        assert 2 <= task.n_states <= 10
        assert task == Task.from_table(task.table[:, :-1], np.flatnonzero(task.outcomes > 0))


def test_reach_never_fails_and_reach_avoid_can_at_every_stage():
    assert not any((task.outcomes < 0).any() for task in ReachSampler().sample(200, seed=0))
    for task in ReachAvoidSampler(min_stages=5, max_stages=5).sample(200, seed=0):
        assert task.n_states == 7
        assert (task.outcomes[task.table[task.outcomes == 0]] < 0).any(axis=1).all()


def test_other_symbols_stutter_nine_times_in_ten():
    tasks = ReachAvoidSampler(max_stages=1).sample(3000, seed=0)
    stutters = np.mean([(task.table[0, :-1] == 0).sum() for task in tasks])
    assert stutters / 8 == pytest.approx(0.9, abs=0.01)


def test_lengths_are_uniform_unless_they_decay():
    def shares(sampler):
        return np.bincount([task.n_states for task in sampler.sample(4000, seed=0)])[2:] / 4000

    assert shares(ReachSampler(max_stages=4)) == pytest.approx([0.25] * 4, abs=0.03)
    assert shares(ReachSampler(max_stages=2, length_decay=0.5)) == pytest.approx(
        [2 / 3, 1 / 3], abs=0.03
    )


def test_mutations_make_loops():
    def loops(task):
        live = np.flatnonzero(task.outcomes == 0)[1:]
        return (task.table[live] == 0).any()

    assert any(map(loops, RADSampler().sample(100, seed=0)))
    assert not any(map(loops, ReachAvoidSampler().sample(100, seed=0)))
