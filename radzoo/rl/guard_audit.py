"""Checks on an encoder that reads every kind of task and gives each proposition a vector."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from random import Random
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from radzoo.nn.task_encoder import COLLISION, unit_distance
from radzoo.rl.audit import Encoder, audit, embed
from radzoo.rl.operations import EncoderOperations
from radzoo.storage import PathLike
from radzoo.tasks import (
    GuardSampler,
    RecurrenceSampler,
    RewardMachine,
    RewardMachineSampler,
    Row,
    Task,
)
from radzoo.tasks.alphabet import make_alphabet
from radzoo.tasks.automata.machine import Kind
from radzoo.tasks.recipes import Chain, Cubes, Recipe, Stage
from radzoo.tasks.sources import load_tasks
from radzoo.tasks.specification import Specification
from radzoo.zoo.operations import Settings

STAGES = 8
PROBED_STAGES = 3
IRRELEVANT, WANTED, FORBIDDEN = range(3)

_FEWEST_NAMES = 3

Drawn = tuple[Recipe, Task | RewardMachine]


class GuardOperations(EncoderOperations):
    """The audit of every encoder, and beside it `audit_guards`."""

    def evaluate(self, settings: Settings, paper_data: PathLike | None = None) -> dict[str, Any]:
        """The metrics of both audits, each over `episodes` tasks or pairs of them."""
        count = settings["episodes"]
        seed = settings["seed"]
        tasks = load_tasks(
            settings["tasks"], settings.get("symbols"), count, seed, paper_data
        ).tasks
        report = audit(self.model, tasks=tasks, pairs=count, seed=seed)
        return report | audit_guards(self.model, len(tasks[0].alphabet), count, seed)

    def reference_inputs(self, rng: np.random.Generator) -> dict[str, Any]:
        """A task of each kind, as `rows` of a task set."""
        drawn = islice(_chains(4, 2, 3, Random(int(rng.integers(2**32)))), 6)
        return {"rows": [Row(task).to_line() for _, task in drawn]}


def audit_guards(
    encoder: Encoder, n_names: int = 10, count: int = 1000, seed: int = 0
) -> dict[str, Any]:
    """Audits a function from a list of B tasks to their vectors, `[B, names, dim]`.

    Each figure rests on `count` chains of stages: finite and endless tasks and reward machines,
    over an alphabet and over propositions. The roles and the changes come from the stages as they
    were drawn, not from the automata.

    Returns:
        `renaming_error`, the most that a number differs from the permuted output after renaming.
        `literal_collisions` and `reward_collisions`, the share of pairs within 0.001 at the worst
        of eight stages, where the two differ in one literal or one reward of that stage; and for
        each, `nearest_by_stage`. `probe_accuracy`, for each of the next three stages, how often a
        linear probe names a proposition's role on unseen tasks, and `probe_recall`, the same for
        the role that it finds least often. `large_task_seconds`, the processor time to embed 20
        states over 12 of 100 propositions.
    """
    if n_names < _FEWEST_NAMES:
        raise ValueError(f"the audit needs at least {_FEWEST_NAMES} names, not {n_names}")
    random = Random(seed)
    long_chains = list(islice(_chains(n_names, STAGES, STAGES, random), count))
    report: dict[str, Any] = {"renaming_error": _renaming_error(encoder, long_chains, random)}
    machines = (d for d in _chains(n_names, STAGES, STAGES, random) if d[0].kind == Kind.REWARDS)
    for name, drawn in (("literal", long_chains), ("reward", list(islice(machines, count)))):
        distances = _twin_distances(encoder, drawn, name == "reward", random)
        report[f"{name}_collisions"] = float((distances < COLLISION).mean(1).max())
        report[f"{name}_nearest_by_stage"] = distances.min(1).tolist()
    accuracy, recall = _probe(encoder, _chains(n_names, PROBED_STAGES, STAGES, random), count)
    report |= {"probe_accuracy": accuracy, "probe_recall": recall}
    return report | {"large_task_seconds": _large_task_seconds(encoder, random)}


def _chains(n_names: int, fewest: int, most: int, random: Random) -> Iterator[Drawn]:
    """Single chains of stages, of each kind in turn. Half are strict, and half nested formulas."""
    plain: dict[str, Any] = {"min_stages": fewest, "max_stages": most, "max_chains": 1}
    plain |= {"hold_chance": 0, "response_chance": 0, "strict_chance": 0.5}
    kinds: list[tuple[Callable[..., Any], dict[str, Any]]] = [
        (GuardSampler, {}),
        (RecurrenceSampler, {"prefix_chance": 0}),
        (RewardMachineSampler, {}),
    ]
    samplers = [
        kind(**plain | more | {steps: n_names})
        for steps in ("propositions", "alphabet")
        for kind, more in kinds
    ]
    while True:
        for sampler in samplers:
            recipe = sampler.recipe(random)
            task = recipe.build(sampler.names, sampler.exclusive)
            if not task.trivial:
                yield recipe, task


def _stages(recipe: Recipe) -> Chain:
    return recipe.patrol or recipe.chains[0]


def _renaming_error(encoder: Encoder, drawn: list[Drawn], random: Random) -> float:
    tasks = [task for _, task in drawn]
    names = tasks[0].alphabet
    order = random.sample(range(len(names)), len(names))
    renamed = [task.over([names[place] for place in order]) for task in tasks]
    before, after = (embed(encoder, t).view(len(t), len(names), -1) for t in (tasks, renamed))
    return float((after - before[:, order]).abs().max())


def _twin_distances(
    encoder: Encoder, drawn: list[Drawn], in_reward: bool, random: Random
) -> NDArray[np.float64]:
    """`[stages, tasks]`; infinite where no change to a stage makes another task."""
    vectors = embed(encoder, [task for _, task in drawn])
    distances = []
    for stage in range(STAGES):
        twins = [_twin(recipe, task, stage, in_reward, random) for recipe, task in drawn]
        differs = [other != task for other, (_, task) in zip(twins, drawn, strict=True)]
        distances.append(np.where(differs, unit_distance(vectors, embed(encoder, twins)), np.inf))
    return np.array(distances)


def _twin(
    recipe: Recipe, task: Specification, place: int, in_reward: bool, random: Random
) -> Specification:
    for _ in range(20):
        stages = list(_stages(recipe))
        stage = stages[place]
        if in_reward:
            change = random.choice([-1, -0.1, 0.1, 1]) * (abs(stage.reward) or 1)
            stages[place] = stage._replace(reward=stage.reward + change)
        elif stage.avoid and random.random() < 0.5:
            stages[place] = stage._replace(avoid=_other_literal(stage.avoid, task, random))
        else:
            stages[place] = stage._replace(reach=_other_literal(stage.reach, task, random))
        if recipe.patrol:
            changed = replace(recipe, patrol=tuple(stages))
        else:
            changed = replace(recipe, chains=(tuple(stages),))
        other = changed.build(task.alphabet, task.exclusive)
        if other != task and not other.trivial:
            return other
    return task


def _other_literal(guard: Cubes, task: Specification, random: Random) -> Cubes:
    """A guard with one literal negated, replaced, dropped or added."""
    cubes = [dict(cube) for cube in guard]
    cube = random.choice(cubes)
    old = random.choice(list(cube))
    new = random.randrange(len(task.alphabet))
    change = random.choice(["negate", "replace", "drop", "add"])
    if change == "negate":
        cube[old] = not cube[old]
    elif change == "replace":
        cube[new] = cube.pop(old)
    elif change == "drop":
        del cube[old]
    else:
        cube.setdefault(new, random.random() < 0.5)
    return tuple(cubes)


def _probe(encoder: Encoder, drawn: Iterator[Drawn], count: int) -> tuple[list[float], list[float]]:
    """Fits a logistic regression for each stage on some tasks, and scores it on as many others."""
    distinct: dict[Specification, Recipe] = {}
    while len(distinct) < 2 * count:
        recipe, task = next(drawn)
        distinct[task] = recipe
    n_names = len(task.alphabet)
    vectors = embed(encoder, list(distinct)).view(2, count * n_names, -1)
    accuracy = []
    recall = []
    for stage in range(PROBED_STAGES):
        roles = torch.tensor([_roles(recipe, stage, n_names) for recipe in distinct.values()])
        seen, unseen = roles.view(2, -1)
        right = (_logistic_regression(vectors[0], seen)(vectors[1]).argmax(1) == unseen).double()
        accuracy.append(float(right.mean()))
        recall.append(min(float(right[unseen == role].mean()) for role in unseen.unique()))
    return accuracy, recall


def _roles(recipe: Recipe, place: int, n_names: int) -> list[int]:
    stage = _stages(recipe)[place]
    roles = [IRRELEVANT] * n_names
    for cube in stage.reach:
        for name, value in cube.items():
            roles[name] = WANTED if value else FORBIDDEN
    for cube in stage.avoid + recipe.ban:
        for name in cube:
            roles[name] = FORBIDDEN
    return roles


@torch.enable_grad()
def _logistic_regression(inputs: Tensor, classes: Tensor) -> Any:
    """Returns the fitted function from inputs to logits."""
    weights = inputs.new_zeros(inputs.shape[1], 3, requires_grad=True)
    bias = inputs.new_zeros(3, requires_grad=True)
    optimizer = torch.optim.LBFGS([weights, bias], max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        error = torch.nn.functional.cross_entropy(inputs @ weights + bias, classes)
        error = error + 1e-5 * weights.square().sum()
        error.backward()
        return error

    optimizer.step(loss)
    return lambda others: others @ weights.detach() + bias.detach()


def _large_task_seconds(encoder: Encoder, random: Random) -> float:
    """Eighteen stages and two sinks. Each stage tests all twelve of the mentioned propositions."""
    mentioned = random.sample(range(100), 12)
    stages = []
    for _ in range(18):
        names = random.sample(mentioned, 12)
        cubes = [{a: True, b: True, c: False} for a, b, c in zip(*[iter(names)] * 3, strict=True)]
        stages.append(Stage(reach=tuple(cubes[:3]), avoid=(cubes[3],)))
    task = Recipe(chains=(tuple(stages),), strict=True).build(make_alphabet(100), exclusive=False)
    begun = time.process_time()
    embed(encoder, [task])
    return time.process_time() - begun
