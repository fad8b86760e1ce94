"""Scores a formalizer: how often it is right, how often wrong, and how often it refuses."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random
from typing import Any

from radzoo.language.formalizer.wording import Example, held_out_examples, refused_example
from radzoo.nn.formalizer import Formalizer
from radzoo.rl.evaluation import Scores, wilson_interval
from radzoo.tasks import Task, TaskSet
from radzoo.tasks.alphabet import Alphabet

FIGURES: list[dict[str, Any]] = []


def score_examples(model: Formalizer, examples: Sequence[Example]) -> Scores:
    return {"accuracy": 0}
