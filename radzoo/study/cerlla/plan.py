"""Which runs the study makes."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from radzoo.language.embedders import make_embedder
from radzoo.study.cerlla.experiment import Experiment

ORACLE, OURS = "Oracle", "CERLLA"
THRESHOLD, PUBLISHED = "CERLLA, threshold trial", "CERLLA, as published"
GRU, SENTENCE = "DQN, GRU", "DQN, sentence embedding"
_ROUNDING = 6_400  # ten iterations of a DQN


@dataclass(frozen=True)
class Plan:
    """The study's settings; see `radzoo cerlla-study --help`. Seed 0 is left to the releases."""

    out: Path
    seeds: int
    splits: int
    total_steps: int
    threshold_steps: int
    episodes: int
    chat: str | None = None
    server: str | None = None
    embedder: str | None = None

    def stages(self) -> Iterator[tuple[str, list[Experiment]]]:
        """Named groups of runs. Each needs those before it to have finished."""
        seeds, splits = range(1, self.seeds + 1), range(1, self.splits + 1)
        embedding: dict[str, Any] = {}
        if self.embedder is not None:
            width = make_embedder(self.embedder).embed(["pick up a key"]).shape[1]
            embedding = {"model.embedder": self.embedder, "model.dim": width}
        oracles = [self._dqn(ORACLE, "babyai-wvf", seed, False, self.total_steps) for seed in seeds]
        yield "Pretraining", oracles

        def parser(agent: str, seed: int, held_out: bool, **settings: Any) -> Experiment:
            values = oracles[(seed - 1) % len(oracles)]
            settings["evaluation_episodes"] = self.episodes
            return Experiment(self.out, agent, "cerlla", seed, held_out, settings, values)

        ours = [parser(OURS, seed, held_out) for seed in splits for held_out in (False, True)]
        threshold: dict[str, Any] = {"trial": "threshold", "total_steps": self.threshold_steps}
        others = [parser(THRESHOLD, seed, False, **threshold) for seed in seeds]
        if self.chat is not None:
            published = threshold | {"chat": self.chat, "server": self.server}
            others += [parser(PUBLISHED, s, h, **published) for s in seeds for h in (False, True)]
        yield "Parsers", ours + others

        parsing = max(run.result()["steps"] for run in ours)
        steps = self.total_steps + _ROUNDING * math.ceil(parsing / _ROUNDING)
        baselines = [(GRU, "babyai-gru", {}), (SENTENCE, "babyai-mpnet", embedding)]
        yield "Baselines", [
            self._dqn(agent, config, seed, held_out, steps, **settings)
            for seed in seeds
            for held_out in (False, True)
            for agent, config, settings in baselines
        ]  # fmt: skip

    def _dqn(
        self, agent: str, config: str, seed: int, held_out: bool, steps: int, **settings: Any
    ) -> Experiment:
        settings |= {"total_steps": steps, "anneal_steps": steps}
        settings["evaluation_episodes"] = self.episodes
        return Experiment(self.out, agent, config, seed, held_out, settings)
