"""Small random changes to any task or reward machine."""

from functools import partial
from operator import eq

import numpy as np

from radzoo.tasks.automata.construction import construct
from radzoo.tasks.automata.diagrams import LEAF, NO, YES, Diagrams
from radzoo.tasks.automata.machine import Kind
from radzoo.tasks.specification import Specification

_ATTEMPTS = 8


def twin(task: Specification, rng: np.random.Generator) -> Specification:
    """The task with one literal or one reward of one state changed, or itself if none will do."""
    machine = task.machine
    undecided = [state for state, verdict in enumerate(machine.verdicts) if not verdict]
    for _ in range(_ATTEMPTS if undecided else 0):
        diagrams = Diagrams()
        roots = machine.load(diagrams)
        state = undecided[rng.integers(len(undecided))]
        if machine.kind == Kind.REWARDS and rng.random() < 0.6:
            roots[state] = _other_reward(diagrams, roots[state], rng)
        else:
            roots[state] = _other_literal(diagrams, roots[state], len(task.alphabet), rng)
        automaton = construct(
            machine.kind,
            task.alphabet,
            task.exclusive,
            diagrams,
            0,
            roots.__getitem__,
            machine.verdicts.__getitem__,
        )
        changed = type(task)(automaton)
        if changed != task and not changed.trivial:
            return changed
    return task


def _other_reward(diagrams: Diagrams, root: int, rng: np.random.Generator) -> int:
    edges = diagrams.leaves(root)
    target, reward = old = edges[rng.integers(len(edges))]
    if not isinstance(reward, int | float):
        return root
    change = max(abs(reward), 0.5) * 10 ** rng.uniform(-1.5, 0) * rng.choice([-1, 1])
    new = (target, round(float(reward + change), 3))
    return diagrams.relabel(lambda edge: new if edge == old else edge, root)


def _other_literal(diagrams: Diagrams, root: int, n_names: int, rng: np.random.Generator) -> int:
    """Adds a literal to an edge's guard, or else negates, replaces or drops one of the state's."""
    tested = sorted({diagrams.nodes[part][0] for part in diagrams.parts(root)} - {LEAF})
    other = diagrams.variable(int(rng.integers(n_names)))
    if not tested or rng.random() < 0.4:
        edges = diagrams.leaves(root)
        source, destination = (edges[i] for i in rng.integers(len(edges), size=2))
        guard = diagrams.relabel(partial(eq, source), root)
        return diagrams.choose(diagrams.choose(other, guard, NO), diagrams.leaf(destination), root)
    replacements = {variable: diagrams.variable(variable) for variable in tested}
    chosen = tested[rng.integers(len(tested))]
    options = [diagrams.choose(replacements[chosen], NO, YES), other, other, NO, YES]
    replacements[chosen] = options[rng.integers(len(options))]
    return diagrams.substitute(root, replacements, {})
