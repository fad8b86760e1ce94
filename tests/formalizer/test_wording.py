import re
from random import Random

import pytest

from radzoo.formalizer.grammar import rule_file
from radzoo.formalizer.inflection import inflect
from radzoo.formalizer.refusal import REASONS
from radzoo.formalizer.wording import held_out_examples, training_example
from radzoo.tasks import english


@pytest.fixture(scope="module")
def examples():
    rng = Random(0)
    return [training_example(rng) for _ in range(5000)]


def test_texts_are_varied_and_whole(examples):
    assert len({example.masked.text for example in examples}) > 4800
    assert {example.refusal for example in examples} == {None, *REASONS}
    assert not [example.text for example in examples if re.search("[<~|@\0]", example.text)]


def test_meanings_agree_with_the_exact_reader(examples):
    compared = 0
    for example in examples:
        try:
            task = english.read(example.text, example.alphabet)
        except ValueError:
            continue
        compared += 1
        assert task == example.task, example.text
    assert compared > 25


@pytest.mark.parametrize("split", ["validation", "test"])
def test_held_out_families_are_not_in_training(split, examples):
    training = "\n".join(example.text for example in examples)
    for family, members in held_out_examples(split, 30).items():
        marker = re.compile(rf"\b({rule_file('held_out')[split][family]['marker']})", re.IGNORECASE)
        assert marker.search(training) is None
        # A typing mistake can spoil the odd marker.
        assert sum(bool(marker.search(member.text)) for member in members) >= 27, family


@pytest.mark.parametrize(
    "forms",
    [
        "go goes going gone",
        "step steps stepping stepped",
        "move moves moving moved",
        "hurry hurries hurrying hurried",
        "see sees seeing seen",
        "visit visits visiting visited",
        "be is being been",
    ],
)
def test_inflection(forms):
    verb = forms.split()[0]
    assert [inflect(verb, form) for form in ("base", "s", "ing", "ed")] == forms.split()
