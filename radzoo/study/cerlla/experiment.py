"""One training run of the study, with its learning curve and its final scores."""

import re
from pathlib import Path
from typing import Any

from radzoo import __version__
from radzoo.bundled import CONFIGS
from radzoo.cerlla.module import TEST_SEED, VALIDATION_SEED
from radzoo.cerlla.world_values import WorldValues
from radzoo.language.cache import digest
from radzoo.modules.launcher.resuming import fit_in_folder
from radzoo.study.runner import StoredRun, TimedPoints
from radzoo.zoo.export import export

_CURVE_EPISODES, _GROWTH = 486, 1.4


class Experiment(StoredRun):
    """A run, in a folder named after all that shapes it.

    Args:
        out: The study's folder.
        agent: What the report calls it.
        config: The bundled config.
        seed: The run's seed, and its split's.
        held_out: Whether half of the missions are held out.
        settings: Overrides of the model's settings.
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
        values: "Experiment | None" = None,
    ) -> None:
        self.agent, self.seed, self.held_out, self.values = agent, seed, held_out, values
        self.arguments = ["--config", config, f"--seed_everything={seed}"]
        self.arguments += [f"--data.split={seed}"] * held_out
        self.arguments += [f"--model.{k}={v}" for k, v in settings.items() if v is not None]
        config_text = (CONFIGS / f"{config}.yaml").read_text("utf-8")
        identity = digest(__version__, self.arguments, config_text, values and values.folder.name)
        name = "-".join(re.findall(r"[a-z0-9]+", agent.lower()))
        self.folder = (
            out / "runs" / f"{name}_{'split' if held_out else 'all'}_{seed}_{identity[:12]}"
        )

    @property
    def pretraining_steps(self) -> int:
        """The steps that were spent before this run began."""
        return 0 if self.values is None else self.values.result()["steps"]

    def _train_and_score(self) -> dict[str, Any]:
        arguments = [*self.arguments, "--trainer.enable_progress_bar=false"]
        arguments.append("--trainer.limit_val_batches=0")
        if self.values is not None:
            arguments.append(f"--model.init_from={self.values.folder / 'model'}")
        curve = _Curve(first_mark=2_000 if self.values is None else 1)
        module = fit_in_folder(arguments, self.folder, [curve])
        if isinstance(module.model, WorldValues) and not (self.folder / "model").exists():
            export(self.folder, self.folder / "model")
        return {
            "steps": module.steps_done,
            "seconds": curve.seconds,
            "curve": curve.points,
            "scores": _scores(module, TEST_SEED, batched=False),
        }


class _Curve(TimedPoints):
    """Scores the agent at steps that are spaced evenly on a log scale, and at the end."""

    def __init__(self, first_mark: int) -> None:
        super().__init__()
        self.first_mark = first_mark

    def on_train_epoch_end(self, trainer: Any, module: Any) -> None:
        mark = _GROWTH * self.points[-1]["steps"] if self.points else self.first_mark
        last = trainer.should_stop or module.iteration == trainer.max_epochs
        if last or module.steps_done >= mark:
            scores = _scores(module, VALIDATION_SEED, batched=True, episodes=_CURVE_EPISODES)
            self.points.append({"steps": module.steps_done, **scores})


def _scores(module: Any, seed: int, **options: Any) -> dict[str, Any]:
    sets = {"training": module.datamodule.training}
    if module.datamodule.split is not None:
        sets["held out"] = module.datamodule.scored
    return {name: module.score(missions, seed, **options) for name, missions in sets.items()}
