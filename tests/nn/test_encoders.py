"""The contract of every task encoder, then what is particular to the graph encoders."""

import pickle
from pathlib import Path

import numpy as np
import pytest
import torch
from dfa import DFA

import radzoo
from radzoo import Task, TaskSet
from radzoo.nn import ConcatHead, GuardEncoder, LookaheadHead, RadEncoder, SymbolEncoder, TextHead
from radzoo.nn.graphs import build_graph
from radzoo.rl.audit import audit
from radzoo.tasks import AllOf, AnyOf, RADSampler, ReachAvoidSampler, Row, TaskBatch
from radzoo.tasks.automata.machine import Kind
from radzoo.tasks.recipes import Recipe, Stage
from radzoo.zoo.architectures import build, to_spec

TASKS = RADSampler().sample(12, seed=0)
REACHABLE = list(dict.fromkeys(r for task in TASKS for r in task.remainders()))
VECTORS = np.random.default_rng(0).normal(size=(len(REACHABLE), 32)).astype(np.float32)
ROWS = TaskSet([Row(task, None, vector) for task, vector in zip(REACHABLE, VECTORS, strict=True)])
HEADS = {
    "rad": RadEncoder,
    "symbol": SymbolEncoder,
    "guard": GuardEncoder,
    "text": TextHead,
    "concat": lambda: ConcatHead([RadEncoder(), TextHead()]),
    "lookahead": lambda: LookaheadHead(RadEncoder()),
}


def close(first, second):
    torch.testing.assert_close(first, second, atol=2e-4, rtol=1e-4)


@pytest.fixture(params=HEADS)
def head(request):
    torch.manual_seed(0)
    head = HEADS[request.param]()
    head.study(ROWS, training=True)
    return head


def test_a_vector_does_not_depend_on_its_batch(head):
    vectors = head(TASKS)
    assert vectors.shape == (12, *[10] * head.per_symbol, head.dim)
    close(torch.stack([head(task) for task in TASKS]), vectors)
    close(head(TASKS[::-1] * 40)[:12].flip(0), vectors)


def test_a_state_has_the_vector_of_the_task_that_remains_there(head):
    batch = TaskBatch.of(TASKS)
    states = np.random.default_rng(0).permutation(len(batch.outcomes))
    close(head.encode(batch, states), head([batch.remainder(state) for state in states]))


def test_a_head_is_rebuilt_from_plain_data(head):
    rebuilt = build(to_spec(head))
    rebuilt.load_state_dict(head.state_dict())
    rebuilt.study(ROWS)
    close(rebuilt(TASKS), head(TASKS))


def test_distance_is_equation_4(head):
    a, b = (vector.flatten() for vector in head(TASKS[:2]))
    close(head.distance(*TASKS[:2]), (a / a.norm() - b / b.norm()).norm())
    assert head.distance(TASKS, TASKS).tolist() == [0] * 12


def test_state_numbering_and_padding_do_not_matter():
    encoder, task = radzoo.load("rad-encoder-v1"), TASKS[1]
    table = task.table.tolist()
    doubled = DFA(
        start=(0, False),
        inputs=range(10),
        label=lambda state: bool(task.outcomes[state[0]] > 0),
        transition=lambda state, symbol: (table[state[0]][symbol], not state[1]),
    )
    assert torch.equal(encoder(doubled), encoder(task))


def test_a_large_task_gets_all_its_rounds():
    (task,) = ReachAvoidSampler(min_stages=40, max_stages=40).sample(1, seed=0)
    graph = build_graph(TaskBatch.of([task]), np.array([0]))
    assert graph.rounds.tolist() == [42]
    assert graph.active_nodes[1] == 42


def test_equal_tasks_give_a_finite_gradient():
    encoder = RadEncoder()
    encoder.distance(TASKS, TASKS).sum().backward()
    assert all(parameter.grad.isfinite().all() for parameter in encoder.parameters())


@pytest.mark.parametrize(
    ("name", "symbols"),
    [("rad-encoder-v1", 10), *(("rad-symbol-encoder-v1", size) for size in (3, 12, 30))],
)
def test_released_encoders_see_one_edge_at_every_stage(name, symbols):
    assert audit(radzoo.load(name), symbols, pairs=200, seed=5)["one_edge_collisions"] <= 0.005


def test_the_audit_catches_an_encoder_that_sees_one_stage():
    report = audit(
        lambda tasks: np.array(
            [t.outcomes[t.table[0]] + 2.0 + (t.table[0] > 0) * 0.5 for t in tasks]
        ),
        pairs=50,
    )
    assert report["collisions_by_stage"] == [0] + [1] * 7


def test_renaming_symbols_permutes_the_output():
    encoder, order = radzoo.load("rad-symbol-encoder-v1"), np.random.default_rng(0).permutation(10)
    renamed = [task.over(order.tolist()) for task in TASKS]
    close(encoder(renamed), encoder(TASKS)[:, order])
    close(encoder(AllOf(renamed[:3])), encoder(AllOf(TASKS[:3]))[order])


def test_a_compound_lies_near_its_product():
    encoder, tasks = (
        radzoo.load("rad-symbol-encoder-v1"),
        RADSampler(12, max_stages=2).sample(60, 1),
    )
    pairs = list(zip(tasks[::2], tasks[1::2], strict=True))
    compounds = [kind(*pair) for pair in pairs for kind in (AllOf, AnyOf)]
    products = encoder([compound.to_task() for compound in compounds]).flatten(1)
    nearest = torch.cdist(encoder(compounds).flatten(1), products).argmin(1)
    assert (nearest == torch.arange(60)).float().mean() > 0.85


def test_compounds_nest_and_mix_with_tasks():
    encoder = SymbolEncoder()
    goals = [AllOf(TASKS[0], AnyOf(TASKS[1:4])), TASKS[4], AllOf(TASKS)]
    close(encoder(goals), torch.stack([encoder(goal) for goal in goals]))
    close(encoder(AllOf(TASKS[::-1])), encoder(goals[2]))


def test_a_wrong_alphabet_is_refused():
    with pytest.raises(ValueError, match=r"reads 10 symbols.*3 symbols"):
        RadEncoder()(Task.from_table([[1, 0, 0], [1, 1, 1]], [1]))


def test_distance_matches_symbols_by_name():
    encoder = radzoo.load("rad-symbol-encoder-v1")
    door, key = (Task.from_formula(f"!lava U {goal}") for goal in ("door", "key"))
    names = ["door", "key", "lava"]
    expected = encoder.distance(door.over(names), key.over(names))
    assert expected > 0.1
    close(encoder.distance(door, key), expected)
    close(encoder.distance(door, [key, door]), torch.stack([expected, torch.tensor(0.0)]))
    close(encoder.distance(AllOf(door), AllOf(key)) > 0.1, torch.tensor(True))
    assert encoder.distance(door, door.over(door.alphabet[::-1])) == 0
    assert encoder.distance(door, "Reach door without touching lava") == 0


def test_an_encoder_of_ten_symbols_refuses_a_distance_over_twenty():
    encoder, task = radzoo.load("rad-encoder-v1"), TASKS[0]
    renamed = Task.from_table(
        task.table[:, :-1], np.flatnonzero(task.outcomes > 0), alphabet=list("abcdefghij")
    )
    assert encoder.distance(task, task.over(task.alphabet[::-1])) == 0
    with pytest.raises(ValueError, match="reads 10 symbols"):
        encoder.distance(task, renamed)


@pytest.mark.parametrize("name", ["rad-encoder-v1", "rad-symbol-encoder-v1"])
def test_a_difference_too_late_to_show_is_refused(name):
    def chain(last):
        table = np.arange(61).repeat(10).reshape(61, 10)
        table[np.arange(60), [0, 1, 2] * 19 + [0, 1, last]] += 1
        return Task.from_table(table, [60])

    with pytest.raises(ValueError, match="differ, but too deep"):
        radzoo.load(name).distance(chain(2), chain(0))


@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float64, 1e-4), (torch.bfloat16, 0.1)])
def test_an_encoder_runs_in_any_precision(head, dtype, tolerance):
    expected = head(TASKS)
    vectors = head.to(dtype)(TASKS)
    assert vectors.dtype == dtype
    assert (vectors.float() - expected).norm() < tolerance * expected.norm()


def test_no_float64_goes_to_the_device():
    assert RadEncoder().to("meta").tensor(np.zeros(3)).dtype == torch.float32


def test_many_symbols_pass_a_few_at_a_time(monkeypatch):
    encoder = SymbolEncoder()

    def vectors_and_gradient():
        vectors = encoder(TASKS)
        return vectors, torch.autograd.grad(vectors.square().mean(), encoder.first_state.weight)

    expected = vectors_and_gradient()
    monkeypatch.setattr("radzoo.nn.symbol_encoder._MESSAGES_AT_ONCE", 700)
    close(vectors_and_gradient(), expected)


def test_a_task_past_the_symbol_encoders_limit_is_refused():
    rng = np.random.default_rng(0)
    table = rng.integers(np.arange(1, 301)[:, None], size=(300, 1000))
    table[:-1, 0] = np.arange(1, 300)
    with pytest.raises(ValueError, match="at most 300,000,000 messages"):
        SymbolEncoder()(Task.from_table(table, [299]))


def test_an_encoder_pickled_by_0_2_0_still_runs():
    encoder, expected = pickle.loads((Path(__file__).parent / "encoder-0.2.0.pickle").read_bytes())
    close(encoder(Task.from_formula("!1 U (0 & F 2)", 3)), expected)


@pytest.mark.parametrize("kind", ["rad", "symbol", "lookahead"])
@pytest.mark.parametrize(
    "recipe",
    [Recipe(chains=((Stage(({0: True, 1: True},)),),)), Recipe(Kind.ENDLESS, stay=({0: True},))],
)
def test_an_encoder_of_tables_points_other_kinds_to_the_guard_encoder(kind, recipe):
    with pytest.raises(ValueError, match="rad-guard-encoder-v1"):
        HEADS[kind]()(recipe.build(("a", "b"), exclusive=False))
