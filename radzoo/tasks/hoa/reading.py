"""When an automaton from a HOA file counts as achieved.

The format describes infinite runs, and Spot uses it in two ways. `ltlf2dfa` marks the transitions
on which a finite trace is accepted, which is our own meaning. `ltl2tgba` writes a Büchi automaton,
whose marks do not say that the work is done: for `a & X b` it marks every state. There a task is
achieved on reaching a state where the run may *rest*: one that accepts if nothing more happens.
"""

from collections.abc import Iterable

import networkx as nx
import numpy as np

from radzoo.tasks.alphabet import AlphabetLike, make_alphabet, numbers_then_words, show
from radzoo.tasks.automata import minimise
from radzoo.tasks.dfa import Dfa
from radzoo.tasks.hoa.naming import require_named_formula
from radzoo.tasks.hoa.syntax import Automaton, Edge, read_automaton
from radzoo.tasks.tables import check_size

# `ltl2tgba` declares these where they hold, and `ltlf2dfa` never does.
_OMEGA_PROPERTIES = {"weak", "very-weak", "inherently-weak", "terminal", "stutter-invariant"}
_ACCEPT, _REJECT = 0, 1

Edges = list[tuple[int, Edge]]


def parse_hoa(text: str, alphabet: AlphabetLike | None = None) -> Dfa:
    """Reads a deterministic automaton with marks on states or transitions. A missing edge rejects.

    Args:
        text: One automaton in the Hanoi Omega-Automata format.
        alphabet: The task's symbols; by default the file's propositions, sorted.

    Raises:
        ValueError: If the text is malformed, or the automaton is non-deterministic, has no finite
            reading, has no goal, accepts nothing, or differs from the formula that is its name.
    """
    automaton = read_automaton(text)
    if alphabet is None and not automaton.names:
        raise ValueError("the automaton names no symbol, so it needs an alphabet")
    own = sorted(automaton.names, key=numbers_then_words)
    names = make_alphabet(own if alphabet is None else alphabet)
    if unknown := [name for name in own if name not in names]:
        raise ValueError(f"unknown symbol {unknown[0]!r}: the alphabet is {show(names)}")
    check_size(len(automaton.steps), len(names))
    achieving = _achieving_edges(automaton)
    numbers = {state: number for number, state in enumerate(automaton.steps, start=2)}
    table = np.full((len(numbers) + 2, len(own) + 1), _REJECT, np.int32)
    for state, row in automaton.steps.items():
        table[numbers[state]] = [
            _ACCEPT if edge in achieving else numbers.get(edge.target, _REJECT) if edge else _REJECT
            for edge in row
        ]
    start = numbers.get(automaton.start, _REJECT)
    columns = {name: column for column, name in enumerate(automaton.names)}
    table = table.take([*(columns.get(name, -1) for name in names), -1], axis=1)
    task = Dfa(*minimise(table, np.arange(len(table)) == _ACCEPT, start), names)
    if task.verdict < 0:
        raise ValueError("the automaton accepts no trace, given that a step has at most one symbol")
    require_named_formula(automaton, task)
    return task


def _achieving_edges(automaton: Automaton) -> set[Edge]:
    """The edges on which the task is achieved. Raises if the automaton is no task."""
    required = automaton.required
    possible = [(state, edge) for state, row in automaton.steps.items() for edge in {*row} if edge]
    reachable = _reachable(possible, automaton.start)
    possible = [(state, edge) for state, edge in possible if state in reachable]
    live = _live(possible, required)
    done = {state for state in live if _may_rest(automaton, state, live)}
    on_states = any(automaton.marked.values())
    if on_states:
        # A mark that no infinite run could use is that of a plain DFA's final state.
        usable = _live(automaton.edges, required)
        done |= {s for s, marks in automaton.marked.items() if required <= marks} - usable
    if automaton.start in done:
        raise ValueError("the automaton has no goal: it accepts before any step is taken")
    if on_states or len(required) != 1 or automaton.properties & _OMEGA_PROPERTIES:
        # Endless: a run can get to where it may still be accepted, but never by resting.
        unfinished = [(state, edge) for state, edge in possible if state not in done]
        ahead = _reachable(unfinished, automaton.start)
        endless = bool((live & ahead) - _leading_to(possible, done))
        achieving = {edge for _, edge in possible if edge.target in done}
    else:
        endless = bool(live) and not done
        achieving = {edge for _, edge in possible if required <= edge.marks}
    if endless:
        raise ValueError(
            "the automaton has no finite reading: like 'G F a', it is endless, "
            "accepting runs that never finish"
        )
    return achieving


def _may_rest(automaton: Automaton, state: int, live: set[int]) -> bool:
    """Whether an accepting self-loop takes the step with no symbol or, if that is fatal, any."""
    row = automaton.steps[state]
    idle = row[-1]
    choices = [idle] if idle and idle.target in live else row
    return any(e and e.target == state and automaton.required <= e.marks for e in choices)


def _live(edges: Edges, required: frozenset[int]) -> set[int]:
    """The states from which some infinite run along `edges` is accepted."""
    leader = {}
    for component in nx.strongly_connected_components(_graph(edges)):
        leader.update(dict.fromkeys(component, min(component)))
    seen: dict[int, set[int]] = {}
    for state, edge in edges:
        if leader[state] == leader[edge.target]:
            seen.setdefault(leader[state], set()).update(edge.marks)
    return _leading_to(edges, {state for state, marks in seen.items() if required <= marks})


def _reachable(edges: Edges, start: int) -> set[int]:
    return nx.descendants(_graph(edges, {start}), start) | {start}


def _leading_to(edges: Edges, goals: set[int]) -> set[int]:
    backwards = _graph(edges, goals).reverse(copy=False)
    return {state for layer in nx.bfs_layers(backwards, list(goals)) for state in layer}


def _graph(edges: Edges, states: Iterable[int] = ()) -> nx.DiGraph:
    graph = nx.DiGraph()
    graph.add_nodes_from(states)
    graph.add_edges_from((state, edge.target) for state, edge in edges)
    return graph
