"""CERLLA's loop: pick a mission, get candidates, try them, and keep what passes."""

import copy
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from radzoo.cerlla.agent import Cerlla
from radzoo.cerlla.expressions import Expression
from radzoo.cerlla.proposers import Proposer
from radzoo.cerlla.store import ExampleStore
from radzoo.cerlla.trials import EvidenceTrial, ThresholdTrial
from radzoo.envs.babyai.missions import GROUPED_MEANINGS, mission_number


class ParserLoop:
    """Teaches an agent what missions mean. It has no gradients, and is told no meaning.

    Args:
        agent: The agent, whose examples and local parser follow the store.
        missions: The missions to learn from.
        proposer: Suggests candidates.
        trial: Verifies them.
        candidates: How many to ask for at each visit.
        seed: With a visit's number, fixes all that is random in it.

    Attributes:
        store: The verified pairs, beginning with those that the agent has.
        counts: The "visits", environment "steps", and "valid" and "invalid" candidates so far.
    """

    def __init__(
        self,
        agent: Cerlla,
        missions: Sequence[str],
        proposer: Proposer,
        trial: EvidenceTrial | ThresholdTrial,
        candidates: int = 10,
        seed: int = 0,
    ) -> None:
        self.agent = agent
        self.missions = missions
        self.proposer = proposer
        self.trial = trial
        self.candidates = candidates
        self.seed = seed
        self.counts = Counter(visits=0, steps=0, valid=0, invalid=0)
        self._restore(agent.examples)

    @property
    def pending(self) -> list[str]:
        """The missions still worth a visit. A threshold can pass a wrong reading, so all stay."""
        if isinstance(self.trial, ThresholdTrial):
            return list(self.missions)
        unsettled = [mission for mission in self.missions if mission not in self.store]
        # A trial needs the truth among its candidates, and groupings are made of learned words.
        return [mission for mission in unsettled if mission not in GROUPED_MEANINGS] or unsettled

    def visit(self) -> None:
        """One turn of the loop, on a pending mission drawn at random, if there is one."""
        if not (pending := self.pending):
            return
        rng = np.random.default_rng([self.seed, self.counts["visits"]])
        mission = pending[rng.integers(len(pending))]
        seed = int(rng.integers(2**31))
        candidates, invalid = self.proposer.propose(mission, self.store, self.candidates, seed)
        passed, steps = self.trial(mission_number(mission, grouped=True), candidates, rng)
        for expression in passed:
            self.store.offer(mission, expression)
        if passed:
            self.agent.study(self.store)
        self.counts.update(visits=1, steps=steps, valid=len(candidates), invalid=invalid)

    def state_dict(self) -> dict[str, Any]:
        """All that it has found, as plain data."""
        state = {"examples": self.agent.examples, "counts": dict(self.counts)}
        if isinstance(self.trial, EvidenceTrial):
            state["evidence"] = self.trial.evidence
        return copy.deepcopy(state)

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Takes back what `state_dict` gave."""
        self.counts = Counter(state["counts"])
        self._restore(state["examples"])
        if isinstance(self.trial, EvidenceTrial):
            self.trial.evidence = state["evidence"]

    def _restore(self, examples: dict[str, str]) -> None:
        parsed = {m: Expression.parse(text, self.agent.symbols) for m, text in examples.items()}
        self.store = ExampleStore(parsed)
        self.agent.study(self.store)
