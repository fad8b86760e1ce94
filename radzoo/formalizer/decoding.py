"""From the network's probabilities to a plan, with the chance that the plan is right."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from radzoo.formalizer.mentions import Masked
from radzoo.formalizer.plan import MIRRORED, Link, Plan, Role, group_steps
from radzoo.formalizer.refusal import REASONS, RefusalError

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
    # Whether an idle word is a harmless symbol or none at all hardly ever changes the task.
    idle = beliefs.roles[:, [Role.WORD, Role.HARMLESS]].sum(-1)
    chances = [beliefs.verdict[0], *np.maximum(beliefs.roles.max(-1), idle)]
    # All the mentions of a step decide together how it stands to each hazard and each other step.
    steps = group_steps(goals, links)
    for step, members in steps.items():
        chances += [beliefs.links[step, member, Link.SAME_STEP] for member in members[1:]]
        for hazard in hazards:
            guards[hazard, step], chance = _vote(beliefs.guards[hazard, members])
            chances.append(chance)
    for first, second in combinations(steps, 2):
        link, chance = _vote(beliefs.links[np.ix_(steps[first], steps[second])])
        if link == Link.SAME_STEP:
            raise RefusalError("it is not clear where one step ends and the next begins")
        links[first, second], links[second, first] = link, MIRRORED[link]
        chances.append(chance)
    symbols = tuple(mention.symbol for mention in masked.mentions)
    return Plan(symbols, roles, links, guards), float(min(chances))


def _vote(opinions: Probabilities) -> tuple[int, float]:
    """The likeliest label under the geometric mean of some distributions, and its probability."""
    mean = np.exp(np.log(opinions.reshape(-1, opinions.shape[-1]) + 1e-9).mean(0))
    return int(mean.argmax()), float(mean.max() / mean.sum())
