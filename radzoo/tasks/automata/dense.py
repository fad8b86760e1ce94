"""Compiled algorithms on transition tables.

A table is `int32[states, symbols + 1]`; its last column is the step with no symbol. Beside it,
`outcomes` is `int8[states]`: +1 for the accepting sink, -1 for the rejecting sink, else 0.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from radzoo.kernels import kernel

Table = NDArray[np.int32]
Outcomes = NDArray[np.int8]
State = int | np.integer[Any]

MAX_STATES = 100_000
MAX_TRANSITIONS = 10_000_000


@kernel
def minimise(table: Table, accepting: NDArray[np.bool_], start: State) -> tuple[Table, Outcomes]:
    """The canonical form: accepting states absorb, equivalent ones merge, `start` is state 0."""
    n_states, n_columns = table.shape
    absorbing = table.copy()
    for state in range(n_states):
        if accepting[state]:
            absorbing[state] = state
    block = _equivalence_classes(absorbing, accepting)
    merged = np.empty((block.max() + 1, n_columns), np.int32)
    outcomes = np.zeros(len(merged), np.int8)
    for state in range(n_states):
        sink = True
        for symbol in range(n_columns):
            merged[block[state], symbol] = block[absorbing[state, symbol]]
            sink = sink and merged[block[state], symbol] == block[state]
        if sink:
            outcomes[block[state]] = 1 if accepting[state] else -1
    return restart(merged, outcomes, np.int64(block[start]))


@kernel
def restart(table: Table, outcomes: Outcomes, start: State) -> tuple[Table, Outcomes]:
    """The part of a table that `start` reaches, numbered breadth first."""
    number = np.full(len(table), -1, np.int32)
    order = np.empty(len(table), np.int32)
    new_table, new_outcomes = np.empty_like(table), np.empty_like(outcomes)
    number[start], order[0] = 0, start
    done, found = 0, 1
    while done < found:
        for symbol in range(table.shape[1]):
            target = table[order[done], symbol]
            if number[target] < 0:
                number[target], order[found] = found, target
                found += 1
            new_table[done, symbol] = number[target]
        new_outcomes[done] = outcomes[order[done]]
        done += 1
    return new_table[:found], new_outcomes[:found]


@kernel
def pair_up(left: Table, right: Table, left_start: int, right_start: int) -> tuple[Table, Table]:
    """Runs two tables side by side.

    Returns:
        The table of the reachable pairs, numbered breadth first, and each pair's two states.
    """
    n_columns = left.shape[1]
    limit = min(MAX_STATES, MAX_TRANSITIONS // n_columns)
    codes = [np.int64(left_start) * len(right) + right_start]
    number = {codes[0]: 0}
    targets = []
    done = 0
    while done < len(codes):
        if len(codes) > limit:
            raise ValueError("the two tasks together pass the limit on states and transitions")
        first, second = divmod(codes[done], len(right))
        for symbol in range(n_columns):
            code = np.int64(left[first, symbol]) * len(right) + right[second, symbol]
            if code not in number:
                number[code] = len(codes)
                codes.append(code)
            targets.append(number[code])
        done += 1
    pairs = np.empty((done, 2), np.int32)
    for pair in range(done):
        pairs[pair, 0], pairs[pair, 1] = divmod(codes[pair], len(right))
    return np.array(targets, np.int32).reshape(done, n_columns), pairs


@kernel
def steps_to_acceptance(table: Table, outcomes: Outcomes) -> NDArray[np.int32]:
    """The length of each state's shortest accepted word, or -1 where there is none."""
    begin, sources = _predecessors(table)
    steps = np.full(len(table), -1, np.int32)
    queue = [state for state in range(len(table)) if outcomes[state] > 0]
    for state in queue:
        steps[state] = 0
    n_columns, done = table.shape[1], 0
    while done < len(queue):
        state = queue[done]
        for source in sources[begin[state * n_columns] : begin[(state + 1) * n_columns]]:
            if steps[source] < 0:
                steps[source] = steps[state] + 1
                queue.append(source)
        done += 1
    return steps


@kernel
def _predecessors(table: Table) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Transitions sorted by `target * columns + symbol`: where each group begins, and sources."""
    n_states, n_columns = table.shape
    begin = np.zeros(table.size + 1, np.int32)
    for state in range(n_states):
        for symbol in range(n_columns):
            begin[table[state, symbol] * n_columns + symbol] += 1
    for group in range(table.size):
        begin[group + 1] += begin[group]
    sources = np.empty(table.size, np.int32)
    for state in range(n_states):
        for symbol in range(n_columns):
            group = table[state, symbol] * n_columns + symbol
            begin[group] -= 1
            sources[begin[group]] = state
    return begin, sources


@kernel
def _equivalence_classes(table: Table, accepting: NDArray[np.bool_]) -> NDArray[np.int32]:
    """Hopcroft's partition refinement. Returns each state's block."""
    n_states, n_columns = table.shape
    begin, sources = _predecessors(table)
    # Block b is members[first[b]:last[b]], and its marked states are moved to its front.
    work = np.zeros((8, n_states), np.int32)
    members, position, block, first = work[0], work[1], work[2], work[3]
    last, marked, touched, hit = work[4], work[5], work[6], work[7]
    for state in range(n_states):
        members[state] = position[state] = state
    last[0], n_blocks = n_states, 1

    # Block 0 stands for the split by acceptance. Every later block is the smaller half of a
    # split, and splits the others in its turn.
    splitter = 0
    while splitter < n_blocks:
        targets = members[first[splitter] : last[splitter]].copy()
        for symbol in range(n_columns if splitter else 1):
            n_hit = n_touched = 0
            for target in targets:
                if splitter:
                    group = target * n_columns + symbol
                    for index in range(begin[group], begin[group + 1]):
                        hit[n_hit] = sources[index]
                        n_hit += 1
                elif accepting[target]:
                    hit[n_hit] = target
                    n_hit += 1
            for state in hit[:n_hit]:
                old = block[state]
                if marked[old] == 0:
                    touched[n_touched] = old
                    n_touched += 1
                front = first[old] + marked[old]
                displaced = members[front]
                members[position[state]], position[displaced] = displaced, position[state]
                members[front], position[state] = state, front
                marked[old] += 1
            for old in touched[:n_touched]:
                cut, marked[old] = first[old] + marked[old], 0
                if cut == last[old]:
                    continue
                if cut - first[old] <= last[old] - cut:
                    first[n_blocks], last[n_blocks], first[old] = first[old], cut, cut
                else:
                    first[n_blocks], last[n_blocks], last[old] = cut, last[old], cut
                for state in members[first[n_blocks] : last[n_blocks]]:
                    block[state] = n_blocks
                n_blocks += 1
        splitter += 1
    return block
