"""One run of a comparison."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from radzoo.datamodules import TaskData
from radzoo.rl.evaluation import run_episodes
from radzoo.study.run import Metrics, Run
from radzoo.tasks import TaskSet

TRAINING = "train"
CURVES = ("success", "return", "visits")


class ComparedRun(Run):
    """Trains a config with one head and one seed, then plays each of its sets of tasks.

    Args:
        out: The comparison's folder.
        config: A bundled config's name, or a file.
        settings: Overrides of the config, the head among them.
        inputs: Whatever else shapes the result.
        head: The head's name.
        seed: The seed of training and of the evaluations.
        episodes: The episodes on each set.
    """

    def __init__(
        self,
        out: Path,
        config: str,
        settings: dict[str, Any],
        inputs: Sequence[Any],
        head: str,
        seed: int,
        episodes: int,
    ) -> None:
        self.head = head
        self.seed = seed
        self.episodes = episodes
        stem = re.sub(r"[^\w-]+", "-", head).strip("-")[-40:]
        settings = settings | {"seed_everything": seed}
        super().__init__(out, f"{stem}_seed{seed}", config, settings, [*inputs, episodes])

    def curve_point(self, module: Any, curve: list[Metrics]) -> Metrics:
        """How training's latest episodes went."""
        means = module.statistics.means
        return {name: round(means[name], 4) for name in CURVES if name in means}

    def evaluate(self, module: Any) -> dict[str, Metrics]:
        """Plays the training tasks, or fresh draws of the sampler, and each held-out set."""
        agent = module.model.eval()
        data = module.datamodule
        pool = data.pool(module.iteration + data.pool_iterations)
        metrics = {TRAINING: run_episodes(agent, pool, self.episodes, self.seed).scores()}
        for name, tasks in held_out_sets(data).items():
            agent.study(tasks)
            metrics[name] = run_episodes(agent, tasks, self.episodes, self.seed).scores()
        return metrics

    def describe(self, set_name: str) -> dict[str, Any]:
        """The head, the seed, the set and the processor time."""
        seconds = self.result["seconds"]
        return {"head": self.head, "seed": self.seed, "tasks": set_name, "cpu_seconds": seconds}


def held_out_sets(data: TaskData) -> dict[str, TaskSet]:
    """The validation and the test sets, as `role` or `role/name`."""
    sets = data.task_sets("test")
    return {name: tasks for name, tasks in sets.items() if name.split("/")[0] in ("val", "test")}
