"""From the text of a formula to its automaton, and the defaults that choose among its readings."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from radzoo.tasks.alphabet import Alphabet, AlphabetLike, make_alphabet, numbers_then_words
from radzoo.tasks.automata.dfa import Automaton
from radzoo.tasks.automata.diagrams import MAX_WORK, Diagrams
from radzoo.tasks.ltl.clashes import has_clash
from radzoo.tasks.ltl.endless import endless_reading
from radzoo.tasks.ltl.finite import FiniteReading
from radzoo.tasks.ltl.formula import Formula
from radzoo.tasks.ltl.parser import parse


def compile_formula(
    text: str,
    alphabet: AlphabetLike | None = None,
    propositions: AlphabetLike | None = None,
    endless: bool | None = None,
    *,
    names: AlphabetLike | None = None,
) -> Automaton:
    """Compiles a formula of linear temporal logic to a deterministic automaton.

    Give at most one of `alphabet`, `propositions` and `names`. With none, the names are the
    formula's own, sorted.

    Args:
        text: A formula such as `!b U (a & F c)` or `G F a & G !b`.
        alphabet: The task's names, of which at most one holds on a step.
        propositions: The task's names, of which any set may hold on a step.
        endless: True to read the formula over infinite traces, and False over finite ones. By
            default it is finite if it has a goal that can be finished with no clause lost.
        names: The task's names, which are propositions if the formula speaks of two on one step,
            and otherwise an alphabet.

    Raises:
        ValueError: If the formula is malformed, has an unknown name, holds on no trace or on
            every one, or is too large.
    """
    given = [option for option in (alphabet, propositions, names) if option is not None]
    if len(given) > 1:
        raise ValueError("give either alphabet= (one name a step) or propositions= (any set)")
    if endless is not None and not isinstance(endless, bool):
        raise ValueError(f"endless is True, False or None, not {endless!r:.40}")
    known = make_alphabet(given[0]) if given else None
    formula = parse(text, known)
    if known is None and not formula.names:
        raise ValueError("the formula names no symbol, so it needs an alphabet")
    known = known or make_alphabet(sorted(formula.names, key=numbers_then_words))

    if propositions is not None:
        return _require_task(_read(formula, known, False, endless), endless)
    if alphabet is not None:
        return _require_task(_read(formula, known, True, endless), endless, len(formula.names) > 1)
    if not _speaks_of_two_names(formula):
        automaton = _read(formula, known, True, endless)
        # Some formulas put two names on a step in a way that only the automaton shows.
        if automaton.verdict == 0:
            return automaton
    return _require_task(_read(formula, known, False, endless), endless)


def _read(formula: Formula, names: Alphabet, exclusive: bool, endless: bool | None) -> Automaton:
    """The finite or the endless reading, as `endless` or else the formula says."""
    if endless is None and (formula.speaks_of_for_ever() or formula.holds_before_any_step()):
        endless = True
    with _limited() as diagrams:
        if not endless:
            finite = FiniteReading(formula, names, exclusive, diagrams)
            if endless is False:
                return finite.automaton()
            if not finite.drops_a_clause():
                automaton = finite.automaton()
                if automaton.verdict == 0:
                    return automaton
        return endless_reading(formula, formula.root, names, exclusive, diagrams)


def _speaks_of_two_names(formula: Formula) -> bool:
    with _limited() as diagrams:
        return has_clash(formula, diagrams)


def _require_task(
    automaton: Automaton, endless: bool | None, blame_alphabet: bool = False
) -> Automaton:
    """Refuses an automaton that is achieved or failed before any step."""
    if automaton.verdict == 0:
        return automaton
    if automaton.verdict > 0:
        problem = "the formula has no goal: every trace satisfies it"
    else:
        problem = "no trace satisfies the formula" + (" and ends" if endless is False else "")
    if blame_alphabet:
        problem += ", given that a step has at most one symbol; propositions= allows several"
    raise ValueError(problem)


@contextmanager
def _limited() -> Iterator[Diagrams]:
    """Diagrams with the allowance of work. Passing any limit raises an error that names it."""
    advice = "Compile the formula's parts one by one and join them with AllOf or AnyOf"
    try:
        yield Diagrams(MAX_WORK)
    except ValueError as error:
        raise ValueError(f"{error}. {advice}") from None
    except RecursionError:
        raise ValueError(
            "the task is too large: a state depends on more names and subformulas than Python's "
            f"recursion limit of {sys.getrecursionlimit():,} allows. {advice}"
        ) from None
