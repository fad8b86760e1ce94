"""Two ways to verify candidate expressions, with rollouts as the only supervision."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from radzoo.cerlla.composition import Composer
from radzoo.cerlla.episodes import look, play_out
from radzoo.cerlla.expressions import LOGIC, Expression, short_expressions
from radzoo.cerlla.room_network import DISCOUNT, LOWEST_VALUE
from radzoo.envs.babyai.rooms import GOAL_REWARD, NO_GOAL, STEP_REWARD, Flags, Rooms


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
        self.agent, self.episodes, self.threshold = agent, episodes, threshold

    def __call__(
        self, mission: int, candidates: Sequence[Expression], rng: np.random.Generator
    ) -> Verdict:
        """Tries the candidates on a mission, given by its number."""
        readings = [candidate for candidate in candidates for _ in range(self.episodes)]
        endings = play_out(self.agent, Rooms(np.full(len(readings), mission), rng), readings)
        shares = endings.paid.reshape(-1, self.episodes).mean(1)
        passed = [c for c, share in zip(candidates, shares, strict=True) if share >= self.threshold]
        return Verdict(passed, int(endings.steps.sum()))


class EvidenceTrial:
    """Every episode counts for every candidate, and the trial stops once it is decided.

    An expression says of each goal whether it pays, so one pick-up refutes all that said otherwise.
    The candidates compete with every expression of one or two symbols, and each episode goes for
    the object that is expected to refute the most of them for its steps. The last one left passes.

    Args:
        agent: Its value functions show which goals each symbol wants, and how to reach them.
        episodes: The most that one trial plays.

    Attributes:
        evidence: For each mission tried, whether each goal that was reached paid. It outlasts a
            trial, so a later one goes on from it.
    """

    def __init__(self, agent: Composer, episodes: int = 100) -> None:
        self.agent, self.episodes = agent, episodes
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
        evidence, steps = self.evidence.setdefault(mission, {}), 0
        for played in range(self.episodes + 1):
            alive = (claims[:, list(evidence)] == list(evidence.values())).all(1)
            if alive.sum() <= 1 or played == self.episodes:
                break
            chance = np.average(claims[alive], 0, prior[alive])
            for_it = claims[alive].sum(0)
            refuted = chance * (alive.sum() - for_it) + (1 - chance) * for_it
            steps += self._experiment(Rooms(np.array([mission]), rng), refuted, evidence)
        passed = [e for e, m in zip(entrants, meaning, strict=True) if alive[m]]
        return Verdict(passed if alive.sum() == 1 else [], steps)

    def _claims(self, expression: Expression) -> Flags:
        return expression.evaluate(self._desired.__getitem__, LOGIC)

    @torch.no_grad()
    def _experiment(self, room: Rooms, worth: np.ndarray, evidence: dict[int, bool]) -> int:
        """Plays one episode to its end, for the nearest object if none would tell anything."""
        goal = None
        while True:
            q_max = self.agent.bounds(look(room, self.agent.device))[0, 0].cpu().numpy()
            if goal is None:
                values = q_max.max(1)
                nearness = np.clip((values - LOWEST_VALUE) / (GOAL_REWARD - LOWEST_VALUE), 1e-6, 1)
                distance = 1 + np.log(nearness) / np.log(DISCOUNT)
                goal = ((worth * (values > STEP_REWARD) + 1e-6) / distance).argmax()
            (reached,), (paid,), (over,) = room.step(q_max[[goal]].argmax(1))
            if reached != NO_GOAL:
                evidence[int(reached)] = bool(paid)
            if over:
                return int(room.steps[0])
