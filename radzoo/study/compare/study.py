"""The comparison's runs, tables and plot."""

import hashlib
import inspect
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from radzoo.datamodules import TaskData
from radzoo.modules.fine_tuning import origins
from radzoo.modules.launcher.arguments import prepare_arguments
from radzoo.modules.launcher.process_state import training_state
from radzoo.modules.launcher.zoo_cli import ZooCLI
from radzoo.modules.ppo import PPO
from radzoo.study.compare.heads import MAX_IDS, ONE_HOT, Heads
from radzoo.study.compare.results import Results
from radzoo.study.compare.runs import ComparedRun, held_out_sets
from radzoo.study.report import Block, Plot, Table, literal
from radzoo.study.run import as_arguments
from radzoo.study.runner import Study
from radzoo.zoo.architectures import own_code

_LISTED_TASKS = 20


class Comparison(Study[ComparedRun]):
    """Trains a PPO config with each of several heads, on the same seeds.

    Args:
        out: The folder for the runs and the report.
        config: A bundled config's name, or a file.
        heads: Their names, as `Heads.spec` takes them. By default, the config's and the baselines.
        seeds: How many seeds each head gets, from 0.
        episodes: The episodes on each set of tasks; by default the config's `evaluation_episodes`.
        settings: Overrides of the config, by dotted name.

    Attributes:
        runs: Every run, seed by seed, so that more seeds leave the first runs' places as they are.
    """

    def __init__(
        self,
        out: Path,
        config: str,
        heads: Sequence[str] | None = None,
        seeds: int = 3,
        episodes: int | None = None,
        settings: dict[str, Any] | None = None,
    ) -> None:
        if seeds < 1 or (episodes is not None and episodes < 1):
            raise ValueError("the numbers of seeds and episodes must be at least 1")
        if "seed_everything" in (settings or {}):
            raise ValueError("a comparison sets seed_everything itself, from 0: give --seeds")
        self.out = out
        self.config = config
        # Each run needs a logger that keeps to its own folder, where resuming looks.
        settings = (settings or {}) | {"seed_everything": 0, "trainer.logger": True}
        cli = _built(config, settings)
        if cli.config.trainer.callbacks:  # they may watch a validation's metrics
            settings["trainer.limit_val_batches"] = cli.config.trainer.limit_val_batches
        self.episodes = episodes or cli.model.evaluation_episodes
        self._data: TaskData = cli.datamodule
        self._data.use_world(cli.model.model.world)
        configured = cli.config.model.init_args.head.as_dict()
        self._heads = Heads(configured, cli.model, self._data.task_sets("fit")["train"])
        names = list(dict.fromkeys(heads or self._heads.defaults()))
        by_head = {name: settings | {"model.head": self._heads.spec(name)} for name in names}
        inputs = {name: self._inputs(name, by_head[name]) for name in names}
        self.runs = [
            ComparedRun(out, config, by_head[name], inputs[name], name, seed, self.episodes)
            for seed in range(seeds)
            for name in names
        ]

    def stages(self) -> Iterator[tuple[str, list[ComparedRun]]]:
        """One stage, since no run needs another."""
        yield "Training", self.runs

    def report(self, runs: list[ComparedRun]) -> list[Block]:
        """A table for each metric, the curves, and the tasks that are not truly held out."""
        results = Results(runs)
        blocks: list[Block] = [f"# Task heads on {literal(self.config)}", self._method(results)]
        for metric, heading in results.metrics().items():
            blocks += [f"## {heading}", results.table(metric)]
            if len(results.heads) > 1 and metric != "violation":
                first = literal(results.heads[0])
                blocks += [f"Each head minus {first}, seed by seed:", results.differences(metric)]
        return [
            *blocks,
            "## Training",
            Plot("curves", "Training curves", results.draw_curves()),
            "Lines are means over the seeds, and bands span them.",
            "## Held-out tasks that also occur in training",
            *self._overlap(),
        ]

    def _inputs(self, head: str, settings: dict[str, Any]) -> list[Any]:
        """Digests of the tasks, the encoders and the user's code. A head that misfits raises."""
        try:
            module = _built(self.config, settings).model
        except ValueError as error:
            raise ValueError(f"with the head {head}: {error}") from None
        parts = [type(module), *own_code(module.model).values()]
        files = {inspect.getfile(part) for part in parts if part is not PPO}
        code = sorted(hashlib.sha256(Path(file).read_bytes()).hexdigest() for file in files)
        return [self._data.digests(), origins(module.model), code]

    def _method(self, results: Results) -> str:
        runs = [run for each in results.runs.values() for run in each]
        text = (
            f"Each head has {len(runs) // len(results.heads)} seed(s). A run is up to "
            f"{max(run['steps'] for run in runs):,} steps of PPO, then {self.episodes:,} episodes "
            "on each set of tasks. A cell is the mean over the seeds, and ± is half of Student's "
            f"95% interval. Training took {sum(run['seconds'] for run in runs) / 60:.1f} minutes "
            "of processor time in all."
        )
        if ONE_HOT in results.heads and self._heads.n_training_tasks > MAX_IDS:
            text += (
                f" Training meets at least {self._heads.n_training_tasks:,} tasks, of which only "
                f"the commonest {MAX_IDS:,} have one-hot ids."
            )
        return text

    def _overlap(self) -> list[Block]:
        sets = held_out_sets(self._data)
        if not sets:
            return ["The config's data has no `val` or `test`, so no score here is held out."]
        rows = []
        listed = []
        for name, tasks in sets.items():
            playable = [(place, row) for place, row in enumerate(tasks, 1) if not row.task.trivial]
            occurs = self._data.occurs_in_training(row.task for _, row in playable)
            shared = [each for each, found in zip(playable, occurs, strict=True) if found]
            rows.append([literal(name), f"{len(shared):,} of {len(playable):,}"])
            for place, row in shared[:_LISTED_TASKS]:
                title = f": {row.title}" if row.title else ""
                listed.append(f"- {literal(f'{name}, task {place}{title}')}")
            if len(shared) > _LISTED_TASKS:
                listed.append(f"- {literal(name)}: {len(shared) - _LISTED_TASKS:,} more")
        note = (
            "A task occurs in training if a training task is it or can become it. For a sampler, "
            "that is checked on 1,000 draws. The data's `exclude` keeps such tasks out of training."
        )
        table = Table(["Set", "Tasks that occur in training"], rows)
        return [note, table, "\n".join(listed)] if listed else [note, table]


def _built(config: str, settings: dict[str, Any]) -> ZooCLI:
    """What `radzoo fit` would train."""
    with training_state():
        cli = ZooCLI("fit", prepare_arguments(as_arguments(config, settings)), ())
    if not isinstance(cli.model, PPO) or not isinstance(cli.datamodule, TaskData):
        raise ValueError(f"{config} has no task head to compare: it is not PPO with TaskData")
    return cli
