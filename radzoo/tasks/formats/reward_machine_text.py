"""Toro Icarte's text format for reward machines. It looks like Python, but none of it is run.

See "Reward Machines: Exploiting Reward Function Structure in Reinforcement Learning" (Toro Icarte,
Klassen, Valenzano and McIlraith, JAIR 2022).
"""

import math
import re
from collections.abc import Iterable, Sequence

from radzoo.tasks.automata.machine import Kind
from radzoo.tasks.formats.edge_lists import Edge, EdgeList, State

_CONSTANT = "ConstantRewardFunction"
_IMPLICIT_TERMINAL = -1  # the original gives this number to every terminal state
_FAILED = "failed"

_STATE = r"[-+]?[0-9]{1,18}"
_EDGE_START = re.compile(rf"\(\s*{_STATE}\s*,")
_TERMINALS = re.compile(rf"\[\s*+(?:{_STATE}\s*+(?:,\s*+|(?=\])))*+\]")
_EDGE = re.compile(
    rf"\(\s*+(?P<source>{_STATE})\s*+,\s*+(?P<target>{_STATE})\s*+,\s*+"
    r"""(?P<guard>'[^']*+'|"[^"]*+")\s*+,\s*+"""
    r"(?P<function>[A-Za-z_][\w.]*+)\s*+\((?P<arguments>[^()]*+)\)\s*+,?\s*+\)"
)
_NUMBER = re.compile(r"(?:c\s*=\s*)?([-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?)")
_CALL = re.compile(r"[A-Za-z_][\w.]*(\([^()#\n]*\))?")


def is_machine(lines: Iterable[tuple[int, str]]) -> bool:
    """Whether numbered lines are a reward machine's. No formula begins as an edge does."""
    return any(_EDGE_START.match(text) for _, text in lines)


def parse_machine(lines: Sequence[tuple[int, str]]) -> EdgeList:
    """Parses a file's numbered lines, which have neither comments nor outer spaces."""
    if not lines:
        raise ValueError("it is empty")
    (number, start), *rest = lines
    if not re.fullmatch(_STATE, start):
        raise ValueError(
            f"line {number}: a reward machine begins with the number of its initial state, "
            f"not {start!r:.60}"
        )
    listed = rest.pop(0) if rest and rest[0][1].startswith("[") else None
    edges = []
    for number, text in rest:
        try:
            edges.append(_edge(text, f"line {number}"))
        except ValueError as error:
            raise ValueError(f"line {number}: {error}") from None
    ends = _ends_by_shape(edges) if listed is None else _listed_ends(*listed)
    return EdgeList(Kind.REWARDS, int(start), _with_failures(edges, ends), ends, {_FAILED})


def machine_to_text(machine: EdgeList) -> str:
    """The text of a machine whose states are numbers."""
    ends = sorted([*machine.ends, *machine.failures])
    lines = [f"{machine.start} # initial state", f"{ends} # terminal states"]
    for edge in machine.edges:
        if re.search(r"['\r\n]", edge.guard):
            raise ValueError(
                f"the text format cannot quote the guard {edge.guard!r:.100}: use JSON"
            )
        lines.append(f"({edge.source},{edge.target},'{edge.guard}',{_call(edge.output)})")
    return "\n".join(lines) + "\n"


def _edge(text: str, place: str) -> Edge:
    found = _EDGE.fullmatch(text)
    if not found:
        raise ValueError(
            f"expected an edge such as (0,1,'f&!n',{_CONSTANT}(0)), but found {text!r:.100}"
        )
    arguments = found["arguments"].strip()
    reward: float | str
    if found["function"] != _CONSTANT:
        reward = f"{found['function']}({arguments})" if arguments else found["function"]
    elif number := _NUMBER.fullmatch(arguments):
        reward = float(number[1])
    else:
        raise ValueError(f"{_CONSTANT} takes one plain number, not {arguments!r:.60}")
    return Edge(int(found["source"]), int(found["target"]), found["guard"][1:-1], reward, place)


def _listed_ends(number: int, text: str) -> set[State]:
    if not _TERMINALS.fullmatch(text):
        raise ValueError(
            f"line {number}: expected the terminal states, such as [2, 3], but found {text!r:.60}"
        )
    return {_IMPLICIT_TERMINAL, *map(int, re.findall(_STATE, text))}


def _ends_by_shape(edges: list[Edge]) -> set[State]:
    """The terminal states of the older variant: those with no edge, or one that changes nothing."""
    ends = {edge.target for edge in edges} - {edge.source for edge in edges}
    # The first edge that matches wins, so a state's first is all that counts here.
    for state, edge in {edge.source: edge for edge in reversed(edges)}.items():
        if (edge.target, edge.guard.strip(), edge.output) == (state, "True", 0):
            ends.add(state)
    return ends


def _with_failures(edges: list[Edge], ends: set[State]) -> list[Edge]:
    """The edges, with those that end badly led to `_FAILED`. The format has no word for failure.

    An ending is bad if it costs something where another edge costs less, or if it pays nothing
    where another ending pays. This decides what scores call success, and changes no reward.
    """
    worth = [
        (edge.target, math.inf if isinstance(edge.output, str) else edge.output)
        for edge in edges
        if edge.source not in ends
    ]
    best = max((reward for _, reward in worth), default=0)
    an_ending_pays = any(target in ends and reward > 0 for target, reward in worth)

    def ends_badly(edge: Edge) -> bool:
        if edge.target not in ends or isinstance(edge.output, str):
            return False
        return an_ending_pays if edge.output == 0 else edge.output < min(best, 0)

    return [edge._replace(target=_FAILED) if ends_badly(edge) else edge for edge in edges]


def _call(reward: float | str) -> str:
    if not isinstance(reward, str):
        return f"{_CONSTANT}({repr(reward).removesuffix('.0')})"
    if not _CALL.fullmatch(reward):
        raise ValueError(f"the text format cannot name the reward {reward!r:.100}: use JSON")
    return reward if reward.endswith(")") else f"{reward}()"
