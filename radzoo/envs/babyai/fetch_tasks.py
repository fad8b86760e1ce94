"""A distribution over tasks of several pick-ups."""

from random import Random

import numpy as np

from radzoo.envs.babyai.missions import ATTRIBUTES, COLOURS, TYPES
from radzoo.envs.babyai.pick_ups import TRUE_NAMES
from radzoo.tasks import TaskBatch
from radzoo.tasks.recipes import Cubes, Recipe, Stage
from radzoo.tasks.samplers import Sampler
from radzoo.tasks.specification import Specification

# Guards over two colours, c and d, and two types, t and u.
_GOALS = ("c t", "c t", "c", "t", "t !c", "c !t", "c | t", "c t | d u", "c t | d t", "!c t | !c u")
_HAZARDS = ("c", "t", "c t", "c | d", "t !c")
_MAX_STAGES = 4


class FetchSampler(Sampler):
    """Tasks of one to four stages with Boolean guards, each of which can be done in some room.

    The stages lie in one chain, or in 3 tasks of 10 in two that may be interleaved. A stage bans
    something until it is done with chance 0.4: half of the time a later stage's goal, if it has
    one. With the same chance something is banned throughout. In half of the tasks a pick-up counts
    for one stage of a chain at most, and the others are nested formulas such as `F (a & F b)`.
    """

    alphabet = ATTRIBUTES

    def draw(self, count: int, rng: np.random.Generator) -> TaskBatch:
        """Draws `count` tasks."""
        random = Random(int(rng.integers(2**63)))
        tasks: list[Specification] = []
        while len(tasks) < count:
            task = _recipe(random).build(ATTRIBUTES, exclusive=False)
            if not task.within([None, *TRUE_NAMES]).trivial:
                tasks.append(task)
        return TaskBatch.of(tasks)


def _recipe(random: Random) -> Recipe:
    goals = [_guard(_GOALS, random) for _ in range(random.randint(1, _MAX_STAGES))]
    stages = []
    for place, goal in enumerate(goals):
        later = goals[place + 1 :]
        if random.random() >= 0.4:
            stages.append(Stage(goal))
        elif later and random.random() < 0.5:
            stages.append(Stage(goal, random.choice(later)))
        else:
            stages.append(Stage(goal, _guard(_HAZARDS, random)))
    cut = random.randrange(1, len(stages)) if len(stages) > 1 and random.random() < 0.3 else 0
    return Recipe(
        chains=tuple(tuple(chain) for chain in (stages[:cut], stages[cut:]) if chain),
        strict=random.random() < 0.5,
        ban=_guard(_HAZARDS, random) if random.random() < 0.4 else (),
    )


def _guard(forms: tuple[str, ...], random: Random) -> Cubes:
    names = random.sample(COLOURS, 2) + random.sample(TYPES, 2)
    places = dict(zip("cdtu", map(ATTRIBUTES.index, names), strict=True))
    return tuple(
        {places[literal[-1]]: not literal.startswith("!") for literal in cube.split()}
        for cube in random.choice(forms).split("|")
    )
