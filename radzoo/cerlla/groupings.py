"""How a mission with both AND and OR is grouped, as far as verified examples show it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from radzoo.cerlla.expressions import AND, OR, Expression
from radzoo.envs.babyai.words import ARTICLES, words

MAX_LITERALS = 6

Alternatives = Sequence[Sequence[Expression]]
"""The symbols of a mission, negated or not, in the parts that its words for OR divide."""


def is_grouped(alternatives: Alternatives) -> bool:
    """Whether there is more than one way to bracket them."""
    return len(alternatives) > 1 and any(len(part) > 1 for part in alternatives)


def bracketings(alternatives: Alternatives) -> list[Expression]:
    """Every way to bracket them, in an order that depends only on the parts' lengths.

    A mission of more than `MAX_LITERALS` symbols has too many ways, and gets none.
    """
    literals = [literal for part in alternatives for literal in part]
    joints = [joint for part in alternatives for joint in [OR] + [AND] * (len(part) - 1)]

    def between(start: int, end: int) -> list[Expression]:
        if end - start == 1:
            return [literals[start]]
        return [
            _joined(joints[cut], left, right)
            for cut in range(start + 1, end)
            for left in between(start, cut)
            for right in between(cut, end)
        ]

    return between(0, len(literals)) if len(literals) <= MAX_LITERALS else []


def word_classes(missions: Iterable[str], names: Collection[str]) -> dict[str, str]:
    """Sorts the words for symbols into kinds, each called by its first word in the alphabet.

    Two are of a kind if they have stood at the same place of the same wording. That is how "a red
    or a blue key" comes to differ from "a ball or a blue key".
    """
    fillers = defaultdict(set)
    for mission in missions:
        sentence = words(mission, articles=True)
        wording = tuple(None if w in names else "a" if w in ARTICLES else w for w in sentence)
        for place, word in enumerate(sentence):
            if word in names:
                fillers[wording, place].add(word)
    kinds = {name: {name} for name in names}
    for alike in fillers.values():
        merged = set().union(*(kinds[word] for word in alike))
        kinds |= dict.fromkeys(merged, merged)
    return {name: min(kind) for name, kind in kinds.items()}


def _joined(operator: str, *sides: Expression) -> Expression:
    parts = [part for side in sides for part in (side.parts if side.head == operator else [side])]
    return Expression(operator, tuple(parts))
