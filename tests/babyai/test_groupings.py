import numpy as np
import pytest

import radzoo
from radzoo.cerlla.agent import Cerlla
from radzoo.cerlla.evaluation import score_missions
from radzoo.cerlla.expressions import LOGIC, Expression
from radzoo.cerlla.local_parser import LocalParser
from radzoo.cerlla.parser_loop import ParserLoop
from radzoo.cerlla.proposers import LocalProposer
from radzoo.cerlla.trials import EvidenceTrial
from radzoo.envs.babyai.missions import (
    ATTRIBUTES,
    HAS_ATTRIBUTE,
    MEANINGS,
    split_grouped_missions,
)

TRAIN, HELD_OUT = split_grouped_missions()


@pytest.fixture(scope="module")
def agent():
    return radzoo.load("cerlla-v1")


def means(agent, mission, meaning):
    truth = dict(zip(ATTRIBUTES, HAS_ATTRIBUTE, strict=True))
    wanted = Expression.parse(meaning, ATTRIBUTES).evaluate(truth.get, LOGIC)
    return np.array_equal(agent.parse(mission).evaluate(agent.desired_goals().get, LOGIC), wanted)


def test_rollouts_teach_a_grouping_that_was_refused_before(agent):
    plain = {mission: agent.examples[mission] for mission in MEANINGS}
    pupil = Cerlla(agent.values, agent.order, plain)
    with pytest.raises(ValueError, match="is grouped"):
        pupil.parse("pick up a red ball or a blue key")
    lessons = [TRAIN[0], TRAIN[18]]
    loop = ParserLoop(pupil, lessons, LocalProposer(pupil.symbols), EvidenceTrial(pupil))
    for _ in lessons:
        loop.visit()
    assert means(pupil, "pick up a red ball or a blue key", "red & ball | blue & key")
    assert means(pupil, "pick up a grey or blue ball", "(grey | blue) & ball")


def test_the_brackets_are_those_of_the_evidence_and_conflict_is_refused():
    def parser(examples):
        pairs = (MEANINGS | examples).items()
        return LocalParser({m: Expression.parse(text, ATTRIBUTES) for m, text in pairs})

    odd = {"pick up a red key or a ball": "red & (key | ball)"}
    assert str(parser(odd)("pick up a blue box or a key")) == "blue & (box | key)"
    with pytest.raises(ValueError, match="is grouped"):
        parser(odd | {"pick up a grey key or a box": "grey & key | box"})(
            "pick up a blue box or a key"
        )


def test_the_release_reads_every_held_out_grouping(agent):
    assert set(HELD_OUT).isdisjoint(agent.examples)
    assert score_missions(agent, HELD_OUT, episodes=1, batched=True)["equivalent"] == 1


@pytest.mark.parametrize(
    ("mission", "meaning"),
    [
        ("the red ball or the blue key", "red & ball | blue & key"),
        ("a ball or a blue key", "ball | blue & key"),
        ("a red or a blue key", "(red | blue) & key"),
        ("a red key or a blue key or a grey box", "(red | blue) & key | grey & box"),
        ("a key or a ball or a red box", "key | ball | red & box"),
    ],
)
def test_kinds_of_words_and_articles_decide(agent, mission, meaning):
    assert means(agent, f"pick up {mission}", meaning)


@pytest.mark.parametrize(
    "mission",
    [
        "a red key or ball",
        "a red key or green",
        "a key that is not red or blue",
        "a red object that is a key or a ball",
        "a ball or a key that is not red",
        "a box or a red or blue key",
        "a red or blue or green key",
    ],
)
def test_a_grouping_with_no_evidence_is_still_refused(agent, mission):
    with pytest.raises(ValueError, match="cannot parse"):
        agent.parse(f"pick up {mission}")
