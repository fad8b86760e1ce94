from copy import deepcopy

import numpy as np
import pytest
import torch

import radzoo
from radzoo.nn import OneStepHead, RadEncoder
from radzoo.study.tuning import _split
from radzoo.tasks import GuardSampler, ReachAvoidSampler, TaskSet

CHAINS = ReachAvoidSampler(4, 1, 4).sample(160, seed=0)


def test_it_helps_an_encoder_that_has_much_to_learn():
    torch.manual_seed(0)
    encoder = RadEncoder(n_symbols=4, dim=12, width=16, heads=2, attention_width=4)
    before = deepcopy(encoder.state_dict())
    generator = torch.get_rng_state()
    tuned, report = radzoo.fine_tune(encoder, CHAINS, total_steps=3072, learning_rate=0.02)
    assert report.helped and str(report).endswith("Fine-tuning helped."), report
    assert tuned.frozen and not tuned.training
    assert all(torch.equal(before[name], value) for name, value in encoder.state_dict().items())
    assert torch.equal(generator, torch.get_rng_state())


@pytest.mark.parametrize(("learning_rate", "verdict"), [(1e-9, "the same"), (0.1, "worse")])
def test_it_says_when_it_did_nothing_or_harm(learning_rate, verdict):
    tasks = GuardSampler(propositions=4, max_stages=3).sample(100, seed=0)
    _, report = radzoo.fine_tune("rad-guard-encoder-v1", tasks, 1, learning_rate)
    assert report.changes["probe"].verdict == verdict, report
    assert not report.helped and "keep the original" in str(report)


def test_no_training_task_can_become_a_held_out_one():
    tasks = TaskSet.of(rest for task in CHAINS for rest in task.remainders())
    training, held_out = _split(tasks, 0.25, np.random.default_rng(0))
    assert set(held_out).isdisjoint(rest for task in training for rest in task.remainders())
    assert {*training, *held_out} == {task for task in tasks.tasks if not task.trivial}


def test_mistakes_are_named():
    with pytest.raises(ValueError, match="add tasks"):
        radzoo.fine_tune("rad-guard-encoder-v1", CHAINS[:20])
    with pytest.raises(ValueError, match="weights to tune"):
        radzoo.fine_tune(OneStepHead(), CHAINS)
