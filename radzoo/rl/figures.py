"""Measures a card's figures. A figure is the settings that repeat it, and its results."""

from typing import Any

from radzoo.cerlla.evaluation import load_missions, score_missions
from radzoo.cerlla.mission_agent import MissionAgent
from radzoo.formalizer.evaluation import measure_formalizer
from radzoo.nn import Agent, TaskEncoder
from radzoo.rl.audit import audit
from radzoo.rl.evaluation import run_episodes
from radzoo.storage import PathLike
from radzoo.tasks.alphabet import make_alphabet, require_same
from radzoo.tasks.sources import load_tasks
from radzoo.zoo.architectures import build, to_spec

_APPLIES_TO = {"map": Agent, "vectors": Agent, "symbols": TaskEncoder}


def defaults(model: Any) -> dict[str, Any]:
    """The settings of a figure that gives none."""
    tasks = "missions" if isinstance(model, MissionAgent) else "rad"
    return {"tasks": tasks, "episodes": 1000, "seed": 0}


def measure(
    model: Any, figure: dict[str, Any], paper_data: PathLike | None = None
) -> dict[str, Any]:
    """Makes one measurement.

    Args:
        model: An agent, which plays; a task encoder, which is audited; or a formalizer.
        figure: `tasks`, `episodes` and `seed`. It may add `vectors`, a further task set for a text
            head; `map`, which is "new" or a map's seed; and for an encoder `symbols`.
        paper_data: The folder of the paper's sets, for names that begin with `paper:`.
    """
    count, seed = figure["episodes"], figure["seed"]
    if count < 1 or seed < 0:
        raise ValueError("the number of episodes must be at least 1, and the seed at least 0")
    for option, kind in _APPLIES_TO.items():
        if option in figure and not isinstance(model, kind):
            raise ValueError(f"--{option} does not apply to a model of type {type(model).__name__}")
    if isinstance(model, MissionAgent):
        return score_missions(model, load_missions(figure["tasks"]), count, seed)
    if isinstance(model, TaskEncoder):
        alphabet = make_alphabet(figure.get("symbols", getattr(model, "n_symbols", 10)))
        rows = load_tasks(figure["tasks"], alphabet, count, seed, paper_data)
        return audit(model, tasks=rows.tasks, pairs=count, seed=seed)
    if not isinstance(model, Agent):
        return measure_formalizer(model, figure, paper_data)
    world = model.world
    if "map" in figure:
        spec = to_spec(world)
        spec["arguments"]["map_seed"] = None if figure["map"] == "new" else figure["map"]
        world = build(spec, trust=[type(world)])
    if "vectors" in figure:
        model.head.study(load_tasks(figure["vectors"], paper_data=paper_data))
    rows = load_tasks(figure["tasks"], world.alphabet, count, seed, paper_data)
    require_same(world.alphabet, rows.rows[0].task.alphabet)
    model.head.study(rows)
    return run_episodes(model, rows.playable(), count, seed, world).scores()
