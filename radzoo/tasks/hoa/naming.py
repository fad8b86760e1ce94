"""Holds an automaton to the formula that Spot has named it after.

`ltl2tgba` reads a formula over infinite traces. For some, such as `X G a`, that is another task
than the finite one, and nothing but the name shows it.
"""

import json

from radzoo.tasks.comparison import counterexample
from radzoo.tasks.dfa import Dfa
from radzoo.tasks.hoa.syntax import Automaton
from radzoo.tasks.ltl.compiler import finite_reading
from radzoo.tasks.ltl.parser import parse
from radzoo.tasks.ltl.tokens import clean, tokenise


def require_named_formula(automaton: Automaton, task: Dfa) -> None:
    """Raises if the name is a formula over all the propositions, and the task is not its own."""
    try:
        formula = parse(automaton.title, automaton.names)
    except ValueError:
        return
    # Spot always declares properties, and a lone name is more likely a title than a formula.
    lone_name = len(formula.nodes) <= 2
    if not automaton.properties or lone_name or set(formula.names) != set(automaton.names):
        return
    word = counterexample(task, finite_reading(formula, task.alphabet))
    if word is not None and task != finite_reading(parse(_weakened(automaton)), task.alphabet):
        raise ValueError(
            f"the automaton is named {automaton.title!r:.200}, but on finite traces the two "
            f"disagree about the steps {word!r:.200}, as ltl2tgba's can. Give the formula itself, "
            "or write the file with ltlf2dfa; to keep the automaton, delete its 'name:'"
        )


def _weakened(automaton: Automaton) -> str:
    """The name as Spot reads it on finite traces, where a plain X is the weak next."""
    return " ".join(
        json.dumps(token.value, ensure_ascii=False)
        if token.type == "NAME"
        else {"X": "WX"}.get(token, token)
        for token in tokenise(clean(automaton.title), automaton.names)
    )
