"""A task as it is in a world where only some sets of names can hold together."""

from collections.abc import Iterable

from radzoo.tasks.alphabet import Label, holding
from radzoo.tasks.automata.construction import construct
from radzoo.tasks.automata.dfa import Automaton
from radzoo.tasks.automata.diagrams import LEAF, Diagrams


def one_at_a_time(automaton: Automaton) -> Automaton:
    """The automaton for steps that carry at most one name."""
    if automaton.exclusive:
        return automaton
    diagrams = Diagrams()
    return _rebuilt(automaton, True, diagrams, automaton.machine.load(diagrams))


def within(automaton: Automaton, label_sets: Iterable[Label]) -> Automaton:
    """An automaton that agrees on these steps, and has no edge that none of them takes."""
    possible = frozenset(holding(automaton.alphabet, label) for label in label_sets)
    if not possible:
        raise ValueError("at least one set of names must be possible")
    diagrams = Diagrams()
    done: dict[tuple[int, frozenset[frozenset[int]]], int] = {}

    def narrowed(diagram: int, labels: frozenset[frozenset[int]]) -> int:
        variable, low, high = diagrams.nodes[diagram]
        if variable == LEAF:
            return diagram
        if (diagram, labels) not in done:
            true = frozenset(label for label in labels if variable in label)
            if not true:
                result = narrowed(low, labels)
            elif true == labels:
                result = narrowed(high, labels)
            else:
                low = narrowed(low, labels - true)
                result = diagrams.branch(variable, low, narrowed(high, true))
            done[diagram, labels] = result
        return done[diagram, labels]

    roots = [narrowed(root, possible) for root in automaton.machine.load(diagrams)]
    return _rebuilt(automaton, automaton.exclusive, diagrams, roots)


def _rebuilt(old: Automaton, exclusive: bool, diagrams: Diagrams, roots: list[int]) -> Automaton:
    verdicts = old.machine.verdicts
    return construct(
        old.kind, old.alphabet, exclusive, diagrams, 0, roots.__getitem__, verdicts.__getitem__
    )
