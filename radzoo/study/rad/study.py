"""The study's runs, tables and plots.

It follows Yalcinkaya, Vazquez-Chanlatte and Seshia, whose figures and tables the headings number.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from radzoo.study.rad.data import HELD_OUT, StudyData
from radzoo.study.rad.latent import Space, latent_spaces
from radzoo.study.rad.plan import CONTROLS, LARGE, NEW_MAPS, SMALL, TABLE_1, Condition, Replicate
from radzoo.study.rad.plots import draw_controls, draw_curves, draw_latent_spaces
from radzoo.study.rad.results import Results
from radzoo.study.rad.runs import TRAINING_SET, HeadRun
from radzoo.study.report import Block, Plot, Table, literal, mean_and_interval
from radzoo.study.runner import Study

SETS = (TRAINING_SET, *HELD_OUT)
# From the authors' result files, in the order of `SETS`.
PUBLISHED: dict[Condition, tuple[float, ...]] = {
    Condition("rad", LARGE): (0.996, 0.942, 0.975, 0.976),
    Condition("text", LARGE): (0.724, 0.768, 0.599, 0.744),
    Condition("both", LARGE): (0.996, 0.945, 0.979, 0.979),
    Condition("rad", SMALL): (0.999, 0.935, 0.933, 0.956),
    Condition("text", SMALL): (0.956, 0.591, 0.553, 0.633),
    Condition("both", SMALL): (0.998, 0.941, 0.921, 0.954),
}
_DIFFERENCES = {
    "The paper's gap: RAD minus raw text": (Condition("rad"), Condition("text")),
    "Scaling: whitened minus raw text": (Condition("whitened"), Condition("text")),
    "Truncation: full width minus 32 numbers": (Condition("sentence"), Condition("sentence-cut")),
    "What is left: RAD minus full-width text": (Condition("rad"), Condition("sentence")),
    "Meaning: whitened text minus random vectors": (Condition("whitened"), Condition("random")),
    "Pretraining: RAD minus an untrained encoder": (Condition("rad"), Condition("untrained")),
    "Reading: RAD minus the formalizer": (Condition("rad"), Condition("formalizer")),
    "New maps: RAD minus raw text": (NEW_MAPS[0], NEW_MAPS[1]),
}


@dataclass
class RadStudy(Study[HeadRun]):
    """The study's settings; see `radzoo study --help`."""

    out: Path
    data: StudyData
    replicates: list[Replicate]
    total_steps: int
    episodes: int

    def stages(self) -> Iterator[tuple[str, list[HeadRun]]]:
        """One stage, since no run needs another."""
        sizes = self.total_steps, self.episodes
        yield "Training", [HeadRun(self.out, self.data, each, *sizes) for each in self.replicates]

    def report(self, runs: list[HeadRun]) -> list[Block]:
        """The paper's figures and table, then the controls."""
        results = Results(runs, self.data.text_name)
        spaces = latent_spaces(self.data)
        published = PUBLISHED if self.data.paper_data else {}
        note = "Text vectors are raw here, as in the paper."
        if published:
            note += " The published figures are in brackets."
        return [
            "# RAD embeddings against language embeddings",
            self._method(results),
            "## Latent spaces (Figure 3)",
            Plot("latent-spaces", "t-SNE projections and heat maps", draw_latent_spaces(spaces)),
            _latent_table(spaces),
            "## Training (Figure 4)",
            Plot("training-curves", "Training curves", draw_curves(results)),
            "Lines are means over seeds and over five iterations; bands span the seeds.",
            "## Success (Table 1)",
            note,
            _success_table(results, TABLE_1, published),
            f"## Controls on {LARGE}",
            Plot("controls", "Every head on the larger training set", draw_controls(results)),
            _success_table(results, CONTROLS, {}),
            "With a new map each episode, in training and in testing:",
            _success_table(results, NEW_MAPS, {}),
            "## Where RAD's lead comes from",
            "Differences in success between heads, seed by seed, so both sides share their maps.",
            _difference_table(results),
        ]

    def _method(self, results: Results) -> str:
        sizes = ", ".join(f"{name} {len(tasks)}" for name, tasks in self.data.sets.items())
        source = "radzoo's generated pair sets, of up to 8 stages"
        if self.data.paper_data:
            source = "The paper's task sets"
        seconds = sum(run["seconds"] for row in TABLE_1 for run in results.runs[row])
        return (
            f"{source}; non-trivial tasks: {sizes}. Each run is {self.total_steps:,} steps of PPO "
            f"at the settings of Table 2, then {self.episodes:,} episodes on each set. Table 1 has "
            f"{len(results.runs[TABLE_1[0]])} seed(s) and the controls "
            f"{len(results.runs[CONTROLS[0]])}; ± is half a 95% interval over seeds. The sentence "
            f"embedder is {literal(self.data.sentence_embedder)}. Table 1's runs trained for "
            f"{seconds / 60:.0f} minutes of processor time."
        )


def _latent_table(spaces: list[Space]) -> Table:
    rows = []
    for name in spaces[0].metrics:
        values = [space.metrics[name] for space in spaces]
        rows.append([name, *("-" if value is None else f"{value:.3f}" for value in values)])
    return Table(["", *(literal(space.label) for space in spaces)], rows)


def _success_table(
    results: Results, conditions: list[Condition], published: dict[Condition, tuple[float, ...]]
) -> Table:
    rows = []
    for condition in conditions:
        cells = [mean_and_interval(results.metric(condition, tasks)) for tasks in SETS]
        for column, theirs in enumerate(published.get(condition, ())):
            cells[column] += f" ({theirs:.3f})"
        steps = results.steps_to(condition, 0.99)
        reached = "never" if steps is None else f"{steps / 1000:.0f}k"
        rows.append([condition.train, literal(results.label(condition)), *cells, reached])
    for condition in {condition.train: condition for condition in conditions}.values():
        optimum = (results.metric(condition, tasks, "optimal_success").mean() for tasks in SETS)
        rows.append([condition.train, "*Exact optimum*", *(f"{s:.3f}" for s in optimum), ""])
    return Table(["Trained on", "Head", *SETS, "Steps to 0.99"], rows)


def _difference_table(results: Results) -> Table:
    rows = []
    for question, pair in _DIFFERENCES.items():
        trained = [results.metric(condition, TRAINING_SET) for condition in pair]
        held_out = [results.held_out(condition) for condition in pair]
        shared = min(map(len, trained))
        cells = [mean_and_interval(a[:shared] - b[:shared], "+") for a, b in (trained, held_out)]
        rows.append([question, *cells])
    return Table(["", TRAINING_SET, "Held-out sets (mean)"], rows)
