import itertools
import random

import pytest

from radzoo import Task
from radzoo.tasks.ltl import compiler, looks_like_formula

LETTERS = list("abcdefghijkl")
UNARY, BINARY = ["!", "X", "WX", "F", "F", "G"], ["&", "|", "->", "<->", "xor", *"UUWRM"]


def holds(formula, trace, i=0):
    """The textbook semantics on a finite trace."""
    if isinstance(formula, str):
        return i < len(trace) and trace[i] == formula
    operator, a, b = (*formula, None)[:3]
    later = range(i, len(trace))

    def at(part, j=i):
        return holds(part, trace, j)

    def until():
        return any(at(b, j) and all(at(a, k) for k in range(i, j)) for j in later)

    def release():
        return all(at(b, j) or any(at(a, k) for k in range(i, j)) for j in later)

    return {
        "!": lambda: not at(a),
        "X": lambda: i + 1 < len(trace) and at(a, i + 1),
        "WX": lambda: i + 1 >= len(trace) or at(a, i + 1),
        "F": lambda: any(at(a, j) for j in later),
        "G": lambda: all(at(a, j) for j in later),
        "&": lambda: at(a) and at(b),
        "|": lambda: at(a) or at(b),
        "->": lambda: not at(a) or at(b),
        "<->": lambda: at(a) == at(b),
        "xor": lambda: at(a) != at(b),
        "U": until,
        "W": lambda: until() or all(at(a, j) for j in later),
        "R": release,
        "M": lambda: release() and any(at(a, j) for j in later),
    }[operator]()


def random_formula(rng, depth):
    if depth == 0 or rng.random() < 0.1:
        return rng.choice("abc")
    operator = rng.choice(UNARY + BINARY)
    return operator, *(random_formula(rng, depth - 1) for _ in range(1 + (operator in BINARY)))


def spell(formula):
    if isinstance(formula, str):
        return formula
    operator, *parts = formula
    texts = [spell(part) for part in parts]
    return f"({' '.join([*texts[:-1], operator, texts[-1]])})"


@pytest.mark.parametrize("seed", range(3))
def test_agrees_with_trace_semantics(seed):
    rng, compiled = random.Random(seed), 0
    words = [w for n in range(5) for w in itertools.product(["a", "b", "c", None], repeat=n)]
    for _ in range(100):
        formula = random_formula(rng, 3)
        achieved = {}
        for word in words:
            achieved[word] = achieved.get(word[:-1], False) or holds(formula, word)
        try:
            task = Task.from_formula(spell(formula), list("abc"))
        except ValueError as error:
            assert {"no goal": achieved[()], "no trace": not any(achieved.values())}.get(
                next(r for r in ("no goal", "no trace", "endless") if r in str(error)), True
            ), spell(formula)
            continue
        compiled += 1
        assert {word: task.accepts(word) for word in words} == achieved, spell(formula)
    assert compiled >= 30


@pytest.mark.parametrize(
    ("formula", "good", "bad"),
    [
        ("F (a & (!b U c)) & F d", "adc", "abcd"),
        ("(F d) & (!f U (d & F b))", "dfb", "fdb"),
        ("(F ((a | c | j) & F b)) & (F (c & F d)) & F k", "cbdk", "abdck"),
        ("!a U (b & (!c U (d & (!e U f))))", "badcf", "badef"),
        ("((a | b | c | d) => F (e & (F (f & F g)))) U (h & F i)", "ahiefg", "ahief"),
    ],
)
def test_benchmark_formulas(formula, good, bad):
    task = Task.from_formula(formula, LETTERS)
    assert task.accepts(good) and not task.accepts(good[:-1]) and not task.accepts(bad)
    assert looks_like_formula(formula)


@pytest.mark.parametrize(
    "spellings",
    [
        ["!b U (a & F c)", "~b U (a && <> c)", "¬b U (a ∧ ◇c)", "not b until (a and eventually c)"],
        ["F a & G !b", "Fa & G!b", "\ufeff F a\r\n  /\\ [] !'b'\n", 'F"a" & !F “b”'],
        ["F c & G (a -> F b)", "F c & G (a => F b)", "Fc & G(!a || Fb)"],
        ["F (a & X b)", "F(a & X[!]b)", "F(a & Xb)", "true U (a & !WX !b)", "F(a & !N !b)"],
        ["a U b U c", "a U (b U c)"],
        ["F a | F b & F c", "(F a) | ((F b) & (F c))"],
        ["F a & !b U c", "(F a) & ((!b) U c)"],
    ],
)
def test_spellings_and_precedence(spellings):
    assert len({Task.from_formula(text, list("abc")) for text in spellings}) == 1


def test_names():
    task = Task.from_formula("!5 U 3", 10)
    assert task.advance("3").achieved and task.advance("5").failed and task.advance("1") == task
    assert Task.from_formula("F 10 & F 9 & F Food & F a").alphabet == ("9", "10", "Food", "a")
    names = ["red-key", "go home", "F", "Fa", "next", "café", "चाबी", 'say "hi"']
    formula = 'F red-key & F "go home" & F "F" & F Fa & F next & F cafe\u0301 & F चाबी'
    assert Task.from_formula(formula + r' & F "say \"hi\""', names).n_states == 2**8


def test_a_step_with_no_symbol_follows_the_logic():
    assert Task.from_formula("a U b").advance(None).failed
    assert Task.from_formula("!a U b").waits
    assert Task.from_formula("F a", ["a", "b"]) == Task.from_table(
        [[1, 0], [1, 1]], [1], alphabet=["a", "b"]
    )


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("F (a & F z)", "column 10 .* unknown symbol 'z'"),
        ("F (a & b", r"column 9 .* '\(' is never closed"),
        ("F a)", "column 4 .* closes nothing"),
        ("F a\n& & b", "line 2, column 3 .* expected a symbol"),
        ("F a $ b", "column 5 .* expected an operator"),
        ('F "a', "column 3 .* never closed"),
        ("F G", 'write "G" in quotes'),
        (" ", "empty"),
        (None, "text"),
        ("F (a & b)", "no trace"),
        ("F a & G !a", "no trace"),
        ("G !b", "no goal"),
        ("G (a -> F b)", "no goal"),
        ("G F a", "endless"),
        ("F G a", "endless"),
        ("F b & G (F a & !c)", "endless"),
        ("F a" + " " * 50_000, "too long"),
        ("F (a & " + "X " * 40 + "b)", "too large"),
    ],
    ids=lambda value: repr(value)[:25],
)
def test_refusals_name_the_cause(formula, message):
    with pytest.raises(ValueError, match=message):
        Task.from_formula(formula, [*"abc", "G"])


def test_work_is_capped(monkeypatch):
    formula = " & ".join(f"F {letter}" for letter in LETTERS)
    assert Task.from_formula(formula).n_states == 4096
    monkeypatch.setattr(compiler, "MAX_WORK", 10_000)
    with pytest.raises(ValueError, match="too large"):
        Task.from_formula(formula)


def test_deep_nesting_needs_no_recursion():
    assert Task.from_formula("(" * 3000 + "X " * 2000 + "a" + ")" * 3000).n_states == 2003


def test_only_value_errors_come_out():
    rng, compiled = random.Random(0), 0
    pieces = [*UNARY, *BINARY, *"aabb(()) \n\"'\\-<>[]0²\0\ud800", "true", "X[!]", '""', "GFa"]
    for _ in range(4000):
        text = rng.choice(["", " "]).join(rng.choices(pieces, k=rng.randrange(8)))
        looks_like_formula(text)
        try:
            compiled += not Task.from_formula(text, rng.choice([None, ["a", "b"]])).trivial
        except ValueError as error:
            assert "\n" not in str(error)
    assert compiled > 50


@pytest.mark.parametrize(
    "text",
    [
        "!5 U 3",
        "F3",
        "F (1 & F 2",
        "F 1 F 2",
        "key U door",
        "not b U a",
        "key and F door",
        "f a & g !b",
        "F red key",
        "3 U",
        "<> a",
    ],
)
def test_formulas_and_near_misses_look_like_formulas(text):
    assert looks_like_formula(text)


@pytest.mark.parametrize(
    "text",
    [
        "Reach token 3 without touching 5",
        "Go to 3!",
        "Go and fetch 3",
        "Visit 3 -> 5 -> 7",
        "First, reach 3 & 5 (in any order)",
        "3 or 5, then 7",
        "Don't touch 5 & get to 3",
        "Reach G and then F",
        "5 is deadly! Get to 3!",
        "",
    ],
)
def test_english_does_not(text):
    assert not looks_like_formula(text)
