import pytest

from radzoo import RewardMachine, Task
from radzoo.tasks import ReachAvoidSampler
from radzoo.tasks.views import finite_view, next_stages

NAMES = list("abcd")


def task(formula, **reading):
    return Task.from_formula(formula, NAMES, **reading)


def machine(tmp_path, terminal, *edges):
    lines = [f"({a},{b},'{guard}',ConstantRewardFunction({r}))" for a, b, guard, r in edges]
    (tmp_path / "machine.txt").write_text("\n".join(["0", str(terminal), *lines]))
    return RewardMachine.read(tmp_path / "machine.txt", NAMES)


def test_only_a_task_past_a_limit_is_cut():
    chain = task("!d U (a & (!c U (b & F (c & F d))))")
    assert next_stages(chain, chain.n_states, 4) == next_stages(chain, None, None) == chain
    cut = task("!d U (a & (!c U b))")
    assert next_stages(chain, chain.n_states - 1, None) == next_stages(chain, None, 3) == cut


def test_a_cut_task_keeps_the_hazards_and_goals_of_the_next_step():
    for chain in ReachAvoidSampler(10, 15, 30).sample(20, seed=0):
        view = next_stages(chain, 10, None)
        assert view.n_states == 4
        for name in chain.alphabet:
            assert view.advance(name).failed == chain.advance(name).failed
            assert (view.advance(name) == view) == (chain.advance(name) == chain)


def test_a_wide_task_is_cut_until_it_fits():
    everything = Task.from_formula(" & ".join(f"F {name}" for name in range(9)), 10)
    assert next_stages(everything, 10, None) == Task.from_formula("F (0|1|2|3|4|5|6|7|8)", 10)


def test_setbacks_that_would_not_fit_become_hazards():
    ladder = [[min(state + 1, 20), max(state - 1, 0)] for state in range(21)]
    midway = Task.from_table(ladder, [20], start=15, alphabet=["up", "down"])
    view = next_stages(midway, 10, None)
    assert view.accepts(["up", "up"])
    assert view.advance("down").failed


@pytest.mark.parametrize(
    ("formula", "view"),
    [
        ("G F a", "F (a & X F a)"),
        ("F G a", "F (a & X F a)"),
        ("G !a", "!a U (b | c | d)"),
        ("G (a -> F b)", "!a U (b | c | d)"),
        ("G !(a | b | c | d)", "!(a | b | c | d)"),
        ("F (a & G !b)", "F a"),
        ("G F a & F G !b", "!b U (a & X (!b U a))"),  # b would break the stay
        ("G F a & G (b -> X c)", "!b U (a & X (!b U a))"),  # b would start a deadline
    ],
)
def test_views_of_endless_tasks(formula, view):
    assert finite_view(task(formula, endless=True)) == task(view, endless=False)


def test_a_harm_that_cannot_be_avoided_is_allowed():
    assert finite_view(task("G F a & G (a -> X b)")).accepts("ababab")


def test_a_reward_machines_view_asks_for_the_better_reward(tmp_path):
    choice = machine(
        tmp_path, [2], (0, 2, "a", 0.1), (0, 1, "b", 0), (0, 0, "True", 0),
        (1, 2, "c", 1), (1, 1, "!d", 0),
    )  # fmt: skip
    view = finite_view(choice)
    assert view.advance("a").failed
    assert view.advance("b") == task("!d U c")


def test_a_cost_on_every_step_asks_for_the_end(tmp_path):
    costly = machine(tmp_path, [1], (0, 1, "a", 0), (0, 0, "b", -5), (0, 0, "True", -1))
    assert finite_view(costly) == task("!b U a")


def test_a_machine_that_never_ends_asks_for_two_rewards(tmp_path):
    rounds = machine(
        tmp_path, [], (0, 1, "a", 0), (0, 0, "True", 0), (1, 0, "b", 1), (1, 1, "True", 0)
    )
    assert finite_view(rounds) == task("F (a & F (b & F (a & F b)))")


def test_a_machine_of_penalties_asks_only_to_avoid_them(tmp_path):
    penalty = machine(tmp_path, [], (0, 0, "a", -1), (0, 0, "True", 0))
    assert finite_view(penalty) == task("!a U (b | c | d)")
