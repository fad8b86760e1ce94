from contextlib import suppress
from random import Random

import numpy as np
import pytest

from radzoo.cerlla.expressions import LOGIC, Expression
from radzoo.cerlla.local_parser import LocalParser, UnreadableMissionError
from radzoo.envs.babyai.missions import (
    ATTRIBUTES,
    HAS_ATTRIBUTE,
    MEANINGS,
    MISSIONS,
    split_missions,
)
from radzoo.envs.babyai.words import words

TRUTH = {mission: Expression.parse(text, ATTRIBUTES) for mission, text in MEANINGS.items()}


def goals(expression):
    expression = Expression.parse(str(expression), ATTRIBUTES)
    return expression.evaluate(
        dict(zip(ATTRIBUTES, HAS_ATTRIBUTE, strict=True)).get, LOGIC
    ).tolist()


def taught(missions):
    return LocalParser({mission: TRUTH[mission] for mission in missions})


@pytest.fixture(scope="module")
def parser():
    return taught(MISSIONS)


@pytest.mark.parametrize("seed", range(100, 105))
def test_half_of_the_missions_teach_the_other_half(seed):
    train, held_out = split_missions(seed)
    parser = taught(train)
    assert all(goals(parser(mission)) == goals(TRUTH[mission]) for mission in held_out)


def test_whole_forms_that_were_held_out_are_put_together_from_parts():
    parser = taught(MISSIONS[:144])
    assert all(goals(parser(mission)) == goals(TRUTH[mission]) for mission in MISSIONS[144:])


def test_from_few_examples_it_refuses_and_is_never_wrong():
    rng, read = Random(0), 0
    for count in [0, 1, 2, 3, 5, 8, 12, 20] * 6:
        parser = taught(rng.sample(MISSIONS, count))
        for mission in MISSIONS:
            with suppress(UnreadableMissionError):
                assert goals(parser(mission)) == goals(TRUTH[mission])
                read += 1
    assert 500 < read < 4000


def test_it_knows_no_english_beforehand():
    vocabulary = sorted({word for mission in MISSIONS for word in words(mission)})
    cipher = dict(zip(vocabulary, Random(0).sample(vocabulary, len(vocabulary)), strict=True))
    coded = {mission: " ".join(map(cipher.get, words(mission))) for mission in MISSIONS}
    train, held_out = split_missions(100)
    parser = LocalParser({coded[mission]: TRUTH[mission] for mission in train})
    assert all(goals(parser(coded[mission])) == goals(TRUTH[mission]) for mission in held_out)


def test_a_synonym_is_learned_and_a_few_wrong_pairs_are_ignored():
    examples = TRUTH | {"pick up a crimson key": TRUTH["pick up a red key"]}
    examples |= dict.fromkeys(MISSIONS[126:134], TRUTH[MISSIONS[143]])
    parser = LocalParser(examples)
    assert str(parser("pick up a ball that is not crimson")) == "ball & ~red"
    assert all(goals(parser(mission)) == goals(TRUTH[mission]) for mission in MISSIONS)


@pytest.mark.parametrize(
    ("mission", "meaning"),
    [
        ("\ufeff  PICK-UP the   gray\tKey!\r\n", "grey & key"),
        ("Pick up key, that is not red.", "key & ~red"),
        ("pick up a key or a ball", "key | ball"),
        ("pick up a red object or a key", "red | key"),
        ("pick up a key that is red", "key & red"),
        ("pick up an object that is not a box and not a key", "ball"),
        ("pick up an object that is not red and not blue", "~red & ~blue"),
    ],
)
def test_it_reads_missions_beyond_its_examples(parser, mission, meaning):
    assert goals(parser(mission)) == goals(meaning)


@pytest.mark.parametrize(
    ("mission", "cause"),
    [
        ("pick up a banana", "has not learned 'banana'"),
        ("do not pick up a key", "has not learned 'do'"),
        ("pick up a ~red key", "has not learned '~'"),
        ("pick up a !red key", "has not learned '!'"),
        ("pick up a red/blue key", "has not learned '/'"),
        ("not pick up a key", "begins 'pick up'"),
        ("", "begins 'pick up'"),
        ("pick up", "no phrase like"),
        ("pick up an object", "no phrase like"),
        ("pick up a key or", "no phrase like"),
        ("pick up a key that is not", "no phrase like"),
        ("pick up a key that is not not red", "no phrase like"),
        ("pick up a key and a red object", "no phrase like"),
        ("pick up a key that is not red or blue", "is grouped"),
        ("pick up an object that is not a key or a ball", "is grouped"),
        ("pick up an object that is not red and a key", "is grouped"),
        ("pick up a red or blue key", "is grouped"),
        ("pick up a red key or ball", "is grouped"),
        ("pick up not a red key", "is grouped"),
        ("pick up a " + "red " * 300, "at most 1000 characters"),
    ],
)
def test_what_it_cannot_know_is_refused(parser, mission, cause):
    with pytest.raises(ValueError, match=cause):
        parser(mission)


def test_random_text_raises_nothing_but_value_errors(parser):
    rng = np.random.default_rng(0)
    pieces = [*words(" ".join(MISSIONS[::20])), "_", "~", "|", "é", "\0", "\ud800"]
    read = 0
    for length in rng.integers(0, 6, 3000):
        with suppress(ValueError):
            parser("pick up " + " ".join(rng.choice(pieces, length)))
            read += 1
    assert 0 < read < 1000
