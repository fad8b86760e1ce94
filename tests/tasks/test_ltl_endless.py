"""The endless reading: its language, its size and what counts as an accepting visit."""

import itertools
import random

import pytest
from random_formulas import holds, random_formula, spell

from radzoo import Task

SETS = [set(names) for n in range(4) for names in itertools.combinations("abc", n)]


def lassos(rng, steps, count):
    for _ in range(count):
        # Few kinds of step in the cycle, so that `F G` comes true often enough.
        cycle = rng.choices(rng.sample(steps, rng.randint(1, 3)), k=rng.randint(1, 4))
        yield rng.choices(steps, k=rng.randrange(4)), cycle


def visits(task, steps):
    """The positions of the steps that are accepting visits."""
    state = 0
    found = []
    for position, step in enumerate(steps):
        holding = {task.alphabet.index(name) for name in step if name != "-"}
        state, priority = task.machine.step(state, holding)
        if priority % 2 == 0:
            found.append(position)
    return found


@pytest.mark.parametrize(("option", "steps"), [("alphabet", SETS[:4]), ("propositions", SETS)])
def test_agrees_with_the_semantics_on_lassos(option, steps):
    rng = random.Random(0)
    compiled = 0
    for _ in range(250):
        formula = random_formula(rng, rng.randint(1, 10))
        cases = list(lassos(rng, steps, 30))
        expected = [holds(formula, *lasso) for lasso in cases]
        try:
            task = Task.from_formula(spell(formula), endless=True, **{option: list("abc")})
        except ValueError as error:
            assert set(expected) == {"every trace" in str(error)}, spell(formula)
            continue
        compiled += 1
        assert [task.accepts(*lasso) for lasso in cases] == expected, spell(formula)
    assert compiled >= 180


@pytest.mark.parametrize(
    "formula",
    [
        ("G", ("->", "a", ("F", ("&", "b", ("G", "c"))))),
        ("G", ("U", ("W", "a", "b"), ("X", "c"))),
        ("F", ("&", "a", ("G", ("U", "b", ("R", "a", "c"))))),
        ("G", ("F", ("&", "a", ("X", ("W", "b", ("U", "c", "a")))))),
        ("F", ("G", ("|", "a", ("X", ("U", "b", ("G", "c")))))),
        ("W", ("U", ("W", "a", "b"), "c"), ("M", "a", ("G", "b"))),
        ("G", ("->", "a", ("G", ("F", "b")))),
        ("&", ("G", ("F", "b")), ("G", ("->", "a", ("X", ("F", "b"))))),
    ],
    ids=spell,
)
def test_untils_and_releases_nest(formula):
    task = Task.from_formula(spell(formula), propositions=list("abc"), endless=True)
    cases = list(lassos(random.Random(0), SETS, 300))
    expected = [holds(formula, *lasso) for lasso in cases]
    assert [task.accepts(*lasso) for lasso in cases] == expected
    assert len(set(expected)) == 2


@pytest.mark.parametrize("option", ["alphabet", "propositions"])
@pytest.mark.parametrize(
    ("formula", "n_states", "steps", "expected"),
    [
        ("G F a & G F b & G F c", 3, "abcaa-bbcab", [2, 8]),
        ("G (F a & F b & !c)", 3, "aabb-ab", [2, 6]),
        ("G F (a & F b)", 2, "baab-bab", [3, 7]),
        ("G F (a & (!c U b))", 2, "acbab", [4]),
        ("G (a -> F b) & G F a", 2, "-ba-bbab", [4, 7]),
        ("G (a -> F b) & G F a & G F c", 4, "abcacb", [2, 5]),
        ("G F a & G F b & G (b -> F a)", 2, "abaab", [1, 4]),
        ("F c & G F a & G F b", 3, "abcab", [4]),
        ("G[0,2] !c & G F a", 5, "a-aa", [0, 2, 3]),
        ("F G a", 1, "-aab-a", [1, 2, 5]),
        ("F c & F G a", 2, "aacaa", [3, 4]),
        ("F (a & G !b)", 2, "-a-b-a", [1, 2, 5]),
    ],
)
def test_one_visit_is_one_round_or_one_step_of_a_stay(formula, n_states, steps, expected, option):
    task = Task.from_formula(formula, endless=True, **{option: list("abc")})
    assert task.n_states == n_states
    assert visits(task, steps) == expected


def test_one_step_may_serve_several_goals():
    task = Task.from_formula("G F a & G F b & G F c", propositions=list("abc"))
    assert visits(task, ["ab", "c", "abc", "bc", "a", "bc"]) == [1, 2, 5]


def test_a_long_patrol_has_a_state_a_goal():
    names = [f"p{index}" for index in range(40)]
    formula = " & ".join([f"G F {name}" for name in names[:20]] + [f"G !{n}" for n in names[20:]])
    assert Task.from_formula(formula, propositions=names).n_states == 21


def test_four_fairness_conditions_need_a_state_for_each_order():
    formula = " & ".join(f"(G F p{index} -> G F q{index})" for index in range(4))
    assert Task.from_formula(formula).n_states <= 24


def test_verdicts_come_as_soon_as_they_are_certain():
    assert Task.from_formula("G F a & G !b").advance("b").failed
    assert Task.from_formula("G F a & G (b -> X G !a)").advance("b").failed
    assert Task.from_formula("!a W b").advance("b").achieved
    assert not Task.from_formula("G F a").advance("a").achieved


def test_the_published_suites_compile_no_larger_than_rabinizers(paper_data):
    folder = paper_data.parent / "benchmarks"
    if not folder.is_dir():
        pytest.skip("the published suites are absent")
    sizes = []
    for path in folder.glob("*.txt"):
        overlapping = path.stem.startswith(("flatworld", "warehouse"))
        for line, formula in enumerate(path.read_text().splitlines(), 1):
            names = Task.from_formula(formula).alphabet
            task = Task.from_formula(
                formula, **{"propositions" if overlapping else "alphabet": names}
            )
            assert task.endless == ("finite" not in path.stem), formula
            if task.endless:
                theirs = (folder / "rabinizer" / path.stem / f"{line:02}.hoa").read_text()
                sizes.append(int((task.outcomes == 0).sum()) - theirs.count("State:"))
    assert len(sizes) == 60 and max(sizes) <= 0
