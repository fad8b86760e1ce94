import numpy as np
import pytest

import radzoo
from radzoo import Task
from radzoo.envs import Product, TokenWorld
from radzoo.rl.evaluation import Episodes, run_episodes
from radzoo.rl.optimum import exact_optima
from radzoo.tasks import RADSampler, TaskBatch


def searched(observation, task, limit):
    """The optimum from the observation and `Task.advance` alone."""
    frontier = {(0, 0, task)}
    for step in range(1, limit + 1):
        moved = {
            ((r + a) % 7, (c + b) % 7, t) for r, c, t in frontier for a, b in TokenWorld.directions
        }
        frontier = {
            (r, c, t.advance(next(iter(np.flatnonzero(observation[1:, r, c])), None)))
            for r, c, t in moved
        }
        if any(t.achieved for *_, t in frontier):
            return step
    return -1


def test_the_optimum_matches_a_plain_search():
    tasks = TaskBatch.of(RADSampler(max_stages=4, stutter=0.5).sample(60, seed=0))
    product = Product(TokenWorld(max_steps=6), tasks, 60, seed=0)
    pairs = zip(product.copies.observe(), product.remaining(), strict=True)
    expected = [searched(observation, task, 6) for observation, task in pairs]
    graphs = [product.copies.position_graph(copy) for copy in range(60)]
    assert exact_optima(graphs, tasks, tasks.owners[product.states], 6).steps.tolist() == expected
    assert -1 in expected


def test_scores_count_what_they_say():
    outcomes, steps, fewest = np.array([[1, 1, -1, 0], [4, 8, 2, 100], [4, 6, 5, -1]])
    scores = Episodes(np.arange(4), outcomes, steps, fewest).scores()
    expected = {
        "success": 0.5,
        "violation": 0.25,
        "timeout": 0.25,
        "mean_steps": 6,
        "steps_ratio": 1.2,
    }
    expected |= {"optimal_success": 0.75, "optimal_steps": 5, "success_when_solvable": 2 / 3}
    assert {name: scores[name] for name in expected} == pytest.approx(expected)


def test_the_token_agent_works_on_new_maps():
    tasks = TaskBatch.of(RADSampler().sample(500, seed=11))
    episodes = run_episodes(radzoo.load("token-agent-v1"), tasks, 500, seed=11)
    assert episodes.scores()["success_when_solvable"] >= 0.98
    assert episodes.scores()["steps_ratio"] <= 1.25
    assert (episodes.steps >= episodes.fewest)[episodes.outcomes > 0].all()


def test_the_true_task_judges_an_agent_that_was_told_another():
    true, told = (TaskBatch.of([Task.from_formula(text, 10)]) for text in ("!2 U 1", "F 2"))
    scores = run_episodes(radzoo.load("token-agent-v1"), true, 200, believed=told).scores()
    assert scores["violation"] > 0.7
