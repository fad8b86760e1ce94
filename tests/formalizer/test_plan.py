import numpy as np
import pytest

from radzoo import Task
from radzoo.formalizer.decoding import Beliefs, decode
from radzoo.formalizer.grammar import link
from radzoo.formalizer.mentions import mask
from radzoo.formalizer.plan import Link, Plan, Role
from radzoo.formalizer.refusal import RefusalError

ALPHABET = tuple("pqrs")


def plan_of(notation):
    """`p@1 !q@` is the goal p at address 1 and the hazard q at the root; * is all the others."""
    names, addresses = zip(*(word.split("@") for word in notation.split()), strict=True)
    return Plan(
        tuple(None if name[-1] == "*" else name[-1] for name in names),
        np.array([Role.HAZARD if name[0] == "!" else Role.GOAL for name in names]),
        np.array([[link(tuple(a), tuple(b)) for b in addresses] for a in addresses]),
        np.array([[b.startswith(a) for b in addresses] for a in addresses]),
    )


@pytest.mark.parametrize(
    ("notation", "formula"),
    [
        ("p@ q@ !r@", "!r U (p | q)"),
        ("p@2 q@1", "F (q & F p)"),
        ("p@1 q@2 p@3", "F (p & F (q & F p))"),
        ("p@1 !r@1 q@2 !s@2", "!(r | p) U (p & (!s U q))"),
        ("p@1 q@2 !r@", "!r U (p & (!r U q))"),
        ("p@1 !q@1 q@2", "!q U (p & F q)"),
        ("p@a q@b !r@", "(!r U p) & (!r U q)"),
        ("p@1a q@1b r@2", "F (p & F r) & F (q & F r)"),
        ("p@1 q@2x !s@2x r@2y", "!p U (p & ((!s U q) | F r))"),
        ("p@x1 q@x2 r@y s@z", "F (p & F q) | F r | F s"),
        ("p@ !*@", "!(q | r | s) U p"),
    ],
)
def test_plans_mean_what_their_formulas_do(notation, formula):
    assert plan_of(notation).compile(ALPHABET) == Task.from_formula(formula, ALPHABET)


@pytest.mark.parametrize(
    ("notation", "message"),
    [
        ("!p@", "no goal"),
        ("p@1 q@2 !q@", "both to reach and to avoid q"),
        ("p@1 !q@2", "when to avoid q"),
        ("*@", "not a named symbol"),
    ],
)
def test_broken_plans_are_refused(notation, message):
    with pytest.raises(RefusalError, match=message):
        plan_of(notation).compile(ALPHABET)


def test_a_circular_order_is_refused():
    plan = plan_of("p@1 q@2 r@3")
    plan.links[0, 2], plan.links[2, 0] = Link.AFTER, Link.BEFORE
    with pytest.raises(RefusalError, match="order"):
        plan.compile(ALPHABET)


def test_confidence_is_the_weakest_decision():
    masked, plan = mask("p or q, not r", ALPHABET), plan_of("p@ q@ !r@")
    labels = (0, 5), (plan.roles, len(Role)), (plan.links, len(Link)), (plan.guards * 1, 2)
    beliefs = Beliefs(*(np.eye(size)[label] for label, size in labels))
    assert decode(masked, beliefs)[1] == pytest.approx(1)
    # The hazard seems to guard q but not p. They are one step, so the surer opinion wins, in doubt.
    beliefs.guards[2, :2] = (0.6, 0.4), (1 / 7, 6 / 7)
    decoded, confidence = decode(masked, beliefs)
    assert decoded.compile(ALPHABET) == plan.compile(ALPHABET)
    assert confidence == pytest.approx(2 / 3)
    beliefs.verdict[:] = 0.2, 0, 0, 0.8, 0
    with pytest.raises(RefusalError, match="counts"):
        decode(masked, beliefs)
