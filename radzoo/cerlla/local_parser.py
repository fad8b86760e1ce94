"""A parser that is learned from verified pairs, and needs no language model."""

from collections.abc import Mapping, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple, NoReturn

import numpy as np

from radzoo.cerlla.expressions import AND, LOGIC, NOT, OR, Expression
from radzoo.cerlla.groupings import bracketings, is_grouped, word_classes
from radzoo.cerlla.lexicon import learn_lexicon
from radzoo.envs.babyai.words import ARTICLES, words

Words = tuple[str, ...]
_SLOT = "_"


class _Part(NamedTuple):
    """One alternative of a mission: its words, and whether an article opens it after an OR."""

    words: Words
    has_article: bool


class UnreadableMissionError(ValueError):
    """The parser has no evidence of what a mission means."""


class LocalParser:
    """Reads missions that are made of words and constructions that it has seen, in any mixture.

    One rule is built in: a word may stand for a symbol, negate the next symbol, or divide the
    mission into alternatives, and within an alternative all symbols must hold. All else is learned:
    which word does what, the words that open a mission, the phrases that an alternative may be
    ("_ that is _"), and the patterns of signs whose scope the pairs have shown ("_ ~ _"). Where a
    mission has both AND and OR, its brackets are those of verified missions of the same wording.

    Args:
        examples: Missions with their expressions. Pairs that disagree with the rest are ignored.

    Attributes:
        lexicon: The words that stand for a symbol, `~` or `|`.
    """

    def __init__(self, examples: Mapping[str, Expression]) -> None:
        pairs = {mission: (words(mission), meaning) for mission, meaning in examples.items()}
        self.lexicon = learn_lexicon(list(pairs.values()))
        ways = {mission: self.groupings(mission) for mission in examples}
        explained = {
            mission: said
            for mission, (said, meant) in pairs.items()
            if not ways[mission] and self._explains(said, meant)
        }
        self._sample = min(explained, key=len, default=None)
        self._vocabulary = {word for sentence in explained.values() for word in sentence}
        columns = map(set, zip(*explained.values(), strict=False))
        shared = takewhile(
            lambda found: len(found) == 1 and found.isdisjoint(self.lexicon), columns
        )
        self._opening = tuple(word for (word,) in shared)
        self._phrases: set[Words] = set()
        self._patterns: set[Words] = set()
        for sentence in explained.values():
            alternatives = self._alternatives(sentence[len(self._opening) :])
            self._phrases.update(map(self._phrase, alternatives))
            self._patterns.update(map(self._pattern, [sentence, *alternatives]))
        names = [word for word, sign in self.lexicon.items() if sign not in (NOT, OR)]
        self._classes = word_classes(explained, names)
        # For each wording, the places in `bracketings` that all its examples agree with.
        self._brackets: dict[tuple[_Part, ...], set[int]] = {}
        for mission, (said, meant) in pairs.items():
            if fitting := {n for n, way in enumerate(ways[mission]) if _same(way, meant)}:
                self._vocabulary.update(said)
                wording = self._wording(self._parts(mission))
                self._brackets[wording] = self._brackets.get(wording, fitting) & fitting

    def __call__(self, mission: str) -> Expression:
        """The mission's expression. Raises `UnreadableMissionError` rather than guess."""
        sentence = words(mission)
        if unknown := [word for word in dict.fromkeys(sentence) if word not in self._vocabulary]:
            if "then" in unknown or "never" in unknown:
                raise UnreadableMissionError(
                    f"cannot parse {mission!r} as one pick-up: for several, give the agent the "
                    "task that its read(text) returns, and advance that after each step"
                )
            self._refuse(mission, f"the parser has not learned {', '.join(map(repr, unknown))}")
        if sentence[: len(self._opening)] != self._opening:
            opening = " ".join(self._opening)
            self._refuse(mission, f"every mission that the parser knows begins {opening!r}")
        parts = self._parts(mission)
        if (bracketed := self._bracketed(parts)) is not None:
            return bracketed
        for part in parts:
            if self._phrase(part.words) not in self._phrases:
                self._refuse(mission, f"the parser has met no phrase like {' '.join(part.words)!r}")
        is_list = len(parts) > 2 and all(map(self._divides, pairwise(parts)))
        if not is_list and self._pattern(sentence) not in self._patterns:
            signs = " ... ".join(word for word in sentence if word in self.lexicon)
            self._refuse(mission, f"no example has shown the parser how {signs!r} is grouped")
        return self._compose(sentence)

    def groupings(self, mission: str) -> list[Expression]:
        """All that a mission with both AND and OR could mean, by its lexicon. Others have none."""
        alternatives = self._alternatives(words(mission))
        if not all(map(self._is_whole, alternatives)):
            return []
        literals = list(map(self._literals, alternatives))
        return bracketings(literals) if is_grouped(literals) else []

    def _refuse(self, mission: str, doubt: str) -> NoReturn:
        advice = f"; it reads missions such as {self._sample!r}" if self._sample else ""
        raise UnreadableMissionError(f"cannot parse {mission!r}: {doubt}{advice}")

    def _parts(self, mission: str) -> list[_Part]:
        alternatives = self._alternatives(words(mission)[len(self._opening) :])
        in_full = self._alternatives(words(mission, articles=True))
        opened = [not ARTICLES.isdisjoint(alternative[:1]) for alternative in in_full]
        return list(map(_Part, alternatives, opened))

    def _wording(self, parts: Sequence[_Part]) -> tuple[_Part, ...]:
        """The parts, with its class in place of each word for a symbol."""
        return tuple(
            _Part(tuple(self._classes.get(w, w) for w in part.words), part.has_article and n > 0)
            for n, part in enumerate(parts)
        )

    def _bracketed(self, parts: Sequence[_Part]) -> Expression | None:
        """The meaning that the examples of this wording leave, if they leave just one."""
        if not (places := self._brackets.get(self._wording(parts))):
            return None
        ways = bracketings([self._literals(part.words) for part in parts])
        first, *others = (ways[place] for place in sorted(places))
        return first if all(_same(first, other) for other in others) else None

    def _divides(self, pair: tuple[_Part, _Part]) -> bool:
        """Whether the evidence is that each of two neighbours in a list stands by itself."""
        left, right = (part.words for part in pair)
        if (*self._pattern(left), OR, *self._pattern(right)) in self._patterns:
            return True
        bracketed = self._bracketed(pair)
        apart = Expression.join(OR, [self._compose(left), self._compose(right)])
        return bracketed is not None and _same(bracketed, apart)

    def _alternatives(self, sentence: Words) -> list[Words]:
        cuts = [place for place, word in enumerate(sentence) if self.lexicon.get(word) == OR]
        return [sentence[a + 1 : b] for a, b in zip([-1, *cuts], [*cuts, None], strict=True)]

    def _abstract(self, sentence: Words) -> Words:
        signs = (self.lexicon.get(word) for word in sentence)
        return tuple(
            f"<{word}>" if sign is None else sign if sign in (NOT, OR) else _SLOT
            for word, sign in zip(sentence, signs, strict=True)
        )

    def _phrase(self, alternative: Words) -> Words:
        """Its plain words, with a slot for each symbol, negated or not."""
        return tuple(" ".join(self._abstract(alternative)).replace(f"{NOT} {_SLOT}", _SLOT).split())

    def _pattern(self, sentence: Words) -> Words:
        """Its signs alone, with a slot for each symbol."""
        return self._abstract(tuple(word for word in sentence if word in self.lexicon))

    def _literals(self, alternative: Words) -> list[Expression]:
        signs = [self.lexicon[word] for word in alternative if word in self.lexicon]
        return [
            ~Expression(sign) if before == NOT else Expression(sign)
            for before, sign in zip([None, *signs], signs, strict=False)
            if sign != NOT
        ]

    def _compose(self, sentence: Words) -> Expression:
        options = map(self._literals, self._alternatives(sentence))
        return Expression.join(OR, [Expression.join(AND, literals) for literals in options])

    def _is_whole(self, alternative: Words) -> bool:
        """Whether it has a symbol, and every negation has its symbol."""
        phrase = self._phrase(alternative)
        return _SLOT in phrase and NOT not in phrase

    def _explains(self, sentence: Words, meaning: Expression) -> bool:
        whole = all(map(self._is_whole, self._alternatives(sentence)))
        return whole and _same(self._compose(sentence), meaning)


def _same(*both: Expression) -> bool:
    """Whether two expressions agree, whatever their symbols stand for."""
    symbols = {node.head for each in both for node in each.nodes() if not node.parts}
    rows = np.arange(2 ** len(symbols))
    truth = {symbol: rows >> bit & 1 == 1 for bit, symbol in enumerate(symbols)}
    first, second = (each.evaluate(truth.__getitem__, LOGIC) for each in both)
    return np.array_equal(first, second)
