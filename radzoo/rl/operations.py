"""How agents and task encoders are evaluated, played and pinned."""

import re
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from radzoo.envs.world import World
from radzoo.nn import Agent, TaskEncoder, TextHead
from radzoo.rl.audit import audit
from radzoo.rl.evaluation import run_episodes
from radzoo.rl.replay import in_words, play
from radzoo.storage import PathLike
from radzoo.tasks import RADSampler, RewardMachine, Row, Task, TaskSet
from radzoo.tasks.alphabet import AlphabetLike, make_alphabet
from radzoo.tasks.ltl import looks_like_formula
from radzoo.tasks.sources import FORMULA, SUFFIXES, load_tasks
from radzoo.tasks.suites import suite_names
from radzoo.zoo.architectures import build, with_arguments
from radzoo.zoo.loading import load
from radzoo.zoo.operations import Operations, Playback, Settings

_REFERENCE_TASKS = 3


class EncoderOperations(Operations):
    """A task encoder is audited, over an alphabet of `symbols` names."""

    model: TaskEncoder
    options = ("symbols",)

    def evaluate(self, settings: Settings, paper_data: PathLike | None = None) -> dict[str, Any]:
        """The metrics of `radzoo.rl.audit.audit`, each over `episodes` pairs of tasks."""
        count = settings["episodes"]
        seed = settings["seed"]
        alphabet = make_alphabet(settings.get("symbols", self._n_symbols))
        rows = load_tasks(settings["tasks"], alphabet, count, seed, paper_data)
        return audit(self.model, tasks=rows.tasks, pairs=count, seed=seed)

    def reference_inputs(self, rng: np.random.Generator) -> dict[str, Any]:
        """A few sampled tasks, as `rows` of a task set."""
        return {"rows": [Row(task).to_line() for task in _sample(self._n_symbols, rng)]}

    def reference_outputs(self, inputs: dict[str, Any]) -> Tensor:
        """Their vectors."""
        return self.model(_reference_tasks(self.model, inputs))

    @property
    def _n_symbols(self) -> int:
        return self.model.n_symbols or 10


class AgentOperations(Operations):
    """An agent plays episodes in its world.

    Its options are `vectors`, a further task set for a text head; `map`, which is "new" or the
    seed of a grid's map; and `world`, a dictionary of the world's arguments to change. With the key
    "architecture", that names another of radzoo's worlds, and the rest are its arguments.
    """

    model: Agent
    options = ("map", "vectors", "world")

    def evaluate(self, settings: Settings, paper_data: PathLike | None = None) -> dict[str, Any]:
        """The metrics of `Episodes.scores`.

        Where every task has a title, as in a suite, `by_task` lists each one's metrics too.
        """
        count = settings["episodes"]
        seed = settings["seed"]
        world = self._world(settings)
        if "vectors" in settings:
            self.model.head.study(load_tasks(settings["vectors"], paper_data=paper_data))
        rows = load_tasks(
            settings["tasks"], world.alphabet, count, seed, paper_data, exclusive=world.exclusive
        )
        self.model.head.study(rows)
        episodes = run_episodes(self.model, rows, count, seed, world)
        results: dict[str, Any] = episodes.scores()
        if len(rows) > 1 and all(row.title for row in rows):
            results["by_task"] = [
                {"task": row.title, **episodes.where(episodes.tasks == place).scores()}
                for place, row in enumerate(rows)
            ]
        return results

    def play(self, text: str, seed: int, reader: str, pictures: bool = True) -> Playback:
        """Plays a file's task, a formula or an instruction. Of a task set, the seed picks one."""
        rows = self._read(text, reader)
        playable = [row for row in rows if not row.task.trivial] or rows.rows
        row = playable[seed % len(playable)]
        for head in _text_heads(self.model):
            if row.embedding is None and not head.live:  # a typed task has no stored vector
                head.connect()
        self.model.head.study(rows)
        return Playback(in_words(row.task), play(self.model, row.task, seed, pictures))

    def reference_inputs(self, rng: np.random.Generator) -> dict[str, Any]:
        """A few sampled tasks, and as many first `observations`, as their non-zero entries."""
        world = self.model.world
        tasks = _sample(world.alphabet, rng)
        with world.start(len(tasks)) as copies:
            copies.reset(np.arange(len(tasks)), rng)
            observations = copies.observe().ravel()
        places = np.flatnonzero(observations)
        return {
            "rows": [Row(task).to_line() for task in tasks],
            "observations": [places.tolist(), observations[places].tolist()],
        }

    def reference_outputs(self, inputs: dict[str, Any]) -> Tensor:
        """For each task, the actor's outputs and then the value."""
        tasks = _reference_tasks(self.model, inputs)
        space = self.model.world.observation_space
        observations = np.zeros((len(tasks), *space.shape), space.dtype)
        np.put(observations, *inputs["observations"])
        return torch.column_stack(self.model(observations, tasks))

    def card_fields(self) -> dict[str, Any]:
        """The world's names, and whether the agent samples its actions."""
        mode = "greedy" if self.model.greedy else "sample"
        return {"alphabet": list(self.model.world.alphabet), "action_mode": mode}

    def _world(self, settings: Settings) -> World:
        changes = dict(settings.get("world", {}))
        if "map" in settings:
            changes["map_seed"] = None if settings["map"] == "new" else settings["map"]
        if "architecture" not in changes:
            return with_arguments(self.model.world, changes) if changes else self.model.world
        world = build({"architecture": changes.pop("architecture"), "arguments": changes})
        if not isinstance(world, World):
            raise ValueError(f"{type(world).__name__} is not a world")
        return world

    def _read(self, text: str, reader: str) -> TaskSet:
        world = self.model.world
        if _names_tasks(text):
            return load_tasks(text, world.alphabet, exclusive=world.exclusive)
        if looks_like_formula(text):
            return load_tasks(FORMULA + text, world.alphabet, exclusive=world.exclusive)
        names = {"alphabet" if world.exclusive else "propositions": world.alphabet}
        return TaskSet([Row(load(reader)(text, **names), instruction=text)])


def _names_tasks(text: str) -> bool:
    """Whether a typed task is a file, a folder or the name of bundled tasks."""
    has_path = re.fullmatch(r"[\w.~-]*(/[\w.-]*)+", text) is not None
    return has_path or text.lower().endswith(SUFFIXES) or text in ("office", *suite_names())


def _sample(alphabet: AlphabetLike, rng: np.random.Generator) -> list[Task]:
    return RADSampler(make_alphabet(alphabet), max_stages=3).sample(_REFERENCE_TASKS, rng)


def _reference_tasks(model: nn.Module, inputs: dict[str, Any]) -> list[Task | RewardMachine]:
    """The tasks of a card's inputs, once each text head has made-up vectors for them."""
    tasks = [Row.from_line(line).task for line in inputs["rows"]]
    for head in _text_heads(model):
        reachable = [remainder for task in tasks for remainder in task.remainders()]
        waves = np.sin(np.arange(len(reachable) * head.dim, dtype=np.float32)) / head.dim**0.5
        pairs = zip(reachable, waves.reshape(len(reachable), -1), strict=True)
        source = {"embedder": head.embedder}
        head.study(TaskSet([Row(task, None, vector, source) for task, vector in pairs]))
    return tasks


def _text_heads(model: nn.Module) -> list[TextHead]:
    return [part for part in model.modules() if isinstance(part, TextHead)]
