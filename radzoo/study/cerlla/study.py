"""The study's runs, tables and plots."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any

from radzoo.language.embedders import make_embedder
from radzoo.study.cerlla.plots import draw_convergence, draw_generalisation, draw_sample_efficiency
from radzoo.study.cerlla.runs import (
    GRU,
    ORACLE,
    OURS,
    PUBLISHED,
    SENTENCE,
    SETS,
    THRESHOLD,
    RoomRun,
    by_agent,
)
from radzoo.study.report import Block, Plot, Table, mean_and_range
from radzoo.study.runner import Study

_ROUNDING = 6_400  # ten iterations of a DQN


@dataclass
class CerllaStudy(Study[RoomRun]):
    """The study's settings; see `radzoo cerlla-study --help`. Seed 0 is left to the releases."""

    out: Path
    seeds: int
    splits: int
    total_steps: int
    threshold_steps: int
    episodes: int
    chat: str | None = None
    server: str | None = None
    reasoning_tokens: int = 0
    embedder: str | None = None

    def stages(self) -> Iterator[tuple[str, list[RoomRun]]]:
        """Pretraining, the parsers over it, and baselines with as many steps as both took."""
        seeds = range(1, self.seeds + 1)
        splits = range(1, self.splits + 1)
        embedding: dict[str, Any] = {}
        if self.embedder is not None:
            width = make_embedder(self.embedder).embed(["pick up a key"]).shape[1]
            embedding = {"model.embedder": self.embedder, "model.dim": width}
        oracles = [self._dqn(ORACLE, "babyai-wvf", seed, False, self.total_steps) for seed in seeds]
        yield "Pretraining", oracles

        def parser(agent: str, seed: int, held_out: bool, **settings: Any) -> RoomRun:
            values = oracles[(seed - 1) % len(oracles)]
            settings["evaluation_episodes"] = self.episodes
            return RoomRun(self.out, agent, "cerlla", seed, held_out, settings, values)

        ours = [parser(OURS, seed, held_out) for seed in splits for held_out in (False, True)]
        threshold: dict[str, Any] = {"trial": "threshold", "total_steps": self.threshold_steps}
        others = [parser(THRESHOLD, seed, False, **threshold) for seed in seeds]
        if self.chat is not None:
            published = threshold | {"chat": self.chat, "server": self.server}
            published["reasoning_tokens"] = self.reasoning_tokens
            others += [parser(PUBLISHED, s, h, **published) for s in seeds for h in (False, True)]
        yield "Parsers", ours + others

        parsing = max(run.result["steps"] for run in ours)
        steps = self.total_steps + _ROUNDING * math.ceil(parsing / _ROUNDING)
        kinds = [(GRU, "babyai-gru", {}), (SENTENCE, "babyai-mpnet", embedding)]
        baselines = [
            self._dqn(agent, config, seed, held_out, steps, **settings)
            for seed in seeds
            for held_out in (False, True)
            for agent, config, settings in kinds
        ]
        yield "Baselines", baselines

    def report(self, runs: list[RoomRun]) -> list[Block]:
        """A table for each set of missions, and a plot for each experiment."""
        blocks: list[Block] = [
            "# CERLLA's experiments",
            "Each score is the mean over runs, with their range, in minigrid on unseen layouts. "
            "Equivalent is the share of missions read as an expression that wants exactly the "
            "goals that pay. The curves come from the batched rooms.",
        ]
        for (held_out, missions), title in SETS.items():
            chosen = [run for run in runs if run.held_out == held_out]
            blocks += [f"## {title}", _table(chosen, missions)]
        return [
            *blocks,
            "## Figures",
            Plot("sample-efficiency", "Sample efficiency", draw_sample_efficiency(runs)),
            Plot("convergence", "Convergence", draw_convergence(runs)),
            Plot("generalisation", "Generalisation", draw_generalisation(runs)),
        ]

    def _dqn(
        self, agent: str, config: str, seed: int, held_out: bool, steps: int, **settings: Any
    ) -> RoomRun:
        settings |= {"total_steps": steps, "anneal_steps": steps}
        settings["evaluation_episodes"] = self.episodes
        return RoomRun(self.out, agent, config, seed, held_out, settings)


def _table(runs: list[RoomRun], missions: str) -> Table:
    rows = []
    for agent, own in by_agent(runs).items():
        steps = mean(run.pretraining_steps for run in own), mean(run.result["steps"] for run in own)
        row = [agent, str(len(own)), " + ".join(f"{count:,.0f}" for count in steps if count)]
        for name in ("success", "equivalent"):
            values: list[Any] = [run.result["metrics"][missions].get(name) for run in own]
            row.append("-" if None in values else mean_and_range(values))
        rows.append(row)
    return Table(["Agent", "Runs", "Steps", "Success", "Equivalent"], rows)
