"""The 18 goals, their nine attributes, and the missions with their true meanings."""

from collections import ChainMap
from collections.abc import Iterable
from functools import lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from radzoo.envs.babyai.words import words
from radzoo.tasks import Task, TaskBatch
from radzoo.tasks.compound import Goal

COLOURS = ("red", "green", "blue", "purple", "yellow", "grey")
TYPES = ("key", "ball", "box")
ATTRIBUTES = COLOURS + TYPES
GOALS = tuple(product(COLOURS, TYPES))
HAS_ATTRIBUTE = np.array([[attribute in goal for goal in GOALS] for attribute in ATTRIBUTES])
"""`[9, 18]`: which goals have each attribute."""

_FORMS = {
    "a {c} {t}": "{c} & {t}",
    "a {t} that is not {c}": "~{c} & {t}",
    "a {c} object that is not a {t}": "{c} & ~{t}",
    "an object that is not {c} and not a {t}": "~{c} & ~{t}",
    "a {t} or a {c} object": "{c} | {t}",
    "a {t} or an object that is not {c}": "~{c} | {t}",
    "a {c} object or not a {t}": "{c} | ~{t}",
    "an object that is not {c} or not a {t}": "~{c} | ~{t}",
    "a {t}": "{t}",
    "an object that is not a {t}": "~{t}",
    "a {c} object": "{c}",
    "an object that is not {c}": "~{c}",
}
MEANINGS = {
    f"pick up {wording}".format(c=colour, t=kind): meaning.format(c=colour, t=kind)
    for wording, meaning in _FORMS.items()
    for colour, kind in GOALS
}
"""Each mission's expression over the attributes. The environment and the oracle alone read it."""
MISSIONS = tuple(MEANINGS)

# These have both AND and OR. The letters d and u are another colour and another type.
_GROUPED_FORMS = {
    "a {c} {t} or a {d} {u}": "{c} & {t} | {d} & {u}",
    "a {c} {t} or {d} {u}": "{c} & {t} | {d} & {u}",
    "a {c} {t} or a {u}": "{c} & {t} | {u}",
    "a {t} or a {d} {u}": "{t} | {d} & {u}",
    "a {c} {t} or a {d} object": "{c} & {t} | {d}",
    "a {c} object or a {d} {u}": "{c} | {d} & {u}",
    "a {c} {t} or a {u} that is not {d}": "{c} & {t} | ~{d} & {u}",
    "a {t} that is not {c} or a {d} {u}": "~{c} & {t} | {d} & {u}",
    "a {t} that is not {c} or a {u} that is not {d}": "~{c} & {t} | ~{d} & {u}",
    "a {c} or {d} {t}": "({c} | {d}) & {t}",
    "a {c} or a {d} {t}": "({c} | {d}) & {t}",
    "a {t} that is {c} or {d}": "({c} | {d}) & {t}",
}


def _filled(form: str, goal: int, turn: int) -> str:
    colour, kind = GOALS[goal]
    colours = [other for other in COLOURS if other != colour]
    kinds = [other for other in TYPES if other != kind]
    return form.format(c=colour, t=kind, d=colours[turn % len(colours)], u=kinds[turn % len(kinds)])


GROUPED_MEANINGS = {
    _filled(f"pick up {wording}", goal, goal + form): _filled(meaning, goal, goal + form)
    for form, (wording, meaning) in enumerate(_GROUPED_FORMS.items())
    for goal in range(len(GOALS))
}
"""The same for 216 further missions, such as "pick up a red key or a green ball"."""
ALL_MEANINGS = ChainMap(GROUPED_MEANINGS, MEANINGS)  # which lists the last first
ALL_MISSIONS = tuple(ALL_MEANINGS)
_NUMBERS = {words(mission): number for number, mission in enumerate(ALL_MISSIONS)}


def _wanted_by(meaning: str) -> NDArray[np.bool_]:
    # Kept apart from the agent's algebra, so that a fault there cannot hide in the rewards too.
    sides = [
        HAS_ATTRIBUTE[ATTRIBUTES.index(side.lstrip("~"))] != side.startswith("~")
        for side in meaning.split()[::2]
    ]
    return np.any(sides, 0) if "|" in meaning else np.all(sides, 0)


GOAL_MASKS = np.array([_wanted_by(meaning) for meaning in MEANINGS.values()])
"""`[162, 18]`: which goals are right under each mission."""


@lru_cache(maxsize=1024)
def pick_up_task(condition: str) -> Task:
    """The task that the first object picked up meets a Boolean formula over the attributes."""
    picked = f"({' | '.join(TYPES)})"
    formula = f"!{picked} U ({picked} & ({condition.replace('~', '!')}))"
    return Task.from_formula(formula, propositions=ATTRIBUTES)


def mission_tasks(missions: Iterable[str]) -> TaskBatch:
    """Some of the 162 missions or of the grouped ones, as tasks over the attributes."""
    meanings = (ALL_MEANINGS[ALL_MISSIONS[mission_number(m, grouped=True)]] for m in missions)
    return TaskBatch.of(map(pick_up_task, meanings))


@lru_cache(maxsize=1024)
def goal_mask(task: Goal) -> tuple[bool, ...]:
    """For each of the 18 goals, whether picking it up achieves a task."""
    return tuple(task.advance(set(goal)).achieved for goal in GOALS)


def mission_number(mission: str, grouped: bool = False) -> int:
    """A mission's place in `MISSIONS`, or with `grouped` in `ALL_MISSIONS`, however it is typed."""
    number = _NUMBERS.get(words(mission))
    if number is None or (number >= len(MISSIONS) and not grouped):
        raise ValueError(
            f"{mission!r} is not one of the {len(MISSIONS)} missions, "
            f"which read like {MISSIONS[0]!r} and {MISSIONS[18]!r}"
        )
    return number


def split_missions(seed: int) -> tuple[list[str], list[str]]:
    """A random half of the missions to train on, and the half that is held out."""
    if seed < 0:
        raise ValueError(f"a split's seed must be at least 0, not {seed}")
    train, held_out = np.sort(np.random.default_rng(seed).permutation(len(MISSIONS)).reshape(2, -1))
    return [MISSIONS[i] for i in train], [MISSIONS[i] for i in held_out]


def split_grouped_missions() -> tuple[list[str], list[str]]:
    """Two grouped missions of each form to train on, and the other sixteen, which are held out."""
    train = list(GROUPED_MEANINGS)[:: len(GOALS) // 2]
    return train, [mission for mission in GROUPED_MEANINGS if mission not in train]
