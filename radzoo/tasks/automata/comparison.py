"""Steps on which two tasks differ."""

from collections import defaultdict
from collections.abc import Container, Iterable
from itertools import product

import numpy as np

from radzoo.tasks.alphabet import Label, require_same
from radzoo.tasks.automata.dfa import Automaton, Dfa
from radzoo.tasks.automata.machine import Kind
from radzoo.tasks.automata.parity import components
from radzoo.tasks.automata.products import Move, SideBySide, as_endless

Word = list[Label]


def counterexample(first: Automaton, second: Automaton) -> Word | tuple[Word, Word] | None:
    """See `Task.counterexample`."""
    require_same(first.alphabet, second.alphabet)
    names = first.alphabet
    if isinstance(first, Dfa) and isinstance(second, Dfa):
        columns = _shortest_difference(first, second)
        return None if columns is None else [(*names, None)[column] for column in columns]

    def word(moves: list[Move]) -> Word:
        steps = [{names[place] for place in move.holding} for move in moves]
        return [min(step, default=None) for step in steps] if first.exclusive else [*steps]

    if Kind.ENDLESS in (first.kind, second.kind):
        lasso = _differing_lasso(SideBySide(as_endless(first), as_endless(second)))
        return None if lasso is None else (word(lasso[0]), word(lasso[1]))
    both = SideBySide(first.machine, second.machine)
    pairs, moves = both.explore()
    differing = {
        number
        for number, (mine, theirs) in enumerate(pairs)
        if (both.first.verdicts[mine] > 0) != (both.second.verdicts[theirs] > 0)
    }
    return word(_path(moves, 0, differing)) if differing else None


def _differing_lasso(both: SideBySide) -> tuple[list[Move], list[Move]] | None:
    """A way to a cycle whose least priority is even on one side and odd on the other."""
    _, moves = both.explore()
    priorities = ({move.first[1] for move in moves}, {move.second[1] for move in moves})
    for mine, theirs in product(*map(sorted, priorities)):
        if mine % 2 == theirs % 2:
            continue
        allowed = [move for move in moves if move.first[1] >= mine and move.second[1] >= theirs]
        component = components(move[:2] for move in allowed)
        inside = [move for move in allowed if component[move.source] == component[move.target]]
        others = {component[move.source]: move for move in inside if move.second[1] == theirs}
        for move in inside:
            if move.first[1] != mine or component[move.source] not in others:
                continue
            cycle = [move]
            if move.second[1] != theirs:
                other = others[component[move.source]]
                cycle += [*_path(inside, move.target, [other.source]), other]
            cycle += _path(inside, cycle[-1].target, [move.source])
            return _path(moves, 0, [move.source]), cycle
    return None


def _path(moves: Iterable[Move], start: int, goals: Container[int]) -> list[Move]:
    """A shortest way to one of the goals, which must be within reach."""
    leaving = defaultdict(list)
    for move in moves:
        leaving[move.source].append(move)
    arrival: dict[int, Move] = {}
    queue = [start]
    for state in queue:
        if state in goals:
            break
        for move in leaving[state]:
            if move.target not in arrival:
                arrival[move.target] = move
                queue.append(move.target)
    path = []
    while state != start:
        path.append(arrival[state])
        state = arrival[state].source
    return path[::-1]


def _shortest_difference(first: Dfa, second: Dfa) -> list[int] | None:
    """The columns of a shortest word that only one accepts, found without their product.

    This is Hopcroft and Karp's test, breadth first. Two states are merged as soon as they are
    paired, so the pairs are fewer than the states of both tasks together.
    """
    table = np.concatenate([first.table, second.table + first.n_states]).tolist()
    accepts = (np.concatenate([first.outcomes, second.outcomes]) > 0).tolist()
    parent = list(range(len(table)))

    def root(state: int) -> int:
        while parent[state] != state:
            parent[state] = parent[parent[state]]
            state = parent[state]
        return state

    parent[0] = first.n_states
    pairs = [(0, first.n_states, 0, 0)]  # two states, and the pair and the column that led to them
    for index, (left, right, _, _) in enumerate(pairs):
        if accepts[left] != accepts[right]:
            word = []
            while index:
                _, _, index, column = pairs[index]
                word.append(column)
            return word[::-1]
        for column, (mine, theirs) in enumerate(zip(table[left], table[right], strict=True)):
            if (merged := root(mine)) != (kept := root(theirs)):
                parent[merged] = kept
                pairs.append((mine, theirs, index, column))
    return None
