from math import inf
from random import Random

import numpy as np
import pytest

from radzoo import RewardMachine, Task
from radzoo.tasks import (
    FormulaSampler,
    GuardSampler,
    PersistenceSampler,
    RecurrenceSampler,
    RewardMachineSampler,
    SafetySampler,
)
from radzoo.tasks.automata.machine import Kind
from radzoo.tasks.formats.guards import write_guard
from radzoo.tasks.recipes import Recipe, Stage
from radzoo.tasks.twins import twin

NAMES = tuple("abcde")
KINDS = {
    GuardSampler: Kind.FINITE,
    RecurrenceSampler: Kind.ENDLESS,
    PersistenceSampler: Kind.ENDLESS,
    SafetySampler: Kind.ENDLESS,
    RewardMachineSampler: Kind.REWARDS,
}
A, B, C = (({place: True},) for place in range(3))


def guard(cubes):
    return f"({write_guard([(NAMES[p], on) for p, on in cube.items()] for cube in cubes)})"


def nested(chain):
    if not chain:
        return "true"
    (reach, avoid, deadline, _), *rest = chain
    bound = "" if deadline == inf else f"[0,{deadline}]"
    return f"(!{guard(avoid)} U{bound} ({guard(reach)} & {nested(rest)}))"


def test_a_finite_recipe_is_its_formula():
    sampler, random = (
        GuardSampler(propositions=NAMES, deadline_chance=0.2, response_chance=0),
        Random(0),
    )
    checked = 0
    for _ in range(60):
        recipe = sampler.recipe(random)
        if not (task := recipe.build(NAMES, exclusive=False)).trivial:
            goal = (" | " if recipe.either else " & ").join(map(nested, recipe.chains))
            text = f"({goal}) & G !{guard(recipe.ban)}" if recipe.ban else goal
            assert task == Task.from_formula(text.replace("False", "false"), propositions=NAMES), (
                text
            )
            checked += 1
    assert checked > 40


@pytest.mark.parametrize(
    ("parts", "text"),
    [
        ({"patrol": (Stage(A), Stage(B)), "ban": C}, "G F a & G F b & G !c"),
        ({"patrol": (Stage(A), Stage(B, avoid=C))}, "G F (a & (!c U b))"),
        ({"chains": ((Stage(B),),), "stay": A}, "F b & F G a"),
        ({"responses": ((A, Stage(B, deadline=2)),)}, "G (a -> F[0,2] b)"),
        ({"responses": ((A, Stage(B)),), "patrol": (Stage(C),)}, "G (a -> F b) & G F c"),
    ],
)
def test_an_endless_recipe_is_its_formula(parts, text):
    task = Recipe(Kind.ENDLESS, **parts).build(NAMES, exclusive=False)
    assert task.counterexample(Task.from_formula(text, propositions=NAMES)) is None


def test_a_reward_machine_pays_its_stages_and_its_costs():
    chain = (Stage(A, reward=0.5), Stage(B, avoid=C, reward=2))
    recipe = Recipe(Kind.REWARDS, (chain,), strict=True, step_reward=-0.1, failure_reward=-1)
    machine = recipe.build(NAMES, exclusive=False)
    assert machine.step({"b"}) == (-0.1, machine)
    reward, rest = machine.step({"a", "b"})
    assert (reward, rest.step({"b"})[0], rest.step({"c"})[0]) == (0.5, 2, -1)
    assert rest.advance("b").achieved
    assert rest.advance("c").failed


@pytest.mark.parametrize("steps", ["alphabet", "propositions"])
@pytest.mark.parametrize("kind", [*KINDS, FormulaSampler])
def test_a_sampler_repeats_varied_undecided_tasks_of_its_kind(kind, steps):
    sampler = kind(**{steps: NAMES})
    tasks = sampler.sample(20, seed=0)
    assert tasks[:5] == sampler.sample(5, seed=0)
    assert len(set(tasks)) > 14
    for task in tasks:
        assert not task.trivial
        assert (task.alphabet, task.exclusive) == (NAMES, steps == "alphabet")
        assert task.automaton.kind == KINDS.get(kind, task.automaton.kind)
        assert isinstance(task, RewardMachine) == (kind is RewardMachineSampler)


@pytest.mark.parametrize("kind", KINDS)
def test_tasks_can_be_done_with_the_worlds_label_sets(kind):
    possible = [set(), {"a"}, {"b"}, {"a", "c"}, {"b", "d"}]
    settings = {"propositions": NAMES, "and_chance": 0.8}
    free, limited = kind(**settings), kind(**settings, label_sets=possible)

    def all_possible(sampler):
        return all(t.within(possible).automaton.steps_left[0] > 0 for t in sampler.sample(20, 0))

    assert all_possible(limited)
    assert not all_possible(free)


@pytest.mark.parametrize("kind", KINDS)
def test_a_twin_is_another_task_of_the_same_kind(kind):
    rng = np.random.default_rng(0)
    for task in kind(propositions=NAMES).sample(10, rng):
        other = twin(task, rng)
        assert other != task
        assert (type(other), other.endless, other.trivial) == (type(task), task.endless, False)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"alphabet": 3, "propositions": 3}, "not both"),
        ({"min_stages": 5, "max_stages": 2}, "min_stages"),
        ({"ban_chance": 2}, "ban_chance"),
        ({"max_chains": 0}, "max_chains"),
        ({"propositions": NAMES, "label_sets": [["z"]]}, "unknown symbol 'z'"),
        ({"propositions": NAMES, "label_sets": [[]]}, "label_sets"),
    ],
)
def test_bad_settings_are_refused(settings, cause):
    with pytest.raises(ValueError, match=cause):
        GuardSampler(**settings)
