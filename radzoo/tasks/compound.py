"""Conjunctions and disjunctions of tasks that progress without building their product."""

from __future__ import annotations

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any, ClassVar

from radzoo.tasks.alphabet import Alphabet, AlphabetLike, Label, require_same
from radzoo.tasks.specification import Specification
from radzoo.tasks.task import Task, as_task

MAX_DEPTH = 50


class Compound(ABC):
    """An immutable, hashable Boolean combination of tasks over one alphabet.

    Parts are given one by one or as a list, and may be compounds themselves. Repeats are dropped
    and a part of the same kind is opened up. Two compounds are equal if they are of one kind and
    have the same parts, in any order; to compare languages, compare `to_task()`.
    """

    __slots__ = ("_depth", "_hash", "_parts")
    _combine: ClassVar[Callable[[Any, Any], Any]]
    _total: ClassVar[Callable[..., int]]

    def __init__(self, *parts: Any) -> None:
        given = parts[0] if len(parts) == 1 and isinstance(parts[0], Iterable) else parts
        opened: list[Task | Compound] = []
        for part in as_goals(given):
            if not isinstance(part, Task | Compound):
                raise ValueError("reward machines cannot be combined, since their rewards differ")
            opened.extend(part.parts if isinstance(part, type(self)) else [part])
        if not opened:
            raise ValueError(f"{type(self).__name__} needs at least one task")
        if len({part.exclusive for part in opened}) > 1:
            raise ValueError("the parts must all be over an alphabet, or all over propositions")
        self._parts = tuple(dict.fromkeys(opened))
        self._hash = hash((type(self).__name__, frozenset(self._parts)))
        self._depth: int = 1 + max(getattr(part, "_depth", 0) for part in opened)
        if self._depth > MAX_DEPTH:
            raise ValueError(f"compounds nest at most {MAX_DEPTH} deep")

    @property
    def parts(self) -> tuple[Task | Compound, ...]:
        """What is combined."""
        return self._parts

    @property
    def alphabet(self) -> Alphabet:
        """The names of the symbols, in order."""
        return self._parts[0].alphabet

    @property
    def exclusive(self) -> bool:
        """Whether at most one name holds on a step."""
        return self._parts[0].exclusive

    @property
    def mentioned(self) -> Alphabet:
        """The names that some part mentions, in the alphabet's order."""
        names = {name for part in self._parts for name in part.mentioned}
        return tuple(name for name in self.alphabet if name in names)

    @property
    def propositions(self) -> Alphabet | None:
        """The names, if several may hold on a step; None over an alphabet."""
        return self._parts[0].propositions

    @property
    def endless(self) -> bool:
        """Whether some part is endless."""
        return any(part.endless for part in self._parts)

    @property
    def tabular(self) -> bool:
        """Whether every part is a finite task over an alphabet."""
        return all(part.tabular for part in self._parts)

    @property
    def steps_left(self) -> int:
        """About how many steps achieve it, going by each part alone."""
        steps = [
            part.automaton.steps_left[0] if isinstance(part, Task) else part.steps_left
            for part in self._parts
            if not part.failed
        ]
        return -1 if self.failed else type(self)._total(steps)

    @property
    @abstractmethod
    def achieved(self) -> bool:
        """Whether the combination is done."""

    @property
    @abstractmethod
    def failed(self) -> bool:
        """Whether failed parts rule the combination out."""

    @property
    def trivial(self) -> bool:
        """Whether the combination is achieved or failed before any step."""
        return self.achieved or self.failed

    def advance(self, symbol: Label) -> Task | Compound:
        """What remains after one step: the undecided parts, or a `Task` if at most one is left."""
        parts = [part.advance(symbol) for part in self._parts]
        unchanged = all(map(operator.is_, parts, self._parts))
        after = self if unchanged else type(self)(parts)
        if after.trivial:
            return next(part for part in parts if part.trivial and part.failed == after.failed)
        undecided = [part for part in after.parts if not part.trivial]
        if len(undecided) == 1:
            return undecided[0]
        return after if len(undecided) == len(after.parts) else type(self)(undecided)

    def accepts(self, word: Iterable[Label]) -> bool:
        """Whether these steps achieve the combination."""
        remaining: Task | Compound = self
        for symbol in word:
            remaining = remaining.advance(symbol)
        return remaining.achieved

    def over(self, alphabet: AlphabetLike) -> Compound:
        """The same combination over other names, which include all that its parts mention."""
        return type(self)([part.over(alphabet) for part in self._parts])

    def to_task(self) -> Task:
        """The product automaton, whose size can be the product of the parts' sizes."""
        tasks = (part if isinstance(part, Task) else part.to_task() for part in self._parts)
        return reduce(type(self)._combine, tasks)

    def __and__(self, other: Task | Compound) -> AllOf:
        return AllOf(self, other)

    def __or__(self, other: Task | Compound) -> AnyOf:
        return AnyOf(self, other)

    def __rand__(self, other: Task) -> AllOf:
        return AllOf(other, self)

    def __ror__(self, other: Task) -> AnyOf:
        return AnyOf(other, self)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Compound):
            return NotImplemented
        return type(self) is type(other) and set(self._parts) == set(other._parts)

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return type(self), self._parts  # the stored hash holds in this process only

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self._parts))})"


class AllOf(Compound):
    """The task of achieving every part, in any order.

    Parts that rule each other out are noticed only when one of them fails, which can be later
    than `to_task()` fails.

    Example:
        >>> a, b = (Task.from_formula(f"F {name}", ["a", "b"]) for name in "ab")
        >>> AllOf(a, b).advance("a") == b
        True
    """

    __slots__ = ()
    _combine = operator.and_
    _total = staticmethod(sum)

    @property
    def achieved(self) -> bool:
        """Whether every part is achieved."""
        return all(part.achieved for part in self._parts)

    @property
    def failed(self) -> bool:
        """Whether some part has failed."""
        return any(part.failed for part in self._parts)


class AnyOf(Compound):
    """The task of achieving at least one part."""

    __slots__ = ()
    _combine = operator.or_
    _total = staticmethod(min)

    @property
    def achieved(self) -> bool:
        """Whether some part is achieved."""
        return any(part.achieved for part in self._parts)

    @property
    def failed(self) -> bool:
        """Whether every part has failed."""
        return all(part.failed for part in self._parts)


Goal = Specification | Compound
"""Whatever an episode can pursue."""


def as_goal(task: Any) -> Goal:
    """A task, a reward machine or a compound as it is, or a `dfa.DFA` converted."""
    return task if isinstance(task, Goal) else as_task(task)


def as_goals(tasks: Iterable[Any]) -> list[Goal]:
    """`as_goal` of each task, once all are known to share an alphabet."""
    goals = [as_goal(task) for task in tasks]
    for goal in goals:
        require_same(goals[0].alphabet, goal.alphabet)
    return goals
