"""What each proposition does in each state of a task or a reward machine.

A *gain* is an edge that achieves a task, makes an accepting visit, or pays more than idling does.
An edge makes *progress* if it is a gain, or leads nearer to one. A *stage* is one least move that
makes progress.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from functools import reduce
from heapq import heapify, heappop, heappush
from math import inf
from operator import or_
from typing import NamedTuple

from radzoo.tasks.automata.machine import ComputedReward, Kind, Machine
from radzoo.tasks.automata.moves import Move, includes_any, moves_of
from radzoo.tasks.automata.parity import WAITING

# A move of k propositions costs 16 ** k. Where `a & b` at once does the work of a and then b, the
# way by single stages is therefore the nearer one.
_COST_BITS = 4


class Distance(NamedTuple):
    """How far the next gain is. Of two that cost the same, the one with more ways is nearer."""

    cost: float
    minus_ways: int


_ARRIVED = Distance(0, -1)
_HOPELESS = Distance(inf, 0)


class Effect(NamedTuple):
    """What an edge does, in one state.

    Attributes:
        target: Where it leads.
        pay: Its reward; or +1 for an accepting visit and -1 for a break of a stay.
        gains: Whether it is a gain.
        distance: How far the next gain is afterwards, counting its own.
        progresses: Whether that is nearer than before.
        fatal: Whether it gives up all that could still be gained.
        stages_lost: By how many stages it puts off the next gain; below 0 if it brings it nearer.
    """

    target: int
    pay: float
    gains: bool
    distance: Distance
    progresses: bool
    fatal: bool
    stages_lost: int

    def worse_than(self, other: Effect) -> bool:
        """Whether it makes no progress, and leaves the gain farther off or pays less."""
        return not self.progresses and (
            self.distance.cost > other.distance.cost or self.pay < other.pay
        )


class Roles(NamedTuple):
    """The sets of propositions that play each part in a state. One can play several.

    Attributes:
        wanted: Part of a least move that makes progress.
        together: Part of such a move that needs another proposition too.
        held: Must stay true, since idling would lose ground or break a stay.
        blocking: Must be false for such a move to make progress.
        harmful: Part of a least move that sets the task back, costs reward or is fatal.
        fatal: Part of such a move that is fatal.
        jointly: Part of such a move that needs another proposition too.
    """

    wanted: int = 0
    together: int = 0
    held: int = 0
    blocking: int = 0
    harmful: int = 0
    fatal: int = 0
    jointly: int = 0


class Analysis:
    """The exact facts about each state of a machine. Each depends only on what remains there.

    Attributes:
        machine: The machine.
        moves: Each state's moves. A decided state has none.
        effects: For each state, what each of its edges does.
        stages_left: How many stages lie before the next gain, or 0 if none can be had.
        onward: Each state's least moves that make progress.
        backward: Each state's least moves that do harm.
        roles: Each state's roles.
        needed: For each state, the propositions without which the next gain cannot be had.
        patience: How many idle steps each state allows before ground is lost; perhaps `inf`.
    """

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.moves = [
            [] if verdict else moves
            for verdict, moves in zip(machine.verdicts, moves_of(machine), strict=True)
        ]
        states = range(machine.n_states)
        self._pay = [self._pay_of(output) for _, output in machine.leaves]
        self._gains = [self._gains_of(moves) for moves in self.moves]
        self._measure()
        if machine.kind == Kind.REWARDS:
            self._settle_for_less()
        self.effects = [self._effects(state) for state in states]
        self.onward = [self._onward(state) for state in states]
        self.backward = [self._backward(state) for state in states]
        self.roles = [self._roles(state) for state in states]
        self.needed = self._needed()
        self.patience = self._patience()

    def _pay_of(self, output: float | ComputedReward) -> float:
        if self.machine.kind != Kind.ENDLESS:
            return 0.0 if isinstance(output, ComputedReward) else output
        if output == WAITING:
            return 0.0
        return 1.0 if output % 2 == 0 else -1.0  # type: ignore[operator]

    def _gains_of(self, moves: list[Move]) -> set[int]:
        leaves = self.machine.leaves
        edges = {move.edge for move in moves}
        if self.machine.kind == Kind.FINITE:
            return {edge for edge in edges if self.machine.verdicts[leaves[edge][0]] > 0}
        if self.machine.kind == Kind.ENDLESS or not moves:
            return {edge for edge in edges if self._pay[edge] > 0}
        idle = moves[0].edge
        return {
            edge
            for edge in edges
            if self._pay[edge] > max(0, self._pay[idle])
            or (isinstance(leaves[edge][1], ComputedReward) and leaves[edge][1] != leaves[idle][1])
        }

    def _settle_for_less(self) -> None:
        """Where nothing pays more than idling, any reward is a gain, and so is ending a cost."""
        for state, moves in enumerate(self.moves):
            if self._distances[state] is _HOPELESS:
                for move in moves:
                    pay = self._pay[move.edge]
                    idle_pay = self._pay[moves[0].edge]
                    ends = self.machine.verdicts[self.machine.leaves[move.edge][0]] > 0
                    if pay > 0 or (ends and idle_pay < 0 and pay >= idle_pay):
                        self._gains[state].add(move.edge)
        self._measure()

    def _measure(self) -> None:
        """Dijkstra's algorithm, backwards from the gains, which also counts ways and stages."""
        sources = defaultdict(list)
        queue = []
        for state, moves in enumerate(self.moves):
            for label, edge, _ in moves:
                cost = 1 << _COST_BITS * label.bit_count()
                if edge in self._gains[state]:
                    queue.append((cost, state, 1, 1))
                elif (target := self.machine.leaves[edge][0]) != state:
                    sources[target].append((state, cost))
        heapify(queue)
        self._distances = [_HOPELESS] * len(self.moves)
        self.stages_left = [0] * len(self.moves)
        while queue:
            cost, state, stages, ways = heappop(queue)
            if self._distances[state] is not _HOPELESS:
                continue
            while queue and queue[0][0] == cost and queue[0][1] == state:
                ways += heappop(queue)[3]
            self._distances[state] = Distance(cost, -ways)
            self.stages_left[state] = stages
            for source, more in sources[state]:
                if self._distances[source] is _HOPELESS:
                    heappush(queue, (cost + more, source, stages + 1, ways))

    def _effects(self, state: int) -> dict[int, Effect]:
        here = self._distances[state]
        effects = {}
        for edge in {move.edge for move in self.moves[state]}:
            target = self.machine.leaves[edge][0]
            gains = edge in self._gains[state]
            distance = _ARRIVED if gains else self._distances[target]
            fatal = distance is _HOPELESS and here is not _HOPELESS
            stages_after = 0 if gains else self.stages_left[target]
            lost = 0 if fatal else stages_after - self.stages_left[state]
            effects[edge] = Effect(
                target, self._pay[edge], gains, distance, distance < here, fatal, lost
            )
        return effects

    def _onward(self, state: int) -> list[Move]:
        """A larger move counts beside a smaller one only if both are gains and it pays more."""
        if not self.moves[state]:
            return []
        effects = self.effects[state]
        idling, *others = self.moves[state]
        idle = effects[idling.edge]
        labels_by_pay: dict[float, list[int]] = defaultdict(list)
        found = [idling] if idle.progresses else []
        for move in others:
            effect = effects[move.edge]
            if not effect.progresses or (
                effect.distance >= idle.distance and effect.pay <= idle.pay
            ):
                continue
            for pay, labels in labels_by_pay.items():
                if pay >= effect.pay and includes_any(move.label, labels):
                    break
            else:
                labels_by_pay[effect.pay if effect.gains else inf].append(move.label)
                found.append(move)
        return found

    def _backward(self, state: int) -> list[Move]:
        moves = self.moves[state]
        effects = self.effects[state]
        return _least(m for m in moves[1:] if effects[m.edge].worse_than(effects[moves[0].edge]))

    def _holding(self, state: int) -> list[Move]:
        """The least moves that stay in a state where idling would lose something."""
        idling, *others = self.moves[state]
        effects = self.effects[state]
        idle = effects[idling.edge]
        slips = idle.distance.cost > self._distances[state].cost
        if not slips and idle.pay >= 0:
            return []
        return _least(
            move
            for move in others
            if effects[move.edge].target == state and (slips or effects[move.edge].pay > idle.pay)
        )

    def _roles(self, state: int) -> Roles:
        if not self.moves[state]:
            return Roles()
        effects = self.effects[state]
        onward = self.onward[state]
        backward = self.backward[state]
        harms = [(move.label, effects[move.edge]) for move in backward]
        held = blocking = 0
        for label, _, flips in onward:
            blocking |= _union(1 << p for p, e in flips if not effects[e].progresses) & ~label
        for label, edge, flips in self._holding(state):
            for proposition, instead in flips:
                bit = 1 << proposition
                if not label & bit:
                    if effects[instead].worse_than(effects[edge]):
                        harms.append((bit, effects[instead]))
                elif not effects[instead].progresses:
                    held |= bit
        return Roles(
            wanted=_union(move.label for move in onward),
            together=_union(move.label for move in onward if move.label.bit_count() > 1),
            held=held,
            blocking=blocking,
            harmful=_union(label for label, _ in harms),
            fatal=_union(label for label, effect in harms if effect.fatal),
            jointly=_union(move.label for move in backward if move.label.bit_count() > 1),
        )

    def _needed(self) -> list[int]:
        """The greatest fixed point, from -1, which is the set of all propositions."""
        needed = [-1] * len(self.moves)
        hopeful = [state for state, stages in enumerate(self.stages_left) if stages]
        hopeful.sort(key=self._distances.__getitem__)
        changed = True
        while changed:
            changed = False
            for state in hopeful:
                common = before = needed[state]
                for label, edge, _ in self.moves[state]:
                    effect = self.effects[state][edge]
                    common &= label if effect.gains else label | needed[effect.target]
                needed[state] = common
                changed = changed or common != before
        return [max(label, 0) for label in needed]

    def _patience(self) -> list[float]:
        idling_into = defaultdict(list)
        patience = [inf] * len(self.moves)
        queue = []
        for state, moves in enumerate(self.moves):
            if moves:
                idle = self.effects[state][moves[0].edge]
                if idle.distance.cost > self._distances[state].cost:
                    patience[state] = 0
                    queue.append(state)
                else:
                    idling_into[idle.target].append(state)
        for state in queue:
            for source in idling_into[state]:
                patience[source] = patience[state] + 1
                queue.append(source)
        return patience


def _least(moves: Iterable[Move]) -> list[Move]:
    """Of moves that come smallest first, those that include no other."""
    found = []
    labels: list[int] = []
    for move in moves:
        if not includes_any(move.label, labels):
            found.append(move)
            labels.append(move.label)
    return found


def _union(labels: Iterable[int]) -> int:
    return reduce(or_, labels, 0)
