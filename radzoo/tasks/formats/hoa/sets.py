"""Whether an automaton needs steps that carry several names."""

from functools import cache

from radzoo.tasks.automata.diagrams import LEAF
from radzoo.tasks.formats.hoa.graph import Graph

Result = tuple[int | None, frozenset[int]]
"""The state that steps lead to, or None if they are rejected, and the marks on the way."""

_REJECTED: Result = (None, frozenset())


def needs_sets(graph: Graph) -> bool:
    """Whether some step with several names does what no steps with those names one by one can.

    Translators write an edge for `a & b` even for `F a & F b`, but there a and then b do the same.
    For `F (key & door)` and `G !(key & lava)`, nothing else does.

    Args:
        graph: The automaton over propositions.
    """
    cubes = cache(graph.steps.diagrams.cubes)
    states = {graph.file.start, *(move.target for move in graph.reachable())}
    for state in states:
        if _excuses_a_name(graph, state):
            return True
        cases = [(m.steps, _result(graph, m.target, m.marks)) for m in graph.moves(state)]
        for steps, result in [*cases, (graph.rejected(state), _REJECTED)]:
            for cube in cubes(steps):
                holding = [index for index, value in cube.items() if value]
                if len(holding) > 1 and not _reaches_one_by_one(graph, state, holding, result):
                    return True
    return False


def _excuses_a_name(graph: Graph, state: int) -> bool:
    """Whether a name that alone ends all does nothing beside another, as in `G (door -> key)`."""
    steps = graph.steps
    idle = graph.move(state, None)
    if idle is None or idle.target != state:
        return False
    diagrams = steps.diagrams
    tested = {diagrams.nodes[part][0] for part in diagrams.parts(idle.steps)} - {LEAF}
    for index in tested:
        alone = graph.move(state, index)
        if alone and (alone.target == state or not _is_sink(graph, alone.target)):
            continue
        if steps.both(idle.steps, steps.holding(index)) != steps.nothing:
            return True
    return False


def _is_sink(graph: Graph, state: int) -> bool:
    return all(move.target == state for move in graph.moves(state))


def _reaches_one_by_one(graph: Graph, start: int, indices: list[int], goal: Result) -> bool:
    results: list[Result] = [(start, frozenset())]
    seen = set(results)
    for state, marks in results:
        if state is None:
            continue
        graph.steps.diagrams.spend(len(indices) * len(graph.moves(state)))
        for index in indices:
            move = graph.move(state, index)
            result = _result(graph, move.target, marks | move.marks) if move else _REJECTED
            if result == goal:
                return True
            if result not in seen:
                seen.add(result)
                results.append(result)
    return False


def _result(graph: Graph, target: int, marks: frozenset[int]) -> Result:
    # Marks on states go with the target, whatever states the way there passes.
    return target, frozenset() if graph.file.marks_states else marks
