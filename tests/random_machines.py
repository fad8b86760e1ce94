"""Random automata as dense tables, which are easy to run by hand, and as the real thing."""

from itertools import product

from radzoo.tasks import RewardMachine, Task
from radzoo.tasks.automata.construction import construct
from radzoo.tasks.automata.diagrams import Diagrams
from radzoo.tasks.automata.machine import Kind

NAMES = ("a", "b", "c")
SETS = [
    frozenset(n for n, on in zip(NAMES, bits, strict=True) if on)
    for bits in product([0, 1], repeat=3)
]
SINGLES = [label for label in SETS if len(label) < 2]
OUTPUTS = {Kind.FINITE: [0], Kind.ENDLESS: [0, 1, 1, 2, 3, 4], Kind.REWARDS: [0.0, 0.0, 1.0, -0.5]}


def random_table(rng, kind, n_states=5):
    """`table[state][label]` is a target and an output. Few edges make some states alike."""
    table = []
    for _ in range(n_states):
        edges = [
            (rng.randrange(n_states), rng.choice(OUTPUTS[kind])) for _ in range(rng.randint(1, 3))
        ]
        table.append({label: rng.choice(edges) for label in SETS})
    return table


def built(table, kind, exclusive=False, start=0):
    """Unless it is endless, the table's last state is achieved."""
    diagrams = Diagrams()

    def diagram(state, place=0, label=frozenset()):
        if place == len(NAMES):
            return diagrams.leaf(table[state][label])
        low, high = (diagram(state, place + 1, s) for s in (label, label | {NAMES[place]}))
        return diagrams.branch(place, low, high)

    def outcome(state):
        return int(kind != Kind.ENDLESS and state == len(table) - 1)

    automaton = construct(kind, NAMES, exclusive, diagrams, start, diagram, outcome)
    return (RewardMachine if kind == Kind.REWARDS else Task)(automaton)


def run(table, kind, word):
    """The outputs along a word, and whether it ends in the achieved state."""
    state, outputs = 0, []
    for label in word:
        if kind != Kind.ENDLESS and state == len(table) - 1:
            break
        state, output = table[state][frozenset(label)]
        outputs.append(output)
    return outputs, state == len(table) - 1


def accepts_lasso(table, prefix, cycle):
    repeats = len(table)
    outputs, _ = run(table, Kind.ENDLESS, [*prefix, *cycle * 2 * repeats])
    return min(outputs[-len(cycle) * repeats :]) % 2 == 0
