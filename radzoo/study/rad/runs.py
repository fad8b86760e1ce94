"""One PPO run of the study."""

from pathlib import Path
from typing import Any

from radzoo.rl.evaluation import run_episodes
from radzoo.study.rad.data import ENCODER, HELD_OUT, StudyData
from radzoo.study.rad.plan import HEADS, Replicate
from radzoo.study.run import Metrics, Run
from radzoo.tasks import Row, TaskSet
from radzoo.zoo.cards import Card

TRAINING_SET = "Training set"


class HeadRun(Run):
    """Trains a policy over one head, and evaluates it on its training set and the held-out ones.

    Args:
        out: The study's folder.
        data: The study's task sets.
        replicate: The condition and the seed.
        total_steps: The steps of training.
        episodes: The episodes on each set.
    """

    def __init__(
        self, out: Path, data: StudyData, replicate: Replicate, total_steps: int, episodes: int
    ) -> None:
        self.condition = replicate.condition
        self.seed = replicate.seed
        self.episodes = episodes
        head = HEADS[self.condition.head]
        self.files = data.files(head.vectors)
        settings: dict[str, Any] = {"seed_everything": self.seed, "model.total_steps": total_steps}
        if self.condition.new_maps:
            settings["model.world.map_seed"] = None
        if head.vectors is not None:
            with self.files["all"].open(encoding="utf-8") as file:
                row = Row.from_line(file.readline())
            assert row.embedding is not None
            text_head = "model.head" if head.config == "ppo-qwen3" else "model.head.parts"
            settings[f"{text_head}.embedder"] = row.extras["embedder"]
            settings[f"{text_head}.dim"] = len(row.embedding)
            settings[f"{text_head}.whiten"] = head.whiten
        inputs = [self.files["all"].parent.name, episodes]
        if head.config != "ppo-qwen3":
            inputs.append(Card.read(ENCODER).sha256)
        paths = {"data.train": self.files[self.condition.train], "data.vectors": self.files["all"]}
        super().__init__(out, replicate.name, head.config, settings, inputs, paths)

    def curve_point(self, module: Any, curve: list[Metrics]) -> Metrics:
        """The success of this iteration's training episodes."""
        return {"success": round(module.trainer.callback_metrics["train/success"].item(), 4)}

    def evaluate(self, module: Any) -> dict[str, Metrics]:
        """Plays each set."""
        paths = {TRAINING_SET: self.files[self.condition.train]}
        paths |= {name: self.files[name] for name in HELD_OUT}
        metrics = {}
        for name, path in paths.items():
            tasks = TaskSet.read(path)
            module.model.head.study(tasks)
            episodes = run_episodes(module.model, tasks.playable(), self.episodes, self.seed)
            metrics[name] = episodes.scores()
        return metrics

    def describe(self, set_name: str) -> dict[str, Any]:
        """The condition, the seed, the set and the processor time."""
        seconds = self.result["seconds"]
        return vars(self.condition) | {"seed": self.seed, "tasks": set_name, "cpu_seconds": seconds}
