"""Random formulas of linear temporal logic, as tasks."""

from collections.abc import Sequence
from random import Random

import numpy as np

from radzoo.tasks.batch import TaskBatch
from radzoo.tasks.formats.guards import quoted
from radzoo.tasks.guard_samplers import step_names
from radzoo.tasks.samplers import Sampler
from radzoo.tasks.task import Task

_ATTEMPTS = 200
_UNARY = ("F", "F", "F", "G", "G", "G F", "F G", "X", "F[0,3]", "G[0,2]")
_BINARY = ("&", "&", "&", "U", "U", "|", "->")


class FormulaSampler(Sampler):
    """Formulas with random operators, finite or endless as `Task.from_formula` reads them.

    Args:
        alphabet: The names, or how many there are, if at most one holds on a step.
        propositions: The names, or how many there are, if any set of them can hold.
        max_operators: The most operators in a formula, apart from those on a single name.
        max_states: The most states that a task may have.
    """

    def __init__(
        self,
        alphabet: int | Sequence[str] | None = None,
        propositions: int | Sequence[str] | None = None,
        max_operators: int = 7,
        max_states: int = 24,
    ) -> None:
        self.alphabet, self.exclusive = step_names(alphabet, propositions)
        if max_operators < 1:
            raise ValueError(f"max_operators must be positive, not {max_operators}")
        self.max_operators = max_operators
        self.max_states = max_states

    def draw(self, count: int, rng: np.random.Generator) -> TaskBatch:
        """Draws `count` tasks."""
        random = Random(int(rng.integers(2**63)))
        return TaskBatch.of([self._draw_one(random) for _ in range(count)])

    def _draw_one(self, random: Random) -> Task:
        for _ in range(_ATTEMPTS):
            formula = self._formula(random.randint(1, self.max_operators), random)
            try:
                task = Task.from_formula(formula, propositions=self.alphabet)
            except ValueError:  # it cannot be met, asks for nothing, or is too large
                continue
            if self.exclusive:
                task = task.one_at_a_time()
            if not task.trivial and task.n_states <= self.max_states:
                return task
        raise ValueError(f"FormulaSampler finds no task of at most {self.max_states} states")

    def _formula(self, operators: int, random: Random) -> str:
        if not operators:
            return random.choice(("", "", "", "!")) + quoted(random.choice(self.alphabet))
        if random.random() < 0.5:
            return f"{random.choice(_UNARY)} ({self._formula(operators - 1, random)})"
        share = random.randrange(operators)
        left = self._formula(share, random)
        right = self._formula(operators - 1 - share, random)
        return f"({left}) {random.choice(_BINARY)} ({right})"
