"""A parser that is learned from verified pairs, and needs no language model."""

from collections.abc import Mapping
from itertools import takewhile

import numpy as np

from radzoo.cerlla.expressions import AND, LOGIC, NOT, OR, Expression
from radzoo.cerlla.lexicon import learn_lexicon
from radzoo.envs.babyai.words import words

Words = tuple[str, ...]
_SLOT = "_"


class UnreadableMissionError(ValueError):
    """The parser has no evidence of what a mission means."""


class LocalParser:
    """Reads missions that are made of words and constructions that it has seen, in any mixture.

    One rule is built in: a word may stand for a symbol, negate the next symbol, or divide the
    mission into alternatives, and within an alternative all symbols must hold. All else is learned:
    which word does what, the words that open a mission, the phrases that an alternative may be
    ("_ that is _"), and the patterns of signs whose scope the pairs have shown ("_ ~ _").

    Args:
        examples: Missions with their expressions. Pairs that disagree with the rest are ignored.

    Attributes:
        lexicon: The words that stand for a symbol, `~` or `|`.
    """

    def __init__(self, examples: Mapping[str, Expression]) -> None:
        pairs = {mission: (words(mission), meaning) for mission, meaning in examples.items()}
        self.lexicon = learn_lexicon(list(pairs.values()))
        explained = {m: said for m, (said, meant) in pairs.items() if self._explains(said, meant)}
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

    def __call__(self, mission: str) -> Expression:
        """The mission's expression. Raises `UnreadableMissionError` rather than guess."""
        sentence = words(mission)
        if (doubt := self._doubt(sentence)) is not None:
            advice = f"; it reads missions such as {self._sample!r}" if self._sample else ""
            raise UnreadableMissionError(f"cannot parse {mission!r}: {doubt}{advice}")
        return self._compose(sentence)

    def _doubt(self, sentence: Words) -> str | None:
        if unknown := [word for word in dict.fromkeys(sentence) if word not in self._vocabulary]:
            return f"the parser has not learned {', '.join(map(repr, unknown))}"
        if sentence[: len(self._opening)] != self._opening:
            return f"every mission that the parser knows begins {' '.join(self._opening)!r}"
        for alternative in self._alternatives(sentence[len(self._opening) :]):
            if self._phrase(alternative) not in self._phrases:
                return f"the parser has met no phrase like {' '.join(alternative)!r}"
        if self._pattern(sentence) not in self._patterns:
            meaningful = " ... ".join(word for word in sentence if word in self.lexicon)
            return f"no example has shown the parser how {meaningful!r} is grouped"
        return None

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

    def _compose(self, sentence: Words) -> Expression:
        options = []
        for alternative in self._alternatives(sentence):
            signs = [self.lexicon[word] for word in alternative if word in self.lexicon]
            literals = [
                ~Expression(sign) if before == NOT else Expression(sign)
                for before, sign in zip([None, *signs], signs, strict=False)
                if sign != NOT
            ]
            options.append(Expression.join(AND, literals))
        return Expression.join(OR, options)

    def _explains(self, sentence: Words, meaning: Expression) -> bool:
        phrases = map(self._phrase, self._alternatives(sentence))
        if not all(_SLOT in phrase and NOT not in phrase for phrase in phrases):
            return False
        both = self._compose(sentence), meaning
        symbols = {node.head for each in both for node in each.nodes() if not node.parts}
        rows = np.arange(2 ** len(symbols))
        truth = {symbol: rows >> bit & 1 == 1 for bit, symbol in enumerate(symbols)}
        return np.array_equal(*(each.evaluate(truth.__getitem__, LOGIC) for each in both))
