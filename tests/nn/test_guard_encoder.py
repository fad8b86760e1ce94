from random import Random

import numpy as np
import pytest
import torch
from random_machines import built, random_table

import radzoo
from radzoo import Task
from radzoo.nn import GuardEncoder
from radzoo.nn.guard_encoder import READINGS
from radzoo.nn.guard_graph import guard_graph
from radzoo.rl.audit import audit
from radzoo.rl.guard_audit import audit_guards
from radzoo.tasks import AllOf, TaskBatch
from radzoo.tasks.automata.machine import ComputedReward, Kind
from radzoo.tasks.recipes import Recipe, Stage
from radzoo.tasks.sources import load_tasks
from radzoo.tasks.suites import suite_names

_RNG = Random(0)
MACHINES = [
    built(random_table(_RNG, kind), kind, exclusive)
    for kind in Kind
    for exclusive in (False, True)
    for _ in range(12)
]


@pytest.fixture(scope="module")
def encoder():
    return radzoo.load("rad-guard-encoder-v1")


def close(first, second):
    torch.testing.assert_close(first, second, atol=2e-5, rtol=0)


def chain(length, last):
    places = [place % 3 for place in range(length - 1)] + [last]
    stages = tuple(Stage(({place: True},), avoid=({4: True},)) for place in places)
    return Recipe(chains=(stages,), strict=True).build(tuple("abcde"), exclusive=False)


def test_renaming_permutes_the_output(encoder):
    vectors = encoder(MACHINES)
    assert vectors.shape == (len(MACHINES), 3, encoder.dim)
    for order in ([2, 1, 0], [1, 2, 0]):
        renamed = [task.over([task.alphabet[place] for place in order]) for task in MACHINES]
        close(encoder(renamed), vectors[:, order])


def test_a_state_has_the_vector_of_what_remains_there_in_any_batch(encoder, monkeypatch):
    batch = TaskBatch.of(MACHINES)
    states = np.random.default_rng(0).permutation(len(batch.outcomes))
    expected = encoder([batch.remainder(state) for state in states])
    monkeypatch.setattr("radzoo.nn.guard_encoder._VECTORS_AT_ONCE", 200)
    close(encoder.encode(batch, states), expected)


def test_unmentioned_names_share_a_vector_and_cost_nothing(encoder):
    small = Task.from_formula("!c U (a & b)", propositions=list("abcd"))
    large = small.over([*"abcd", *map(str, range(996))])
    close(encoder(large)[:4], encoder(small))
    assert (encoder(large)[3:] == encoder(large)[3]).all()
    sizes = [len(guard_graph([t.machine], len(t.alphabet)).keys) for t in (small, large)]
    assert sizes[0] == sizes[1]


@pytest.mark.parametrize(
    ("formula", "name", "expected"),
    [
        ("F (a & F (b & (!d U c)))", "b", {("wanted", 1): 0, ("wanted", 2): 1, ("needed", 1): 1}),
        ("F (a & F (b & (!d U c)))", "d", {("harmful", 2): 0, ("harmful", 3): 1}),
        ("F (a | b) & F c", "a", {("wanted", 1): 1, ("needed", 1): 0}),
        ("F (a & F[0,3] b)", "a", {("urgency", 1): 0, ("urgency", 2): 0.64}),
        ("F (a & b) & G !c", "a", {("together", 1): 1, ("endless", 1): 0}),
        ("F G a", "a", {("held", 1): 1, ("endless", 1): 1}),
        ("G F a & G F b", "a", {("held", 1): 0, ("wanted", 2): 0, ("wanted", 3): 1}),
    ],
)
def test_the_readings_say_what_a_proposition_does(encoder, formula, name, expected):
    vector = encoder(Task.from_formula(formula, propositions=list("abcd")))["abcd".index(name)]
    for reading, value in expected.items():
        assert vector[READINGS.index(reading)] == pytest.approx(value, abs=0.05)


def test_the_readings_hold_far_beyond_the_sizes_trained_on(encoder):
    names = [f"p{number}" for number in range(40)]
    wide = Task.from_formula(f"!p0 U ({' | '.join(names[1:])})", propositions=names)
    assert encoder(wide)[:, 0].tolist() == pytest.approx([0] + [1] * 39, abs=0.15)
    assert encoder(chain(200, 3))[:, 0].tolist() == pytest.approx([1, 0, 0, 0, 0], abs=0.15)


def test_it_tells_apart_every_suites_formulas(encoder):
    for name in [*suite_names(), "office"]:
        tasks = list(dict.fromkeys(load_tasks(name).tasks))
        vectors = encoder(tasks)
        assert vectors.abs().max() < 4
        assert torch.pdist(torch.nn.functional.normalize(vectors.flatten(1))).min() > 0.01


def test_it_sees_the_twentieth_stage(encoder):
    assert encoder.distance(chain(20, 1), chain(20, 2)) > 0.001


def test_computed_rewards_are_told_apart_by_name(encoder):
    def paying(name):
        machine = Recipe(Kind.REWARDS, ((Stage(({0: True},), reward=1.0),),), strict=True)
        plain = TaskBatch.of([machine.build(("a",), exclusive=False)]).to_plain()
        leaves = plain["automata"][0][4]
        plain["automata"][0][4] = [(to, name if reward else 0.0) for to, reward in leaves]
        return TaskBatch.from_plain(plain, [ComputedReward(name, max)])[0]

    assert encoder.distance(paying("Speed"), paying("Control")) > 0.001


def test_compounds_sentences_and_decided_tasks(encoder):
    a, b = (Task.from_formula(f"F {name}", ["a", "b"]) for name in "ab")
    close(encoder(AllOf(a, b)), encoder(a & b))
    close(encoder.encode_text(["Go to a"], ("a", "b"))[0], encoder(a))
    assert encoder.distance(a, Task.from_formula("F a", propositions=["a", "b"])) < 1e-5
    assert encoder.distance(a.advance("a"), Task.from_formula("!b U a").advance("b")) > 0.001


@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float64, 1e-4), (torch.bfloat16, 0.1)])
def test_it_runs_in_any_precision(encoder, dtype, tolerance):
    vectors = radzoo.load("rad-guard-encoder-v1").to(dtype)(MACHINES)
    assert vectors.dtype == dtype
    assert (vectors.float() - encoder(MACHINES)).norm() < tolerance * encoder(MACHINES).norm()


def test_a_task_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("radzoo.nn.guard_graph.MAX_FLIPS", 100)
    with pytest.raises(ValueError, match="too large for the guard encoder"):
        GuardEncoder()(chain(30, 3))


def test_the_released_encoder_meets_its_targets(encoder):
    report = audit_guards(encoder, n_names=6, count=36, seed=3)
    assert report["renaming_error"] < 1e-5
    assert report["literal_collisions"] == report["reward_collisions"] == 0
    assert min(report["probe_accuracy"]) >= 0.95
    assert report["large_task_seconds"] < 1
    older = radzoo.load("rad-encoder-v1")
    ours, theirs = (audit(e, pairs=200, seed=3, stages=0)["agreement"] for e in (encoder, older))
    assert ours >= theirs


def test_the_audit_catches_an_encoder_that_sees_one_step():
    def one_step(tasks):
        graph = guard_graph([task.machine for task in tasks], len(tasks[0].alphabet))
        roles = graph.nodes[graph.nodes_at(TaskBatch.of(tasks).starts), :7]
        return roles + np.arange(roles.shape[1])[:, None]

    report = audit_guards(one_step, n_names=6, count=18, seed=3)
    assert report["renaming_error"] > 0.5
    assert min(report["literal_collisions"], report["reward_collisions"]) > 0.5
    assert max(report["probe_accuracy"][1:]) < 0.9
