"""From a formula to a task, by progression.

A state is a Boolean function of promises about the rest of the trace, one for each `X` and each
`U`. A step replaces every promise by what it leaves to do. The trace may stop, and so the task is
achieved, when the function holds with no promise kept.
"""

import numpy as np

from radzoo.tasks.alphabet import Alphabet, AlphabetLike, make_alphabet, numbers_then_words
from radzoo.tasks.automata import minimise
from radzoo.tasks.dfa import Dfa
from radzoo.tasks.diagrams import NO, YES, Diagrams
from radzoo.tasks.ltl.formula import Formula
from radzoo.tasks.ltl.parser import parse
from radzoo.tasks.tables import check_size

MAX_WORK = 3_000_000
_WHOLE = 0  # the promise that the whole formula holds from the first step


def compile_formula(
    formula: str,
    alphabet: AlphabetLike | None = None,
    propositions: AlphabetLike | None = None,
    endless: bool | None = None,
) -> Dfa:
    """Compiles finite-trace LTL to the task that is achieved when the steps so far satisfy it.

    Args:
        formula: A formula such as `!b U (a & F c)`.
        alphabet: The task's symbols; by default the formula's own, sorted.
        propositions: Its propositions.
        endless: Forces the reading.

    Raises:
        ValueError: If the formula is malformed, names an unknown symbol, is endless, has no goal,
            cannot be satisfied, or needs too large an automaton.
    """
    names = None if alphabet is None else make_alphabet(alphabet)
    parsed = parse(formula, names)
    if parsed.is_endless():
        raise ValueError(
            "the formula is endless: 'G F' (again and again) and 'F G' (from some step for ever) "
            "speak of infinite traces, but a task finishes"
        )
    if parsed.holds_before_any_step():
        raise ValueError(
            "the formula has no goal: it holds before any step is taken. "
            "Put a goal beside the constraint, as in 'F a & G !b'"
        )
    mentioned = parsed.names
    if names is None and not mentioned:
        raise ValueError("the formula names no symbol, so it needs an alphabet")
    names = names or make_alphabet(sorted(mentioned, key=numbers_then_words))
    task = finite_reading(parsed, names)
    if task.verdict < 0:
        raise ValueError("no trace satisfies the formula, given that a step has at most one symbol")
    return task


def finite_reading(formula: Formula, names: Alphabet) -> Dfa:
    """The task that is achieved once a trace of one step or more satisfies any formula."""
    mentioned = formula.names
    try:
        rows, accepting = _explore(formula, [*mentioned, None], len(names))
    except (ValueError, RecursionError):  # past the limit on states, on work or on depth
        raise ValueError(
            "the formula is too large: its automaton would explode past the limits on states and "
            "work. Compile its parts one by one and join them with AllOf or AnyOf"
        ) from None
    # A symbol that the formula does not mention acts as no symbol does.
    own = {name: column for column, name in enumerate(mentioned)}
    table = np.array(rows, np.int32).take([*(own.get(name, -1) for name in names), -1], axis=1)
    return Dfa(*minimise(table, np.array(accepting), 0), names)


def _explore(
    formula: Formula, symbols: list[str | None], n_symbols: int
) -> tuple[list[list[int]], list[bool]]:
    """The reachable states' successors on `symbols`, and whether each state accepts."""
    diagrams = Diagrams(MAX_WORK)
    steps = [(_promises_after(formula, symbol, diagrams), dict[int, int]()) for symbol in symbols]
    states = [diagrams.variable(_WHOLE)]
    numbers = {states[0]: 0}
    rows, accepting = [], []
    for state in states:
        check_size(len(states), n_symbols)
        diagrams.spend(len(steps) // 2)
        accepting.append(diagrams.when_all_false(state) == YES)
        row = []
        for promises, done in steps:
            target = state if accepting[-1] else diagrams.substitute(state, promises, done)
            if target not in numbers:
                numbers[target] = len(states)
                states.append(target)
            row.append(numbers[target])
        rows.append(row)
    return rows, accepting


def _promises_after(formula: Formula, symbol: str | None, diagrams: Diagrams) -> dict[int, int]:
    """What each promise leaves to do after a step with `symbol`."""
    diagrams.spend(len(formula.nodes) // 2)
    choose = diagrams.choose
    now: dict[int, int] = {}
    promises = {}

    def value(operand: int) -> int:
        return now[operand] if operand > 0 else choose(now[-operand], NO, YES)

    for (operator, left, right, name), number in formula.nodes.items():
        if operator == "and":
            now[number] = choose(value(left), value(right), NO)
        elif operator == "next":
            now[number], promises[number] = diagrams.variable(number), value(left)
        elif operator == "until":
            waiting = choose(value(left), diagrams.variable(number), NO)
            now[number] = promises[number] = choose(value(right), YES, waiting)
        else:
            now[number] = YES if operator == "true" or name == symbol else NO
    return promises | {_WHOLE: value(formula.root)}
