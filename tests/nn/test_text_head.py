import numpy as np
import pytest
import torch

import radzoo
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
        TextHead(2, "mine").study(TaskSet([Row(FIRST, None, np.ones(width, np.float32), extras)]))


def with_vectors(rows, vectors, **extras):
    pairs = zip(rows, np.float32(vectors), strict=True)
    return TaskSet([Row(row.task, row.instruction, vector, extras) for row, vector in pairs])


@pytest.mark.parametrize("whiten", [True, False])
def test_unnamed_vectors_must_fit_the_training_statistics(whiten):
    head, rows = TextHead(dim=4, whiten=whiten), skewed_rows(0)
    head.study(rows, training=True)
    vectors = np.array([row.embedding for row in skewed_rows(0)])
    head.study(with_vectors(rows, vectors[::-1]))
    one_stray = np.concatenate([-vectors[:1], vectors[1:]])
    for foreign in (np.random.default_rng(0).normal(size=vectors.shape), 2 * vectors, one_stray):
        with pytest.raises(ValueError, match="lie far from"):
            head.study(with_vectors(rows, foreign))


@pytest.mark.parametrize("extras", [{}, {"embedder": "Qwen/Qwen3-Embedding-4B"}])
def test_the_released_head_refuses_random_vectors(extras):
    rows = skewed_rows(0)
    vectors = np.random.default_rng(0).normal(size=(len(rows), 32))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    with pytest.raises(ValueError, match="lie far from"):
        radzoo.load("ppo-qwen3-v1").head.study(with_vectors(rows, vectors, **extras))


@pytest.mark.parametrize("name", ["reach-avoid-479", "reach-139", "rad-102"])
def test_the_released_head_takes_the_papers_sets_however_they_were_imported(paper_data, name):
    head, rows = radzoo.load("ppo-qwen3-v1").head, TaskSet.read(paper_data / f"{name}.jsonl")
    vectors = [row.embedding for row in rows]
    head.study(rows)
    old_import = with_vectors(rows, vectors, embedder="Qwen/Qwen3-Embedding-4B")
    head.study(old_import)
    fresh = TextHead()
    fresh.study(old_import, training=True)
    assert (fresh.embedder, fresh.quoted) == (head.embedder, True) == ("qwen3-embedding:4b", True)
    full_precision = with_vectors(rows, vectors, embedder="Qwen/Qwen3-Embedding-4B", generated={})
    with pytest.raises(ValueError, match="this head reads 32 numbers from qwen3-embedding:4b"):
        head.study(full_precision)


def test_a_set_that_comes_before_the_training_set_is_checked_after_it():
    rows = skewed_rows(0)
    vectors = np.array([row.embedding for row in rows])

    def trained_after(earlier, training):
        head = TextHead(dim=4)
        head.study(earlier)
        head.study(training, training=True)
        return head

    named = with_vectors(rows, vectors, embedder="X")
    assert trained_after(named, named).embedder == "X"
    assert trained_after(named, TaskSet.of(rows.tasks)).embedder == "X"
    with pytest.raises(ValueError, match="from Y, but this head reads 4 numbers from X"):
        trained_after(with_vectors(rows, vectors, embedder="Y"), named)
    with pytest.raises(ValueError, match="lie far from"):
        trained_after(with_vectors(rows, -vectors), named)


def test_a_head_does_not_guess_the_embedder_of_unnamed_vectors(tiny_embedder):
    head = TextHead(dim=4)
    head.study(skewed_rows(0), training=True)
    with pytest.raises(ValueError, match="named no embedder"):
        head("Go to token 2.")
    head.connect(embedder=tiny_embedder)
    assert head("Go to token 2.").shape == (4,)


@pytest.mark.parametrize("dtype", [torch.float64, torch.bfloat16])
def test_vectors_follow_the_heads_precision(dtype):
    head, rows = TextHead(dim=4), skewed_rows(0)
    head.study(rows, training=True)
    assert head.to(dtype)(rows).dtype == dtype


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
