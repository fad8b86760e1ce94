import random

import pytest

from radzoo import Task
from radzoo.tasks import RADSampler
from radzoo.tasks.english import MAX_CHARACTERS, NotUnderstoodError, describe, read
from radzoo.tasks.prose.phrases import PHRASES

LETTERS = list("abcd")


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        ("Reach token a without touching b", "!b U a"),
        ("go to a then b", "F (a & F b)"),
        ("Go to tokens a or b while avoiding tokens c and d", "(!c & !d) U (a | b)"),
        ("go to tokens a, b, and c, respectively.", "F (a & F (b & F c))"),
        ("Visit a and b in order, avoiding c", "F (a & F b) & G !c"),
        ("Visit both a and b, in any order", "F a & F b"),
        ("go to any of a, b, c", "F (a | b | c)"),
        ("Go to a or go to b", "F a | F b"),
        ("Please reach a but don’t touch b or c!", "(!b & !c) U a"),  # noqa: RUF001
        ("Reach a and avoid both b and c", "(!b & !c) U a"),
        ("Avoid b and reach a", "!b U a"),
        ("While avoiding b, go to a.", "!b U a"),
        ("Go to a. Avoid b.", "!b U a"),
        ("Go to a. If you touch b, you fail.", "!b U a"),
        ("Avoid b until you reach a, then go to c", "!b U (a & F c)"),
        ("Go to a while avoiding b, then go to c", "!b U (a & F c)"),
        ("First, go to a. Next, go to b. Finally, go to c.", "F (a & F (b & F c))"),
        ("go to a followed by b", "F (a & F b)"),
        ("go to a then b, but never touch c", "F (a & F b) & G !c"),
        ("Never touch c. Go to a and then to b.", "F (a & F b) & G !c"),
        ("go to a then b while avoiding c at all times", "F (a & F b) & G !c"),
        ("Success.", None),
    ],
)
def test_plain_sentences(text, formula):
    task = read(text, LETTERS)
    assert task == Task.from_formula(formula, LETTERS) if formula else task.achieved


def test_a_ban_binds_to_its_own_clause():
    task = read("Go to 1, then go to 2 while avoiding 3")
    assert task.accepts("312")
    assert not task.accepts("132")


def test_number_words_and_bare_names():
    assert read("go to token seven") == read("go to 7")
    names = ["red key", "Café", "salt and pepper"]
    expected = read('Go to "red key" while avoiding "Café" and "salt and pepper"', names)
    assert read("go to the RED  key avoiding cafe\u0301 and salt and pepper", names) == expected
    assert read("go to “Red Key” avoiding café, salt and pepper", names) == expected


@pytest.mark.parametrize(
    "change",
    [
        str.upper,
        str.lower,
        lambda text: text.removesuffix("."),
        lambda text: "\ufeff \t" + text.replace(" ", " \r\n\u00a0").replace(",", " , ") + "\n",
        lambda text: text.replace(", ", ","),
        '"{}"'.format,
        "“{}”".format,
        "'{}'".format,
        lambda text: f'"{text[:-1]}".',
    ],
)
@pytest.mark.parametrize("alphabet", [10, ["red key", "then", "Café", "lava"]])
def test_case_spacing_and_quotation_marks_do_not_matter(change, alphabet):
    for seed, task in enumerate(RADSampler(alphabet).sample(30, seed=0)):
        assert read(change(describe(task, seed)), alphabet) == task


@pytest.mark.parametrize(
    "text",
    [
        "",
        "go to",
        "go to 1 and 2",
        "go to 1, 2",
        "go to 1 or 2 and 3",
        "go to 1 or 2 in that order",
        "go to 1 and 1 in any order",
        "go to 1 then 2 in any order",
        "go to 1 twice",
        "go to 1 before 2",
        "go to 2 after 1",
        "go to 1.5",
        "go to -1",
        "do not go to 1",
        "avoid 3",
        "go to 1. go to 2.",
        "go to 1 then 2 while avoiding 3",
        "go to 1, then go to 2, avoiding 3",
        "go to 1, avoid 2, then go to 3",
        "while avoiding 3, go to 1, then go to 2",
        "go to 1 while avoiding 2 and then 3",
        "go to 1 then 2. avoid 3.",
        "go to 1. never touch 3. then go to 2.",
        "go to 1 without touching both 2 and 3",
        "go to 1 while avoiding one of 2 and 3",
        "go to 1 then go to 2, or go to 3",
        "go to 1 then 2 (if you touch 5, start over)",
        "go to all tokens except 3",
        "Step 1: go to 1, then go back to step 4.",
        "Step 2: go to 1.",
        "go to 12 and whistle a tune",
        'go to "1',
    ],
)
def test_doubtful_or_unknown_wording_is_refused(text):
    with pytest.raises(NotUnderstoodError):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        "Go to 1 and then 2, or 3 and then 4.",
        "Go to 1 then 2 or 3 then 4",
        "Go to 1, then 2, or 3, then 4",
        "Go to 1 and then go to 2, or 3 and then go to 4",
        "Go to 1 followed by 2 or 3 followed by 4",
        "Go to 1 and then 2, or 3",
        "Go to 1, or 2 and then 3",
        "Go to 1 then 2 or 3, or 4, then 5",
        "Go to either 1 and then 2 or 3",
        "Go to 1 while avoiding 2, or 3",
        "Go to 1 while avoiding 2, and 3",
        "Go to 1, or 2 while avoiding 3",
        "Avoid 1 until you reach 2, or 3",
        "Go to any token other than 1, or 2",
    ],
)
def test_a_conjunction_of_unknown_reach_is_refused(text):
    with pytest.raises(NotUnderstoodError, match="unclear"):
        read(text)


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        ("Go to a, then b or c, then d", "F (a & F ((b | c) & F d))"),
        ("Go to a then either b or c then d", "F (a & F ((b | c) & F d))"),
        ("Go to a and then go to b or c and then go to d", "F (a & F ((b | c) & F d))"),
        ("Go to a, b, or c, then go to d", "F ((a | b | c) & F d)"),
        ("Go to a, or b, or c, but avoid d", "!d U (a | b | c)"),
        ("Go to a, or b. Then go to d.", "F ((a | b) & F d)"),
        ("Either go to a and then go to b, or go to c", "F (a & F b) | F c"),
    ],
)
def test_a_conjunction_whose_reach_is_marked_is_read(text, formula):
    assert read(text, LETTERS) == Task.from_formula(formula, LETTERS)


@pytest.mark.parametrize(
    ("text", "alphabet", "cause"),
    [
        ("go to token 12", None, "unknown symbol '12'"),
        ("go to twelve while avoiding 3", None, "unknown symbol '12'"),
        ("go to token z", LETTERS, "unknown symbol 'z'"),
        ("go to the garden", ["kitchen"], "unknown symbol 'garden'"),
        ("go to kitchen then kitchn", ["kitchen"], "unknown symbol 'kitchn'"),
        ("go to kitchen or garden", ["kitchen"], "unknown symbol 'garden'"),
        ("go to kitchen, then the garden", ["kitchen"], "unknown symbol 'garden'"),
        ("go to 1 while avoiding 1", None, "contradicts itself.*'1'"),
        ("go to 1 or 2 while avoiding 2", None, "contradicts itself.*'2'"),
        ("go to 1 then 2. never touch 2", None, "contradicts itself.*'2'"),
        ("go to 1, then start over", None, "no way to complete"),
        ("x" * (MAX_CHARACTERS + 1), None, "longer than"),
        (f"go to {', '.join(map(str, range(60)))} in any order", 60, "too large"),
        (None, None, "is text"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_understood_but_wrong(text, alphabet, cause):
    with pytest.raises(ValueError, match=cause) as raised:
        read(text, alphabet)
    assert not isinstance(raised.value, NotUnderstoodError)


@pytest.mark.parametrize("ending", [". After that, halt.", " then celebrate", " and stop"])
def test_a_verb_is_not_called_an_unknown_symbol(ending):
    with pytest.raises(NotUnderstoodError):
        read("Go to the kitchen while avoiding lava" + ending, ["kitchen", "lava"])


def test_no_wording_means_two_things():
    wordings = [wording for phrase in PHRASES for wording in set(phrase.known)]
    assert len(wordings) == len(set(wordings))


def test_no_word_is_skipped():
    for seed, task in enumerate(RADSampler().sample(20, seed=0)):
        words = describe(task, seed).split()
        for index in range(len(words) + 1):
            with pytest.raises(NotUnderstoodError):
                read(" ".join([*words[:index], "maybe", *words[index:]]))


def test_only_value_errors_come_out_of_damaged_text():
    rng = random.Random(0)
    tasks = RADSampler(max_stages=3).sample(200, seed=0)
    tasks += [join for a, b in zip(tasks[:20], tasks[20:], strict=False) for join in (a & b, a | b)]
    pieces = [phrase.written[0] for phrase in PHRASES]
    pieces += [*"0123", "9" * 5000, '"', "\\", "“", "\0", "\ud800", "²", "٣", '"\\u"', '""']
    understood = 0
    for seed in range(5000):
        words = describe(rng.choice(tasks), seed).split()
        for _ in range(rng.randint(1, 2)):
            start = rng.randint(0, len(words))
            words[start : start + rng.randint(0, 3)] = rng.choices(pieces, k=rng.randint(0, 2))
        try:
            understood += isinstance(read(" ".join(words)), Task)
        except ValueError as error:
            assert len(str(error)) < 400
    assert 100 < understood < 2500
