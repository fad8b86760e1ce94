"""Small finite tasks that stand in for what an encoder of finite tables cannot read.

An agent is shown the view of what remains at every step, so the goal that it sees keeps receding,
while the task itself still judges the episode.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from radzoo.tasks.automata import parity
from radzoo.tasks.automata.dfa import Dfa
from radzoo.tasks.automata.machine import ComputedReward, Kind, Machine
from radzoo.tasks.specification import Specification
from radzoo.tasks.task import Task

STAGES = 2
"""How many stages, accepting visits or rewards a view looks ahead."""

_DISCOUNT = 0.99
_TOLERATED_LOSS = 0.1  # as a share of a reward machine's largest reward

Flags = NDArray[np.bool_]


class _Edges(NamedTuple):
    """What each step is good for, as `[states, symbols + 1]` arrays. The last column has no symbol.

    Attributes:
        targets: Where it leads.
        gains: Whether it makes an accepting visit, or earns a reward that is worth having.
        harms: Whether it had better be avoided, though it need not fail the task.
    """

    targets: NDArray[np.int64]
    gains: Flags
    harms: Flags


def next_stages(task: Task, max_states: int | None, max_stages: int | None) -> Task:
    """A finite task over an alphabet, or only its next stages if it passes either limit.

    A stage is one step nearer to the goal.

    Example:
        >>> chain = Task.from_formula("F (a & F (b & F (c & F a)))", ["a", "b", "c"])
        >>> next_stages(chain, None, 3) == Task.from_formula("F (a & F b)", ["a", "b", "c"])
        True
    """
    if max_states is None and max_stages is None:
        return task
    left = np.array(task.automaton.steps_left)
    max_states = max_states or task.n_states
    if task.n_states <= max_states and left[0] <= (max_stages or left[0]):
        return task
    # In the narrower views, a setback counts as a failure, which hides the states beyond it.
    for stages, setbacks in ((STAGES, True), (STAGES, False), (1, False)):
        done = (left >= 0) & (left <= max(left[0] - stages, 0))
        table = task.table.copy()
        if not setbacks:
            behind = np.flatnonzero(left > left[0])
            table[behind] = behind[:, None]
        view = Task(Dfa.minimal(table, done, task.alphabet))
        if view.n_states <= max_states:
            break
    return view


def finite_view(task: Specification) -> Task:
    """A finite task whose pursuit serves an endless task or a reward machine over an alphabet.

    It asks for the next accepting visits or rewards. Where the task is served by doing nothing, as
    in `G !a`, it asks for any symbol that makes no difference, and forbids the others.

    Example:
        >>> patrol = Task.from_formula("G F a & G !b", ["a", "b"])
        >>> finite_view(patrol) == Task.from_formula("!b U (a & X (!b U a))", ["a", "b"])
        True
    """
    if isinstance(task, Task) and task.tabular:
        return task
    machine = task.machine
    names = machine.alphabet
    if task.trivial:
        return Task(Dfa.minimal(np.zeros((1, len(names) + 1), np.int32), task.outcomes > 0, names))
    steps = [*([place] for place in range(len(names))), []]
    leaves = [[machine.step(state, step) for step in steps] for state in range(machine.n_states)]
    targets = np.array([[target for target, _ in row] for row in leaves])
    outputs = [[output for _, output in row] for row in leaves]
    if machine.kind == Kind.ENDLESS:
        edges = _endless_edges(machine, targets, np.array(outputs))
    else:
        edges = _rewarding_edges(machine, targets, outputs)
    # A state is content if steps with no symbol stay there, and are as good as any.
    content = edges.gains[:, -1] & (targets[:, -1] == np.arange(len(targets)))
    content &= machine.outcomes == 0
    if content[0]:
        return _idling(edges, machine)
    view = _pursuing(edges, content, machine)
    if view.failed:  # there is no way around the harm
        view = _pursuing(edges._replace(harms=np.zeros_like(edges.harms)), content, machine)
    return view


def _endless_edges(
    machine: Machine, targets: NDArray[np.int64], priorities: NDArray[np.int64]
) -> _Edges:
    """Gains are the accepting visits that can recur. Harms break a stay, or start a deadline."""
    arcs = [
        [parity.Arc(state, *leaf) for leaf in zip(row, priorities[state].tolist(), strict=True)]
        for state, row in enumerate(targets.tolist())
    ]
    recurring = set(parity.recurring(list({arc for row in arcs for arc in row})))
    recurs = np.array([[arc in recurring for arc in row] for row in arcs])
    even = priorities % 2 == 0
    gains = (even & recurs) | (machine.outcomes[targets] > 0)
    breaks = ~even & (priorities != parity.WAITING)
    # An agent cannot go anywhere without steps that carry no symbol, so nothing is worse than they.
    harms = breaks & ~breaks[:, -1:]
    after_waiting = targets[:, -1]
    for _ in range(len(targets).bit_length()):
        after_waiting = after_waiting[after_waiting]
    urgent = machine.outcomes[after_waiting] < 0
    harms |= urgent[targets] & ~urgent[:, None]
    return _Edges(targets, gains, harms)


def _rewarding_edges(machine: Machine, targets: NDArray[np.int64], outputs: list[list]) -> _Edges:
    """Judges steps by value iteration on the machine alone, as if every symbol were one step away.

    Skill Machines (Nangue Tasse et al., arXiv 2205.12532) choose their next goal in the same way.
    """
    for _, output in machine.leaves:
        if isinstance(output, ComputedReward):
            raise ValueError(
                f"this agent's head reads only finite tasks, and cannot be shown what the reward "
                f"{output.name} asks for, since the environment computes it"
            )
    rewards = np.array(outputs, float)
    scale = np.abs(rewards).max() or 1.0
    ends = machine.outcomes[targets] != 0
    values = np.zeros(len(targets))
    while True:
        returns = rewards + _DISCOUNT * np.where(ends, 0.0, values[targets])
        change = np.abs(returns.max(1) - values).max()
        values = returns.max(1)
        if change < 1e-6 * scale:
            break
    losses = (values[:, None] - returns) / scale
    stays = targets == np.arange(len(targets))[:, None]
    waits = stays & (rewards >= rewards[:, -1:])
    harms = (losses > _TOLERATED_LOSS) & ~waits
    harms |= stays & ~waits
    like_none = (targets == targets[:, -1:]) & (rewards == rewards[:, -1:])
    pays = (rewards > rewards[:, -1:]) | ends | like_none
    return _Edges(targets, pays & (losses < 1e-4), harms)


def _idling(edges: _Edges, machine: Machine) -> Task:
    """The view of a content state: reach a step that is as good as none, and take no other."""
    waiting, done, failed = range(3)
    harmless = edges.gains[0] & (edges.targets[0] == 0)
    table = np.repeat(np.arange(3, dtype=np.int32)[:, None], len(harmless), axis=1)
    table[waiting] = np.where(harmless, done, failed)
    if harmless[:-1].any():  # agents learn on tasks that wait while there is no symbol
        table[waiting, -1] = waiting
    return Task(Dfa.minimal(table, np.arange(3) == done, machine.alphabet))


def _pursuing(edges: _Edges, content: Flags, machine: Machine) -> Task:
    """The view that counts gains. It has a copy of the machine for each count, then two sinks."""
    n_states, n_columns = edges.targets.shape
    done = STAGES * n_states
    failed = done + 1
    ends = machine.outcomes[edges.targets] != 0
    layers = []
    for count in range(STAGES):
        layer = np.minimum((count + edges.gains) * n_states + edges.targets, done)
        layer[content[edges.targets]] = done
        layer[edges.harms] = failed
        layer[ends] = np.where(edges.gains[ends], done, failed)
        layers.append(layer)
    sinks = np.repeat([[done], [failed]], n_columns, axis=1)
    table = np.concatenate([*layers, sinks]).astype(np.int32)
    return Task(Dfa.minimal(table, np.arange(len(table)) == done, machine.alphabet))
