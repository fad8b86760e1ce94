"""Two ways to verify candidate expressions, with rollouts as the only supervision."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
import torch

from radzoo.cerlla.composition import Composer
from radzoo.cerlla.episodes import ReadingActor, look, play_out
from radzoo.cerlla.expressions import LOGIC, Expression, short_expressions
from radzoo.cerlla.room_network import DISCOUNT, LOWEST_VALUE
from radzoo.envs.babyai.missions import ALL_MISSIONS, ATTRIBUTES, GOALS, mission_tasks
from radzoo.envs.babyai.rooms import GOAL_REWARD, STEP_REWARD, Flags, Indices
from radzoo.envs.babyai.world import RoomWorld
from radzoo.envs.product import Product
from radzoo.rl.actors import Actor
from radzoo.tasks.tracker import Labels


class Verdict(NamedTuple):
    """The expressions that passed a trial, and the environment steps that it took."""

    passed: list[Expression]
    steps: int


class ThresholdTrial:
    """As published: each candidate plays its own episodes, and passes if enough of them succeed.

    Args:
        agent: Composes and follows the candidates.
        episodes: How many each candidate plays.
        threshold: The share that must succeed.
    """

    def __init__(self, agent: Composer, episodes: int = 100, threshold: float = 0.92) -> None:
        self.agent = agent
        self.episodes = episodes
        self.threshold = threshold

    def __call__(
        self, mission: int, candidates: Sequence[Expression], rng: np.random.Generator
    ) -> Verdict:
        """Tries the candidates on a mission, given by its number."""
        if not candidates:
            return Verdict([], 0)
        tasks = mission_tasks([ALL_MISSIONS[mission]] * len(candidates))
        chosen = np.arange(len(candidates)).repeat(self.episodes)
        played = play_out(RoomWorld(), tasks, ReadingActor(self.agent, candidates), chosen, rng)
        shares = (played.outcomes > 0).reshape(-1, self.episodes).mean(1)
        passed = [c for c, share in zip(candidates, shares, strict=True) if share >= self.threshold]
        return Verdict(passed, int(played.steps.sum()))


class EvidenceTrial:
    """Every episode counts for every candidate, and the trial stops once it is decided.

    An expression says of each goal whether it is right, so one pick-up refutes all that said
    otherwise. The candidates compete with every expression of one or two symbols, and each episode
    goes for the object that is expected to refute the most of them for its steps. The last one left
    passes.

    Args:
        agent: Its value functions show which goals each symbol wants, and how to reach them.
        episodes: The most that one trial plays.

    Attributes:
        evidence: For each mission tried, whether each goal that was reached was right. It outlasts
            a trial, so a later one goes on from it.
    """

    def __init__(self, agent: Composer, episodes: int = 100) -> None:
        self.agent = agent
        self.episodes = episodes
        self.evidence: dict[int, dict[int, bool]] = {}
        self._desired = agent.desired_goals()
        self._rivals = {rival: self._claims(rival) for rival in short_expressions(agent.symbols)}

    def __call__(
        self, mission: int, candidates: Sequence[Expression], rng: np.random.Generator
    ) -> Verdict:
        """Tries the candidates on a mission, given by its number."""
        entrants = {candidate: self._claims(candidate) for candidate in candidates} | self._rivals
        claims, meaning = np.unique(list(entrants.values()), axis=0, return_inverse=True)
        # The first candidate is as likely as all the rest. That steers episodes, not the verdict.
        prior = np.ones(len(claims))
        prior[meaning[0]] = len(claims) if candidates else 1
        evidence = self.evidence.setdefault(mission, {})
        task = mission_tasks([ALL_MISSIONS[mission]])
        steps = 0
        for played in range(self.episodes + 1):
            alive = (claims[:, list(evidence)] == list(evidence.values())).all(1)
            if alive.sum() <= 1 or played == self.episodes:
                break
            chance = np.average(claims[alive], 0, prior[alive])
            for_it = claims[alive].sum(0)
            refuted = chance * (alive.sum() - for_it) + (1 - chance) * for_it
            seeker = _GoalSeeker(self.agent, refuted)
            episode = play_out(RoomWorld(), task, seeker, np.zeros(1, np.int64), rng)
            steps += int(episode.steps[0])
            if seeker.reached is not None:
                evidence[seeker.reached] = bool(episode.outcomes[0] > 0)
        passed = [e for e, m in zip(entrants, meaning, strict=True) if alive[m]]
        return Verdict(passed if alive.sum() == 1 else [], steps)

    def _claims(self, expression: Expression) -> Flags:
        return expression.evaluate(self._desired.__getitem__, LOGIC)


class _GoalSeeker(Actor):
    """Goes for the object that is worth the most for its steps, or the nearest if none is."""

    def __init__(self, agent: Composer, worth: np.ndarray) -> None:
        self.agent = agent
        self.worth = worth
        self.reached: int | None = None
        self._goal: int | None = None

    @torch.no_grad()
    def act(self, product: Product, copies: Indices) -> Indices:
        pictures = look(product, copies, self.agent.device)
        q_max = self.agent.bounds(pictures)[0, 0].float().cpu().numpy()
        if self._goal is None:
            values = q_max.max(1)
            nearness = np.clip((values - LOWEST_VALUE) / (GOAL_REWARD - LOWEST_VALUE), 1e-6, 1)
            distance = 1 + np.log(nearness) / np.log(DISCOUNT)
            worth = np.where(values > STEP_REWARD, self.worth, 0)
            self._goal = int(((worth + 1e-6) / distance).argmax())
        return q_max[[self._goal]].argmax(1)

    def follow(self, labels: Labels) -> None:
        if labels.any():
            self.reached = GOALS.index(tuple(compress(ATTRIBUTES, labels[0])))
