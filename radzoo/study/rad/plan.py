"""The study as a list of independent runs."""

from dataclasses import dataclass

CONTROL_SEEDS = 3
SMALL = "RA-100"
LARGE = "RA-400"


@dataclass(frozen=True)
class Head:
    """A way of telling the policy its task.

    Attributes:
        label: Its name in tables. `{text}` stands for the text embedder's name.
        config: The bundled config that trains it.
        vectors: Which vectors the rows of the task sets carry; see `StudyData.vectors`.
        whiten: Whether those are centred and whitened.
    """

    label: str
    config: str
    vectors: str | None = None
    whiten: bool = True


HEADS = {
    "rad": Head("RAD", "ppo-rad"),
    "text": Head("{text}", "ppo-qwen3", "text", whiten=False),
    "both": Head("Both", "ppo-concat", "text", whiten=False),
    "whitened": Head("{text}, whitened", "ppo-qwen3", "text"),
    "both-whitened": Head("Both, whitened", "ppo-concat", "text"),
    "sentence": Head("Sentence embedder, full width", "ppo-qwen3", "sentence"),
    "sentence-cut": Head("Sentence embedder, cut to 32", "ppo-qwen3", "sentence-cut"),
    "random": Head("Random vectors", "ppo-qwen3", "random", whiten=False),
    "untrained": Head("Untrained graph encoder", "ppo-qwen3", "untrained"),
    "none": Head("No task", "ppo-qwen3", "none", whiten=False),
    "formalizer": Head("Formalizer, then RAD", "ppo-qwen3", "formalizer", whiten=False),
}
PAPER_HEADS = ("rad", "text", "both")


@dataclass(frozen=True)
class Condition:
    """A row of a table: a head, a training set, and one map or a new one each episode."""

    head: str
    train: str = LARGE
    new_maps: bool = False


TABLE_1 = [Condition(head, train) for train in (LARGE, SMALL) for head in PAPER_HEADS]
CONTROLS = [Condition(head) for head in HEADS if head not in PAPER_HEADS]
NEW_MAPS = [Condition(head, new_maps=True) for head in PAPER_HEADS]


@dataclass(frozen=True)
class Replicate:
    """A condition with one of its seeds."""

    condition: Condition
    seed: int

    @property
    def name(self) -> str:
        """A name that suits a folder."""
        maps = "new-maps" if self.condition.new_maps else "one-map"
        return f"{self.condition.train}_{self.condition.head}_{maps}_seed-{self.seed}"


def plan(seeds: int) -> list[Replicate]:
    """Every run, Table 1's first. A run's place here is its index in a job array."""
    groups = ((TABLE_1, seeds), (NEW_MAPS + CONTROLS, min(seeds, CONTROL_SEEDS)))
    return [
        Replicate(condition, seed)
        for conditions, count in groups
        for condition in conditions
        for seed in range(count)
    ]
