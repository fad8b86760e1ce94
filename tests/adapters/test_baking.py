from random import Random

import numpy as np
import pytest
import torch
from dial import TASKS, Summary
from random_machines import NAMES, SETS, SINGLES, built, random_table

import radzoo
from radzoo import RewardMachine, Task, TaskSet
from radzoo.nn import OneStepHead
from radzoo.tasks import AllOf, RADSampler
from radzoo.tasks.automata.machine import Kind
from radzoo.tasks.rewards import Rewards
from radzoo.tasks.tracker import Tracker


def column(baked, state, label, names):
    """As the manual says to find it."""
    if "roots" not in baked:
        return names.index(*label) if label else len(names)
    flags = np.array([name in label for name in names])
    node = baked["roots"][state]
    for _ in range(baked["depth"]):
        node = baked["branches"][node, int(flags[baked["tests"][node]])]
    return node


@pytest.mark.parametrize("exclusive", [False, True])
def test_the_arrays_follow_every_kind_of_task(exclusive):
    random = Random(0)
    tasks = [built(random_table(random, kind), kind, exclusive) for kind in Kind for _ in range(12)]
    head = OneStepHead()
    baked = radzoo.bake(tasks, head, 2, -3, visit_reward=0.5, shaping=1, discount=0.9)
    assert all(type(array) is np.ndarray for array in baked.values())
    tracker = Tracker(NAMES, Rewards(2, -3, 0.5, 1, 0.9))
    for task, state in zip(tasks, baked["starts"], strict=True):
        tracked = tracker.start(task)
        for label in random.choices(SINGLES if exclusive else SETS, k=8):
            assert np.array_equal(baked["vectors"][state], head(task))
            assert baked["forfeits"][state] == pytest.approx(tracker.forfeit(tracked))
            edge = state, column(baked, state, label, NAMES)
            tracked, reward, _, _, mark = tracker.step_one(tracked, label)
            task = task.advance(label)
            state = baked["transitions"][edge]
            assert (baked["rewards"][edge], baked["marks"][edge]) == pytest.approx((reward, mark))
            assert (baked["ends"][edge], baked["successes"][edge]) == (task.trivial, task.achieved)
            assert baked["outcomes"][state] == task.achieved - task.failed


def test_a_large_vocabulary_costs_no_columns(tmp_path):
    names = [f"p{place}" for place in range(100)]
    formula = f"F (p0 & p99) & G !({' | '.join(names[1:41])})"
    np.savez(tmp_path / "baked", **radzoo.bake(Task.from_formula(formula, propositions=names)))
    baked = dict(np.load(tmp_path / "baked.npz"))
    assert baked["transitions"].shape[1] <= 4
    assert baked["vectors"].shape[1:] == (100, 48)
    labels = [{"p0", "p99", "p50"}, {"p0", "p99", "p40"}, {"p0"}]
    assert [baked["rewards"][0, column(baked, 0, label, names)] for label in labels] == [1, -1, 0]


def test_any_encoder_any_container_and_compounds():
    torch.manual_seed(0)
    encoder = Summary()
    with torch.no_grad():  # sums of 1024ths are exact, so the size of a batch changes nothing
        for weights in encoder.parameters():
            weights.copy_((weights * 1024).round() / 1024)
    both = AllOf(*TASKS[:2])
    for given, tasks in [(TaskSet.of(TASKS), TASKS), ([both], [both.to_task()])]:
        baked = radzoo.bake(given, encoder)
        with torch.no_grad():
            assert baked["vectors"][baked["starts"]] == pytest.approx(encoder(tasks).numpy())


def test_what_no_array_can_hold_is_refused(tmp_path):
    with pytest.raises(ValueError, match="sample"):
        radzoo.bake(RADSampler())
    with pytest.raises(ValueError, match="no tasks"):
        radzoo.bake([])
    with pytest.raises(ValueError, match="all with propositions="):
        radzoo.bake([TASKS[0], Task.from_formula("F a", propositions=TASKS[0].alphabet)])
    path = tmp_path / "machine.txt"
    path.write_text("0\n[1]\n(0,0,'!a',RewardControl())\n(0,1,'a',ConstantRewardFunction(1))\n")
    machine = RewardMachine.read(path, rewards={"RewardControl": lambda observation, info: 1.0})
    with pytest.raises(ValueError, match="computes the reward RewardControl"):
        radzoo.bake(machine)
