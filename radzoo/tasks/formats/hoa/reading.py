"""Which task a HOA file stands for.

The format describes infinite runs, but tools also write DFAs in it, with the very same headers. So
a file has up to three readings:

- *endless*: its meaning by the format;
- *at rest*: the finite task inside that meaning (see `resting`);
- *as a DFA*: achieved on the first marked transition (`ltlf2dfa`), or on entering the first marked
  state (`autfilt --to-finite`, and people).

Where they differ, the caller or the file must say which is meant.
"""

import operator
import re
from functools import cached_property, partial

from radzoo.tasks.alphabet import Alphabet, AlphabetLike, numbers_then_words
from radzoo.tasks.automata.comparison import counterexample
from radzoo.tasks.automata.dfa import Automaton
from radzoo.tasks.automata.machine import Kind
from radzoo.tasks.automata.products import combine
from radzoo.tasks.formats.hoa.graph import Graph
from radzoo.tasks.formats.hoa.naming import Title
from radzoo.tasks.formats.hoa.resting import Resting, is_final
from radzoo.tasks.formats.hoa.sets import needs_sets
from radzoo.tasks.formats.hoa.syntax import OWN_HEADER, HoaFile, parse_file
from radzoo.tasks.formats.steps import Steps, given_names, within_limits

_WRITES_NO_DFAS = re.compile(r"owl|rabinizer|ltl[23]|seminator|delag", re.IGNORECASE)
_SAY_WHICH = (
    "Say which with endless=False or endless=True in Task.read, "
    f"or with the header line '{OWN_HEADER}: finite' or '{OWN_HEADER}: endless'"
)


def parse_hoa(
    text: str,
    alphabet: AlphabetLike | None = None,
    propositions: AlphabetLike | None = None,
    endless: bool | None = None,
) -> Automaton:
    """Reads a deterministic automaton with marks on states or transitions. A missing edge rejects.

    Args:
        text: One automaton in the Hanoi Omega-Automata format.
        alphabet: The task's names, of which at most one holds on a step.
        propositions: The task's names, of which any may hold. With neither, the names are the
            file's, and they are an alphabet unless the automaton speaks of two on one step.
        endless: Whether the task is endless or finite. By default the file must say.

    Raises:
        ValueError: If the text is malformed, or the automaton is non-deterministic, accepts
            nothing, lacks the reading that is asked for, or has two and does not say which.
    """
    if not isinstance(endless, bool | None):
        raise ValueError(f"endless is True, False or None, not {endless!r:.40}")
    file = parse_file(text)
    names, exclusive = given_names(alphabet, propositions)
    if names is None:
        if not file.names:
            raise ValueError("the automaton names no symbol, so it needs an alphabet")
        names = file.names if file.declared else tuple(sorted(file.names, key=numbers_then_words))
        if file.declared & {"alphabet", "propositions"}:
            exclusive = "alphabet" in file.declared
    if "alphabet" in file.declared and exclusive is False:
        raise ValueError("the task is over an alphabet, and says nothing of steps with two names")
    with within_limits():
        if exclusive is None:
            readings = _over_own_names(file, names)
        else:
            readings = _Readings(file, names, exclusive)
        return readings.chosen(endless)


def _over_own_names(file: HoaFile, names: Alphabet) -> "_Readings":
    """The readings over an alphabet, unless the formula or the automaton needs propositions."""
    if formula := Title(file, names, None).default:
        readings = _Readings(file, names, formula.exclusive)
        if readings.title_is_true:
            return readings
    try:
        with within_limits():
            exclusive = not needs_sets(Graph(file, Steps.over(names, exclusive=False)))
    except ValueError as error:
        raise ValueError(f"{error}. If one name holds at a time, give them as alphabet=") from None
    return _Readings(file, names, exclusive)


class _Readings:
    """A file's readings over some names, each made when it is first needed."""

    def __init__(self, file: HoaFile, names: Alphabet, exclusive: bool) -> None:
        self.file = file
        self.graph = Graph(file, Steps.over(names, exclusive))
        self.title = Title(file, names, exclusive)
        self._is_infinite = bool(_WRITES_NO_DFAS.match(file.tool))
        self._may_be_dfa = not self._is_infinite and file.acceptance == ("Inf.0",)
        if self.graph.overlap:
            raise ValueError(
                f"the automaton is non-deterministic: {self.graph.overlap}. Give the formula "
                "itself, or make it deterministic, as ltlf2dfa and ltl2tgba -D -P do"
            )

    def chosen(self, endless: bool | None) -> Automaton:
        """The reading that the caller asks for, or else the one that the file does."""
        if "finite" in self.file.declared and not endless:
            if self.file.acceptance != ("Inf.0",):
                raise ValueError(f"with '{OWN_HEADER}: finite', the acceptance must be 'Inf(0)'")
            return self.graph.finite(partial(is_final, self.graph), at_once=self._starts_marked)
        if "endless" in self.file.declared and endless is not False:
            return self.graph.endless
        if endless is False:
            task = self._finite()
        elif endless or self.file.required is None:
            task = self.graph.endless
        elif self.title.default and self.title_is_true:
            task = self._by_title(self.title.default)
        else:
            task = self._by_shape()
        if task.verdict < 0:
            limit = ", given that a step has at most one symbol; for sets, give propositions="
            raise ValueError(f"the automaton accepts no trace{limit if task.exclusive else ''}")
        return task

    @cached_property
    def title_is_true(self) -> bool:
        """Whether the file's name is a formula that the automaton stands for, read either way."""
        if self.title.default is None:
            return False
        return self._titled_as_dfa or self._titled_as_endless

    def _by_title(self, formula: Automaton) -> Automaton:
        if formula.kind == Kind.ENDLESS:
            if self._titled_as_endless:
                return self.graph.endless
            raise ValueError(
                f"the automaton is a DFA for {self.file.title!r:.200}, which is an endless task. "
                "Give the formula itself, or read the DFA with endless=False"
            )
        if self._as_dfa and not self._titled_as_endless:
            return self._as_dfa
        # On infinite traces `!X a` is `X !a`, so ltl2tgba may have written either for the other.
        # On finite ones they differ, just as the name's two meanings do.
        if self._is_infinite or self.title.finite == self.title.spots_finite:
            return formula
        raise ValueError(
            f"the automaton is named {self.file.title!r:.200}, and its plain X has two meanings at "
            f"the end of a finite trace. {_SAY_WHICH}"
        )

    def _by_shape(self) -> Automaton:
        if self._at_rest is None:
            # ltlf2dfa names every file, so a DFA with no formula for a name has marks on states.
            if self._as_dfa and self.file.marks_states:
                raise self._ambiguous()
            return self.graph.endless
        if self._is_infinite:
            return self.graph.endless if self._resting.drops_something() else self._at_rest
        if self._starts_marked or self._dfa_differs or self._resting.drops_something():
            raise self._ambiguous()
        return self._at_rest

    def _finite(self) -> Automaton:
        if self.title_is_true:
            is_ltlf2dfas = not self.file.marks_states and self._as_dfa == self.title.spots_finite
            if self._as_dfa and (is_ltlf2dfas or not self._titled_as_endless):
                return self._as_dfa
            if self.title.finite:
                return self.title.finite
        if self._at_rest and not self._dfa_differs:
            return self._at_rest
        if self._as_dfa:
            return self._as_dfa
        if self.file.required is None:
            cause = "its acceptance condition is not Büchi's"
        else:
            cause = "it has no goal, as it accepts before any step or never comes to rest"
        raise ValueError(f"the automaton has no finite reading: {cause}. Use endless=True")

    @cached_property
    def _resting(self) -> Resting:
        return Resting(self.graph, self._may_be_dfa)

    @cached_property
    def _at_rest(self) -> Automaton | None:
        if self.file.required is None or not self._resting.has_goal:
            return None
        return self.graph.finite(self._resting.achieves)

    @cached_property
    def _as_dfa(self) -> Automaton | None:
        if not self._may_be_dfa or self._starts_marked:
            return None
        achieves = partial(is_final, self.graph)
        return self.graph.finite(achieves) if any(map(achieves, self.graph.reachable())) else None

    @property
    def _starts_marked(self) -> bool:
        """Whether, as a DFA, the automaton would accept before any step."""
        marks = self.file.marked.get(self.file.start, frozenset())
        return self.file.required is not None and self.file.required <= marks

    @property
    def _dfa_differs(self) -> bool:
        """Whether both finite readings exist and are at odds.

        They are not if the marks are on transitions and only come late: Owl marks the loop of the
        state that the goal leads to, and not the transition into it.
        """
        if self._as_dfa is None or self._at_rest is None or self._as_dfa == self._at_rest:
            return False
        either = combine(self._as_dfa, self._at_rest, operator.or_)
        return self.file.marks_states or either != self._at_rest

    @property
    def _titled_as_dfa(self) -> bool:
        meanings = (self.title.finite, self.title.spots_finite)
        return self._as_dfa is not None and self._as_dfa in meanings

    @cached_property
    def _titled_as_endless(self) -> bool:
        meaning = self.title.endless
        return meaning is not None and counterexample(meaning, self.graph.endless) is None

    def _ambiguous(self) -> ValueError:
        return ValueError(
            "the automaton is one task on finite traces and another on infinite ones, and the "
            f"file does not say which is meant. {_SAY_WHICH}"
        )
