"""Which priorities of an endless task are worth showing to a person."""

from radzoo.tasks.automata import parity
from radzoo.tasks.automata.machine import Machine


def telling_arcs(machine: Machine) -> set[parity.Arc]:
    """The accepting edges, and the edges that break a stay on a cycle that could be accepted.

    Any other edge may as well be `parity.WAITING`, or leads to a sink, which speaks for itself.
    """
    arcs = [parity.Arc(state, *leaf) for state, exits in enumerate(machine.exits) for leaf in exits]
    arcs = [arc for arc in arcs if not machine.verdicts[arc.target]]
    component = parity.components(arc[:2] for arc in arcs)
    inner = [arc for arc in arcs if component[arc.source] == component[arc.target]]
    hopeful = {component[arc.source] for arc in inner if arc.priority % 2 == 0}
    breaks = {a for a in inner if component[a.source] in hopeful and a.priority != parity.WAITING}
    return breaks | {arc for arc in arcs if arc.priority % 2 == 0}
