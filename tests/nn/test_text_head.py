import numpy as np
import pytest
import torch

from radzoo import Task, TaskSet
from radzoo.envs import TokenWorld
from radzoo.nn import Agent, ConcatHead, ConvPolicy, RadEncoder, TextHead
from radzoo.tasks import ReachSampler, Row

FIRST, SECOND = (Task.from_formula(formula, 10) for formula in ("F (1 & F 2)", "F 2"))


def skewed_rows(seed):
    rng, tasks = np.random.default_rng(seed), list(dict.fromkeys(ReachSampler().sample(300, 0)))
    vectors = (5 + rng.normal(size=(len(tasks), 4)) @ (np.eye(4) + 0.3) * 0.01).astype(np.float32)
    return TaskSet([Row(task, None, vector) for task, vector in zip(tasks, vectors, strict=True)])


def test_vectors_are_whitened_on_the_first_training_set_alone():
    head, rows = TextHead(dim=4), skewed_rows(0)
    head.study(rows, training=True)
    vectors = head(rows)
    torch.testing.assert_close(vectors.mean(0), torch.zeros(4), atol=1e-3, rtol=0)
    torch.testing.assert_close(vectors.T.cov(), torch.eye(4), atol=0.04, rtol=0)
    centre = head.centre.clone()
    head.study(skewed_rows(1), training=True)
    assert torch.equal(head.centre, centre)


def test_a_task_with_no_vector_is_named():
    head = TextHead(dim=2)
    head.study(TaskSet([Row(FIRST, "one, two", np.ones(2, np.float32)), Row(SECOND, "two")]))
    with pytest.raises(ValueError, match=r"no stored text vector .*Go to token 2"):
        head([FIRST, SECOND])


@pytest.mark.parametrize(("width", "extras"), [(3, {}), (2, {"embedder": "another"})])
def test_vectors_from_another_embedder_are_refused(width, extras):
    with pytest.raises(ValueError, match="this head reads 2 numbers"):
        TextHead(dim=2).study(TaskSet([Row(FIRST, None, np.ones(width, np.float32), extras)]))


def test_a_live_head_embeds_what_it_has_never_seen(tiny_embedder):
    head = TextHead(dim=8, embedder=tiny_embedder)
    head.study(TaskSet([Row(FIRST, "First one, then two.")]))
    torch.testing.assert_close(head(FIRST), head("First one, then two."))
    with pytest.raises(ValueError, match="no stored text vector"):
        head(SECOND)
    head.connect()
    torch.testing.assert_close(head(SECOND), head(SECOND.describe()))
    assert not torch.allclose(head(FIRST), head(SECOND))


def test_an_agent_acts_on_sentences(tiny_embedder):
    head = ConcatHead([RadEncoder(), TextHead(dim=8, embedder=tiny_embedder, live=True)])
    agent, observations = Agent(head, ConvPolicy(TokenWorld(), head.dim)), np.zeros((1, 11, 7, 7))
    torch.testing.assert_close(
        agent(observations, [FIRST.describe()]), agent(observations, [FIRST])
    )
