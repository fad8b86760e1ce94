"""Guesses at the simpler tasks that a tangled one is made of. The caller checks each guess."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import combinations

from radzoo.tasks.english.layout import Graph, ignoring, lay_out
from radzoo.tasks.english.plan import MAX_PARTS, RESUME, Plan, Stage, Symbols, columns

Chain = tuple[Symbols, ...]

# Bounds on the search, which keep its time close to linear in the number of states.
MAX_KINDS_OF_SYMBOL = 64
MAX_CHAINS = 8
MAX_CHAIN_LENGTH = 50
MAX_GOAL_SETS = 200


class _TooTangledError(Exception):
    """The task is not a few short chains."""


def independent_routes(graph: Graph) -> Iterator[Plan]:
    """Plans of routes that share no symbol: all of them, or any one."""
    task, groups = graph.task, _groups(graph)
    if not 2 <= len(groups) <= MAX_PARTS:
        return
    word, state = [], 0
    while state != graph.done:
        target = graph.nearest(state)
        word.append(columns(graph.exits[state][target])[0])
        state = target
    # In a conjunction, a route is what remains once the others are done.
    remains = []
    for group in groups:
        state = 0
        for column in word:
            state = state if group >> column & 1 else graph.rows[state][column]
        remains.append(task.remainder(state))
    # In a disjunction, it is what its own symbols can do.
    alone = [ignoring(task, sum(groups) ^ group) for group in groups]
    for any_route, factors in enumerate([remains, alone]):
        if any(factor.trivial for factor in factors):
            continue
        routes = tuple(lay_out(Graph(factor)) for factor in factors)
        # Inside one route of several, "start over" or "you are done" would be unclear.
        if all(rule.then == RESUME for route in routes for stage in route for rule in stage.rules):
            yield Plan(routes, bool(any_route))


def overlapping_chains(graph: Graph) -> Iterator[Plan]:
    """Plans of chains that have nothing to avoid and may share symbols."""
    distance = graph.distance
    # In such a plan no step does harm.
    if -1 in distance or any(
        distance[target] > distance[state] for state in graph.exits for target in graph.exits[state]
    ):
        return
    for any_route, search in enumerate([_necessary_chains, _sufficient_chains]):
        try:
            chains = search(graph)
        except _TooTangledError:
            continue
        if len(chains) > 1:
            yield Plan(tuple(tuple(map(Stage, chain)) for chain in chains), bool(any_route))


def _groups(graph: Graph) -> list[Symbols]:
    """Splits the symbols so that the order of two from different groups never matters."""
    rows = graph.rows
    firsts = [columns(on)[0] for on in graph.exits[0].values()][:MAX_KINDS_OF_SYMBOL]
    if not any(rows[rows[0][a]][b] == rows[rows[0][b]][a] for a, b in combinations(firsts, 2)):
        return []
    kinds: dict[tuple[int, ...], Symbols] = {}
    for column, effect in enumerate(zip(*rows, strict=True)):
        kinds[effect] = kinds.get(effect, 0) | 1 << column
    kinds.pop(tuple(range(len(rows))), None)
    if len(kinds) > MAX_KINDS_OF_SYMBOL:
        return []
    groups = set(kinds.values())
    for first, second in combinations(kinds, 2):
        if any(first[b] != second[a] for a, b in zip(first, second, strict=True)):
            joined = {group for group in groups if group & (kinds[first] | kinds[second])}
            groups = groups - joined | {sum(joined)}
    return sorted(groups, key=columns)


def _necessary_chains(graph: Graph) -> list[Chain]:
    """The strongest chains that every accepted word completes."""
    awaited = {state: sum(exits.values()) for state, exits in graph.exits.items()}
    goal_sets = sorted(set(awaited.values()), key=int.bit_count)[:MAX_GOAL_SETS]

    def stuck_without(state: int, goal: Symbols) -> int:
        for _ in range(MAX_CHAINS * MAX_CHAIN_LENGTH):
            if not (others := awaited.get(state, 0) & ~goal):
                return state
            state = graph.rows[state][others.bit_length() - 1]
        raise _TooTangledError

    def first_stages(state: int) -> Iterator[tuple[Symbols, int]]:
        # A goal is necessary if using every other symbol leaves the task waiting for just that.
        for goal in goal_sets:
            if awaited.get(stuck := stuck_without(state, goal)) == goal:
                yield goal, graph.rows[stuck][goal.bit_length() - 1]

    def strongest(chains: set[Chain]) -> list[Chain]:
        return [c for c in chains if not any(d != c and _implies(d, c) for d in chains)]

    return _search(graph, first_stages, strongest)


def _sufficient_chains(graph: Graph) -> list[Chain]:
    """The weakest chains whose completion is accepted."""

    def weakest(chains: set[Chain]) -> list[Chain]:
        goals: dict[Chain, Symbols] = {}
        for chain in chains:
            goals[chain[1:]] = goals.get(chain[1:], 0) | chain[0]
        merged = [(goal, *tail) for tail, goal in goals.items()]
        return [c for c in merged if not any(d != c and _implies(c, d) for d in merged)]

    return _search(graph, lambda state: ((on, t) for t, on in graph.exits[state].items()), weakest)


def _search(
    graph: Graph,
    first_stages: Callable[[int], Iterable[tuple[Symbols, int]]],
    prune: Callable[[set[Chain]], list[Chain]],
) -> list[Chain]:
    """Builds each state's chains from those of the states after it."""
    depth = 0

    @cache
    def chains_of(state: int) -> list[Chain]:
        nonlocal depth
        if state == graph.done:
            return [()]
        if (depth := depth + 1) > MAX_CHAIN_LENGTH:
            raise _TooTangledError
        found = {(goal, *tail) for goal, after in first_stages(state) for tail in chains_of(after)}
        depth -= 1
        if not 1 <= len(chains := prune(found)) <= MAX_CHAINS:
            raise _TooTangledError
        return chains

    return sorted(chains_of(0), key=lambda chain: list(map(columns, chain)))


def _implies(strong: Chain, weak: Chain) -> bool:
    """Whether completing one chain completes the other on the way."""
    remaining = iter(strong)
    return all(any(not goal & ~wanted for goal in remaining) for wanted in weak)
