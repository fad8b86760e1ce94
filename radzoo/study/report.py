"""Writes report.md, results.csv and the figures."""

import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from radzoo.storage import atomically
from radzoo.study.data import StudyData
from radzoo.study.figures import draw_controls, draw_curves, draw_latent_spaces
from radzoo.study.latent import Space, latent_spaces
from radzoo.study.plan import CONTROLS, LARGE, NEW_MAPS, PAPER_HEADS, SMALL, TABLE_1, Condition
from radzoo.study.results import SETS, Results, half_width
from radzoo.study.runner import TRAINING_SET, Job

# From the result files of Yalcinkaya, Vazquez-Chanlatte and Seshia, in the order of `SETS`.
PUBLISHED: dict[Condition, tuple[float, ...]] = {
    Condition("rad", LARGE): (0.996, 0.942, 0.975, 0.976),
    Condition("text", LARGE): (0.724, 0.768, 0.599, 0.744),
    Condition("both", LARGE): (0.996, 0.945, 0.979, 0.979),
    Condition("rad", SMALL): (0.999, 0.935, 0.933, 0.956),
    Condition("text", SMALL): (0.956, 0.591, 0.553, 0.633),
    Condition("both", SMALL): (0.998, 0.941, 0.921, 0.954),
}
_COLUMNS = (*SETS, "Steps to 0.99")


def write_report(jobs: list[Job], data: StudyData, out: Path) -> None:
    """Writes everything into `out`, from finished runs."""
    results, spaces = Results(jobs, data.text_name), latent_spaces(data)
    results.write_csv(out / "results.csv")
    draw_latent_spaces(spaces, out / "latent-spaces.png")
    draw_curves(results, out / "training-curves.png")
    draw_controls(results, out / "controls.png")
    sections = [
        "# RAD embeddings against language embeddings",
        _method(jobs, results, data),
        "## Latent spaces (Figure 3)",
        "![t-SNE projections and heat maps](latent-spaces.png)",
        _latent_table(spaces),
        "## Training (Figure 4)",
        "![Training curves](training-curves.png)",
        "Lines are means over seeds and over five iterations; bands span the seeds.",
        "## Success (Table 1)",
        "Text vectors are raw here, as in the paper."
        + " The published figures are in brackets." * bool(data.paper_data),
        _success_table(results, TABLE_1, PUBLISHED if data.paper_data else {}),
        f"## Controls on {LARGE}",
        "![Every head on the larger training set](controls.png)",
        _success_table(results, CONTROLS, {}),
        "With a new map each episode, in training and in testing:",
        _success_table(results, NEW_MAPS, {}),
        "## Where RAD's lead comes from",
        "Differences in success between heads, seed by seed, so both sides share their maps.",
        _difference_table(results),
    ]
    with atomically(out / "report.md") as scratch:
        scratch.write_text("\n\n".join(sections) + "\n", "utf-8")


def _method(jobs: list[Job], results: Results, data: StudyData) -> str:
    run, sizes = jobs[0].run, ", ".join(f"{name} {len(s)}" for name, s in data.sets.items())
    source = (
        "The paper's task sets"
        if data.paper_data
        else "radzoo's generated pair sets, of up to 8 stages"
    )
    seconds = sum(run["seconds"] for row in TABLE_1 for run in results.runs[row].values())
    return (
        f"{source}; non-trivial tasks: {sizes}. Each run is {run.total_steps:,} steps of PPO at "
        f"the settings of Table 2, then {run.episodes:,} episodes on each set. Table 1 has "
        f"{len(results.runs[TABLE_1[0]])} seed(s) and the controls "
        f"{len(results.runs[CONTROLS[0]])}; ± is half a 95% interval over seeds. The sentence "
        f"embedder is {_literal(data.sentence_embedder)}. Table 1's runs trained for "
        f"{seconds / 60:.0f} minutes of processor time."
    )


def _latent_table(spaces: list[Space]) -> str:
    rows = [
        [name, *("-" if (n := space.numbers[name]) is None else f"{n:.3f}" for space in spaces)]
        for name in spaces[0].numbers
    ]
    return _table(["", *(_literal(space.label) for space in spaces)], rows)


def _success_table(
    results: Results, conditions: list[Condition], published: dict[Condition, tuple[float, ...]]
) -> str:
    rows = []
    for condition in conditions:
        cells = [_estimate(results.scores(condition, tasks)) for tasks in SETS]
        if condition in published:
            cells = [
                f"{ours} ({theirs:.3f})"
                for ours, theirs in zip(cells, published[condition], strict=True)
            ]
        steps = results.steps_to(condition, 0.99)
        reached = "never" if steps is None else f"{steps / 1000:.0f}k"
        rows.append([condition.train, _literal(results.label(condition)), *cells, reached])
    for condition in {condition.train: condition for condition in conditions}.values():
        optimum = (results.scores(condition, tasks, "optimal_success").mean() for tasks in SETS)
        rows.append([condition.train, "*Exact optimum*", *(f"{s:.3f}" for s in optimum), ""])
    return _table(["Trained on", "Head", *_COLUMNS], rows)


def _difference_table(results: Results) -> str:
    rad, text, _ = map(Condition, PAPER_HEADS)
    questions = {
        "The paper's gap: RAD minus raw text": (rad, text),
        "Scaling: whitened minus raw text": (Condition("whitened"), text),
        "Truncation: full width minus 32 numbers": (
            Condition("sentence"),
            Condition("sentence-cut"),
        ),
        "What is left: RAD minus full-width text": (rad, Condition("sentence")),
        "Meaning: whitened text minus random vectors": (Condition("whitened"), Condition("random")),
        "Pretraining: RAD minus an untrained encoder": (rad, Condition("untrained")),
        "Reading: RAD minus the formalizer": (rad, Condition("formalizer")),
        "New maps: RAD minus raw text": (NEW_MAPS[0], NEW_MAPS[1]),
    }
    rows = []
    for question, pair in questions.items():
        trained = [results.scores(condition, TRAINING_SET) for condition in pair]
        held_out = [results.held_out(condition) for condition in pair]
        shared = min(map(len, trained))
        rows.append(
            [question, *(_estimate(a[:shared] - b[:shared], "+") for a, b in (trained, held_out))]
        )
    return _table(["", TRAINING_SET, "Held-out sets (mean)"], rows)


def _estimate(values: np.ndarray, sign: str = "") -> str:
    spread = half_width(values)
    return f"{values.mean():{sign}.3f}" + ("" if spread is None else f" ± {spread:.3f}")


def _table(header: list[str], rows: Iterable[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def _literal(text: str) -> str:
    """A user's text, such as a model's name, kept from being read as Markdown."""
    return re.sub(r"([\\`*_\[\]<>|&$~])", r"\\\1", " ".join(text.split()))
