"""Checks on any task encoder: collisions, sensitivity by stage, agreement with the exact metric."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from radzoo.envs.bisimulation_game import BisimulationGame
from radzoo.nn.task_encoder import COLLISION, unit_distance
from radzoo.tasks import RADSampler, ReachAvoidSampler, Task, bisimulation_distance
from radzoo.tasks.alphabet import AlphabetLike, make_alphabet
from radzoo.tasks.automata.dfa import Dfa
from radzoo.tasks.specification import Specification

Encoder = Callable[[list[Any]], Any]

_DISCOUNT = 0.9


def audit(
    encoder: Encoder,
    alphabet: AlphabetLike = 10,
    tasks: Sequence[Specification] | None = None,
    pairs: int = 1000,
    seed: int = 0,
    stages: int = 8,
) -> dict[str, Any]:
    """Audits a function from a list of tasks to an array of their vectors.

    Args:
        encoder: The function, such as a model from the zoo.
        alphabet: The symbols that it reads.
        tasks: The tasks to compare with each other; by default, sampled RAD tasks.
        pairs: How many pairs each figure rests on.
        seed: Fixes the tasks and the pairs.
        stages: The length of the chains in the one-edge check. 0 leaves that check out, for an
            encoder that knows only `tasks`.

    Returns:
        `collisions`, the share of the distinct tasks that have another within 0.001;
        `agreement`, the rank correlation of their distance with the exact metric at discount 0.9;
        and for chains one edge apart, `one_edge_collisions` at the worst stage, with
        `collisions_by_stage` and `median_by_stage`.
    """
    rng = np.random.default_rng(seed)
    if tasks is None:
        tasks = RADSampler(make_alphabet(alphabet)).sample(pairs, rng)
    tasks = list(dict.fromkeys(tasks))
    if len(tasks) < 2:
        raise ValueError("an audit needs at least two different tasks")
    vectors = torch.nn.functional.normalize(embed(encoder, tasks), dim=1)
    nearest = [torch.cdist(part, vectors).topk(2, largest=False)[0] for part in vectors.split(512)]
    first = rng.integers(len(tasks), size=pairs)
    second = (first + rng.integers(1, len(tasks), size=pairs)) % len(tasks)
    exact = _exact_distances([tasks[i] for i in first], [tasks[i] for i in second])
    learned = unit_distance(vectors[first], vectors[second]).numpy()
    report = {
        "collisions": float((torch.cat(nearest)[:, 1] < COLLISION).double().mean()),
        "agreement": _rank_correlation(learned, exact),
    }
    if not stages:
        return report
    distances = one_edge_distances(encoder, tasks[0].alphabet, pairs, seed, stages)
    collided = (distances < COLLISION).mean(1)
    return report | {
        "one_edge_collisions": float(collided.max()),
        "collisions_by_stage": collided.tolist(),
        "median_by_stage": np.median(distances, axis=1).tolist(),
    }


def one_edge_distances(
    encoder: Encoder, alphabet: AlphabetLike, pairs: int, seed: int, stages: int = 8
) -> NDArray[np.float64]:
    """`[stages, pairs]`: the distance between reach-avoid chains and their twins.

    In a twin, one symbol of one stage has another of the three roles: it advances, fails or waits.
    """
    rng = np.random.default_rng(seed)
    chains = ReachAvoidSampler(make_alphabet(alphabet), stages, stages).sample(pairs, rng)
    vectors = embed(encoder, chains)
    twins = (
        embed(encoder, [_twin(chain, stage, rng) for chain in chains]) for stage in range(stages)
    )
    return np.array([unit_distance(vectors, other).numpy() for other in twins])


@torch.no_grad()
def embed(encoder: Encoder, tasks: Sequence[Specification]) -> torch.Tensor:
    """One flat vector for each task, in double precision."""
    return torch.as_tensor(encoder(list(tasks))).cpu().double().flatten(1)


def _exact_distances(
    first: list[Specification], second: list[Specification]
) -> NDArray[np.float64]:
    game = BisimulationGame.between(first, second)
    if game.batch.tabular:
        return game.values(_DISCOUNT).max(1)
    return np.array([bisimulation_distance(*p, _DISCOUNT) for p in zip(first, second, strict=True)])


def _twin(chain: Task, stage: int, rng: np.random.Generator) -> Task:
    steps = chain.automaton.steps_left
    roles = [steps.index(left) for left in (steps[0] - stage, steps[0] - stage - 1, -1)]
    while True:
        table = chain.table.copy()
        table[roles[0], rng.integers(len(chain.alphabet))] = roles[rng.integers(3)]
        twin = Task(Dfa.minimal(table, chain.outcomes > 0, chain.alphabet))
        if twin != chain and not twin.trivial:
            return twin


def _rank_correlation(first: np.ndarray, second: np.ndarray) -> float | None:
    """Spearman's coefficient, with ties sharing their mean rank; None if a side is constant."""
    ranks = []
    for values in (first, second):
        _, group, counts = np.unique(values, return_inverse=True, return_counts=True)
        if len(counts) == 1:
            return None
        ranks.append((counts.cumsum() - counts / 2)[group])
    return float(np.corrcoef(*ranks)[0, 1])
