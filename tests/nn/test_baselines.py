import pytest
import torch

from radzoo import RewardMachine, Task, TaskSet
from radzoo.bundled import CONFIGS
from radzoo.nn import OneHotHead, OneStepHead
from radzoo.zoo.architectures import build, to_spec

NAMES = ["a", "b", "c"]
COFFEE = CONFIGS.parent / "examples" / "office" / "coffee.txt"


def answers(task):
    """The names that advance, fail and hinder the task."""
    columns = OneStepHead()(task).T.tolist()
    return ["".join(n for n, on in zip(task.alphabet, c, strict=True) if on) for c in columns]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("!c U (a & F b)", ["a", "c", ""]),
        ("F (a & b) & G !c", ["ab", "c", ""]),
        ("F (a & !b)", ["a", "", "b"]),
        ("G F a & G !b", ["a", "b", ""]),
        ("F G a", ["a", "", ""]),
    ],
)
def test_the_one_step_head_says_what_each_name_does_now(formula, expected):
    assert answers(Task.from_formula(formula, propositions=NAMES)) == expected


def test_the_one_step_head_is_blind_to_later_stages():
    first, second = (Task.from_formula(f"F (a & X F {name})", NAMES) for name in "bc")
    head = OneStepHead(n_symbols=3)
    assert head(first).shape == (head.dim,)
    assert torch.equal(head(first), head(second))
    assert not torch.equal(head(first.advance("a")), head(second.advance("a")))
    assert head.double()(first).dtype == torch.float64
    with pytest.raises(ValueError, match="over 3 names, not 2"):
        head(Task.from_formula("F a", ["a", "b"]))


def test_both_heads_read_a_reward_machine():
    machine = RewardMachine.read(COFFEE)
    advancing, failing, _ = answers(machine)
    assert advancing and failing and advancing != failing
    head = OneHotHead(8)
    head.study(TaskSet.of([machine], "coffee"), training=True)
    assert head(machine).sum() == 1


def test_ids_belong_to_what_training_meets_and_are_saved():
    chain, patrol, unseen = (
        Task.from_formula(text, propositions=NAMES) for text in ("F (a & X F b)", "G F c", "F c")
    )
    head = OneHotHead(8)
    head.study(TaskSet.of([chain, patrol], "train"), training=True)
    head.study(TaskSet.of([unseen], "test"))
    vectors = head([chain, chain.advance("a"), patrol, unseen])
    assert torch.equal(vectors @ vectors.T, torch.diag(torch.tensor([1.0, 1, 1, 0])))
    copy = build(to_spec(head))
    copy.load_state_dict(head.state_dict())
    copy.study(TaskSet.of([unseen], "more training"), training=True)
    assert torch.equal(copy([chain, patrol]), vectors[[0, 2]])
    assert copy(unseen).sum() == 1


def test_the_commonest_tasks_get_the_ids_when_they_run_out():
    tasks = [Task.from_formula(f"F ({name} & X F c)", NAMES) for name in "ab"]
    head = OneHotHead(1, n_symbols=3)
    with pytest.warns(UserWarning, match="3 distinct tasks"):
        head.study(TaskSet.of(tasks, "train"), training=True)
    vectors = head([tasks[0].advance("a"), tasks[0]])
    assert vectors[..., 0].tolist() == [[1, 1, 1], [0, 0, 0]]
    assert torch.equal(vectors[0, :, 1:], torch.eye(3))
