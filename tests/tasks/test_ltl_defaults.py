"""Which reading a formula gets: finite or endless, over an alphabet or over propositions."""

import pytest

from radzoo import Task
from radzoo.tasks.ltl import compile_formula

SHARING = [
    "F (key & door)",
    "F c & G (door -> key)",
    "F c & G !(key & lava)",
    "F c & G (key -> !lava)",
    "F c & G (door -> key -> F d)",
    "F c & G (door -> (key & F d))",
    "F c & G (door -> (key U d))",
    "F c & G (door <-> key)",
    "F c & G ((key & door) -> F d)",
    "F c & !F (key & lava)",
    "F c | F (key & F d & door)",
    "F door & G road",
    "F c | (F door & G road)",
    "G F ((a | b) & (c | d))",
    "G !(key & lava)",
    "G F a & F G b",
    "F (X a & X b)",
]


@pytest.mark.parametrize("formula", SHARING)
def test_two_names_on_a_step_get_propositions(formula):
    task = Task.from_formula(formula)
    assert task == Task.from_formula(formula, propositions=task.propositions)


def test_a_goal_that_needs_two_names_is_refused_over_an_alphabet():
    with pytest.raises(ValueError, match="propositions="):
        Task.from_formula("F (key & door)", alphabet=["key", "door"])


@pytest.mark.parametrize(
    "formula",
    [
        "!b U (a & F c)",
        "(!b & !c) U (a | d)",
        "a U b",
        "F (a & X b)",
        "F (a & (!b U c))",
        "F c & (!a W b)",
        "F c & G (a -> F b)",
        "(!b U a) & G !b",
        "F ((a | l) & (a -> F b) & (l -> F c))",
        "F (a & G !b)",
        "G (a | b)",
        "G ((a | b) -> F c) & F G (a | d)",
        "G (a -> F[0,3] b) & G[0,2] !c",
        "F b | F (a & !a)",
    ],
)
def test_any_other_formula_gets_an_alphabet(formula):
    task = Task.from_formula(formula)
    assert task.propositions is None
    assert task == Task.from_formula(formula, alphabet=task.alphabet)


@pytest.mark.parametrize(
    ("formula", "one_at_a_time"),
    [
        ("F (a & !b)", "F a"),
        ("F c & G (a -> b)", "!a U c"),
        ("F c & G !(a & b)", "F c"),
        ("F (a xor b)", "F (a | b)"),
        ("F (a & (b -> F c))", "F a"),
        ("F (c | (a & b))", "F c"),
        ("(a -> b) U c", "!a U c"),
        ("F c & G (a & !b | c)", "a U c"),
    ],
)
def test_an_alphabet_keeps_its_meaning(formula, one_at_a_time):
    names = list("abc")
    assert Task.from_formula(formula, names) == Task.from_formula(one_at_a_time, names)
    assert Task.from_formula(formula).propositions


def test_names_leave_the_choice_to_the_formula():
    names = ("lava", "key", "door")
    assert compile_formula("F key", names=names) == compile_formula("F key", alphabet=names)
    both = "F (key & door)"
    assert compile_formula(both, names=names) == compile_formula(both, propositions=names)


@pytest.mark.parametrize(
    "formula",
    [
        "F a & G !b",
        "F c & G (a -> F b)",
        "F c & G (a -> G !b)",
        "F c & G (a -> WX b)",
        "F (a & G !b & F c)",
        "F (a & X G !b & F c)",
        "F a & X G !b",
        "(!b U a) & G !b",
        "F b & !F[0,3] a",
        "G[0,3] a",
    ],
)
def test_a_goal_that_can_be_finished_is_finite(formula):
    assert not Task.from_formula(formula).endless
    assert Task.from_formula(formula, endless=True).endless


@pytest.mark.parametrize("option", ["alphabet", "propositions"])
@pytest.mark.parametrize(
    "formula",
    [
        "G F a",
        "F G a",
        "G !b",
        "G (a -> F b)",
        "a W b",
        "a -> F b",
        "F b & G (F a & !c)",
        "F (a & G !b)",
        "F (a & G a)",
        "F (a & !F b)",
        "F (a & X G !b)",
        "F (a & !X b)",
        "F (a & !F[1,3] b)",
        "F (a & (!b W c))",
        "F (c & F (a & G !b))",
        "F c | F (a & G !b)",
        "F c & F (a & G !b)",
        "F a & G (a -> G !b)",
        "!c U (a & G !b)",
        "a U G b",
        "a & G !b",
        "X G a",
        "F a & G (a -> X a)",
    ],
)
def test_any_other_formula_is_endless(formula, option):
    assert Task.from_formula(formula, **{option: list("abc")}).endless


def test_no_clause_is_dropped():
    task = Task.from_formula("F c & G (door -> key)")
    assert task.accepts([{"door", "key"}, {"c"}]) and task.advance({"door"}).failed
    assert Task.from_formula("F (goal & G goal)") == Task.from_formula("F G goal")
    task = Task.from_formula("F (a & G !b)")
    assert not task.advance("a").achieved
    assert task.accepts(["b", "a"], cycle=[None]) and not task.accepts(["a", "b"], cycle=[None])


def test_the_last_step_is_no_clause():
    assert Task.from_formula("F (a & !X true)") == Task.from_formula("F a")


def test_the_finite_reading_can_be_forced():
    names = ["a", "b"]
    for formula in ("F (a & G !b)", "G F a", "F G a"):
        assert Task.from_formula(formula, names, endless=False) == Task.from_formula("F a", names)
    with pytest.raises(ValueError, match="no trace satisfies the formula and ends"):
        Task.from_formula("G X a", endless=False)


def test_bad_options_are_refused():
    with pytest.raises(ValueError, match="either alphabet="):
        Task.from_formula("F a", ["a"], propositions=["a"])
    with pytest.raises(ValueError, match="endless is True, False or None"):
        Task.from_formula("F a", endless="no")
    with pytest.raises(ValueError, match="unknown symbol 'b'"):
        Task.from_formula("F (a & b)", propositions=["a"])
