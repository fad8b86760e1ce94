import numpy as np
import pytest

from radzoo import Task
from radzoo.tasks.automata.dense import steps_to_acceptance
from radzoo.tasks.letter_samplers import (
    LETTERS,
    AvoidanceSampler,
    ParitySampler,
    PartiallyOrderedSampler,
    RedemptionSampler,
)


def moves(task):
    """The letters that change a task, by what they make of it."""
    groups = {}
    for letter in task.alphabet:
        groups.setdefault(task.advance(letter), []).append(letter)
    groups.pop(task, None)
    return groups


def distance(task):
    return steps_to_acceptance(task.table.copy(), task.outcomes.copy())[0]


def goals_of(chain):
    goals = []
    while not chain.achieved:
        chain, letters = next(
            m for m in moves(chain).items() if 0 <= distance(m[0]) < distance(chain)
        )
        goals.append(letters)
    return goals


@pytest.mark.parametrize(
    "kind", [PartiallyOrderedSampler, AvoidanceSampler, RedemptionSampler, ParitySampler]
)
def test_tasks_are_seeded_canonical_and_the_products_of_their_compounds(kind):
    sampler = kind()
    tasks, compounds = sampler.sample(100, seed=0), sampler.sample_compounds(100, seed=0)
    assert tasks == [compound.to_task() for compound in compounds] != sampler.sample(100, seed=1)
    assert {len(compound.parts) for compound in compounds} == {*range(1, sampler.max_chains + 1)}
    for task in [*tasks[:30], *(part for compound in compounds for part in compound.parts)]:
        assert not task.trivial
        assert task == Task.from_table(
            task.table[:, :-1], np.flatnonzero(task.outcomes > 0), alphabet=LETTERS
        )


def test_partially_ordered_chains_are_their_formulas():
    widths = []
    for chain in PartiallyOrderedSampler(max_chains=1).sample(200, seed=0):
        formula = "true"
        for letters in reversed(goals_of(chain)):
            formula = f"F (({' | '.join(letters)}) & {formula})"
            widths.append(len(letters))
        assert chain == Task.from_formula(formula, LETTERS)
    assert np.mean(widths) == pytest.approx(1.25, abs=0.05)
    assert len(widths) / 200 == pytest.approx(3, abs=0.3)


@pytest.mark.parametrize("stages", [1, 3, 6])
def test_avoidance_chains_are_their_formulas(stages):
    for chain in AvoidanceSampler(max_chains=1, min_stages=stages, max_stages=stages).sample(5, 0):
        goals, avoided, task = [letters[0] for letters in goals_of(chain)], [], chain
        for goal in goals:
            [fatal] = next(letters for after, letters in moves(task).items() if after.failed)
            avoided.append(fatal)
            task = task.advance(goal).advance(fatal)  # which rules out going back a stage
        formula = "true"
        for goal, fatal in reversed([*zip(goals, avoided, strict=True)]):
            formula = f"(!{fatal} U ({goal} & {formula}))"
        assert len({*goals, *avoided}) == 2 * stages
        assert chain == Task.from_formula(formula, LETTERS)


@pytest.mark.parametrize("kind", [RedemptionSampler, ParitySampler])
def test_a_frozen_stage_waits_for_its_repair(kind):
    for task in kind(max_chains=1).sample(30, seed=0):
        for [goal] in goals_of(task):
            [(frozen, [avoided])] = [m for m in moves(task).items() if m[1] != [goal]]
            [(repaired, [repair])] = moves(frozen).items()
            assert repaired == task and repair != goal
            assert (repair == avoided) == (kind is ParitySampler)
            task = task.advance(goal)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"max_stages": 6}, "needs 24 symbols"),
        ({"min_chains": 3}, "min_chains"),
        ({"min_stages": 0}, "min_stages"),
        ({"alphabet": 200, "max_stages": 40}, "too large"),
    ],
)
def test_impossible_settings_are_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        AvoidanceSampler(**arguments)
