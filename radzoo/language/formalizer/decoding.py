"""From the network's probabilities to a plan, with the chance that the plan is right."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from radzoo.language.formalizer.mentions import Masked
from radzoo.language.formalizer.plan import Plan, Role, group_steps
from radzoo.language.formalizer.refusal import REASONS, RefusalError

Probabilities = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Beliefs:
    """The network's probabilities for one text of M mentions.

    Attributes:
        verdict: That the text can be read, then each of `REASONS` why not.
        roles: `[M, Role]`.
        links: `[M, M, Link]`.
        guards: `[M, M, 2]`: no, then yes.
    """

    verdict: Probabilities
    roles: Probabilities
    links: Probabilities
    guards: Probabilities


def decode(masked: Masked, beliefs: Beliefs) -> tuple[Plan, float]:
    """The likeliest plan, and the probability of the least certain decision in it."""
    if verdict := int(beliefs.verdict.argmax()):
        raise RefusalError(list(REASONS.values())[verdict - 1])
    roles = beliefs.roles.argmax(-1)
    links, guards = beliefs.links.argmax(-1), beliefs.guards.argmax(-1).astype(np.bool_)
    goals, hazards = (np.flatnonzero(roles == role).tolist() for role in (Role.GOAL, Role.HAZARD))
    # A step's first mention speaks for it, so whatever another mention denies counts as doubt.
    steps = group_steps(goals, links)
    head = {goal: step for step, members in steps.items() for goal in members}
    chances = [beliefs.verdict[0], *beliefs.roles.max(-1)]
    for goal in goals:
        chances += [beliefs.links[a, goal, links[head[a], head[goal]]] for a in goals if a < goal]
        chances += [beliefs.guards[h, goal, int(guards[h, head[goal]])] for h in hazards]
    symbols = tuple(mention.symbol for mention in masked.mentions)
    return Plan(symbols, roles, links, guards), float(min(chances))
