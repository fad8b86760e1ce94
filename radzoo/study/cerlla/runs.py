"""One run of the study: a pretraining, a parser or a baseline."""

import re
from pathlib import Path
from typing import Any

from radzoo.cerlla.module import TEST_SEED, VALIDATION_SEED
from radzoo.cerlla.world_values import WorldValues
from radzoo.study.run import Metrics, Run
from radzoo.zoo.export import export

ORACLE = "Oracle"
OURS = "CERLLA"
THRESHOLD = "CERLLA, threshold trial"
PUBLISHED = "CERLLA, as published"
GRU = "DQN, GRU"
SENTENCE = "DQN, sentence embedding"
SETS = {
    (False, "training"): "All 162 missions",
    (True, "training"): "The 81 training missions of a split",
    (True, "held out"): "The 81 held-out missions",
}
_CURVE_EPISODES = 486
_GROWTH = 1.4


class RoomRun(Run):
    """Trains an agent of the BabyAI room, and evaluates it in minigrid.

    Args:
        out: The study's folder.
        agent: What the report calls it.
        config: The bundled config.
        seed: The run's seed, and its split's.
        held_out: Whether half of the missions are held out.
        settings: Overrides of the module's settings.
        values: The pretraining whose world value functions a parser uses.
    """

    def __init__(
        self,
        out: Path,
        agent: str,
        config: str,
        seed: int,
        held_out: bool,
        settings: dict[str, Any],
        values: "RoomRun | None" = None,
    ) -> None:
        self.agent = agent
        self.seed = seed
        self.held_out = held_out
        self.values = values
        overrides = {f"model.{name}": value for name, value in settings.items()}
        overrides |= {"seed_everything": seed, "data.split": seed if held_out else None}
        inputs = []
        locations = {}
        if values is not None:
            inputs.append(values.folder.name)
            locations["model.init_from"] = values.folder / "model"
            locations["model.server"] = overrides.pop("model.server", None)
        words = "-".join(re.findall(r"[a-z0-9]+", agent.lower()))
        name = f"{words}_{'split' if held_out else 'all'}_{seed}"
        super().__init__(out, name, config, overrides, inputs, locations)

    @property
    def pretraining_steps(self) -> int:
        """The steps that were spent before this run began."""
        return 0 if self.values is None else self.values.result["steps"]

    def curve_point(self, module: Any, curve: list[Metrics]) -> Metrics | None:
        """Evaluates at steps that are spaced evenly on a log scale, and at the end."""
        first = 2_000 if self.values is None else 1
        due = _GROWTH * curve[-1]["steps"] if curve else first
        last = module.trainer.should_stop or module.iteration == module.trainer.max_epochs
        if last or module.steps_done >= due:
            return _metrics(module, VALIDATION_SEED, batched=True, episodes=_CURVE_EPISODES)
        return None

    def evaluate(self, module: Any) -> dict[str, Metrics]:
        """Plays in minigrid. World value functions are also exported, for the parsers."""
        if isinstance(module.model, WorldValues) and not (self.folder / "model").exists():
            export(self.folder, self.folder / "model")
        return _metrics(module, TEST_SEED, batched=False)

    def describe(self, set_name: str) -> dict[str, Any]:
        """The agent, the seed, what they cost, and the set."""
        return {
            "agent": self.agent,
            "seed": self.seed,
            "pretraining_steps": self.pretraining_steps,
            "steps": self.result["steps"],
            "seconds": round(self.result["seconds"], 1),
            "missions": SETS[self.held_out, set_name],
        }


def by_agent(runs: list[RoomRun]) -> dict[str, list[RoomRun]]:
    """Returns each agent's runs."""
    return {run.agent: [each for each in runs if each.agent == run.agent] for run in runs}


def _metrics(module: Any, seed: int, **options: Any) -> dict[str, Metrics]:
    sets = {"training": module.datamodule.training}
    if module.datamodule.split is not None:
        sets["held out"] = module.datamodule.scored
    return {name: module.score(missions, seed, **options) for name, missions in sets.items()}
