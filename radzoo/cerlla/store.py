"""The verified pairs of missions and expressions."""

import numpy as np

from radzoo.cerlla.expressions import Expression
from radzoo.envs.babyai.words import words
from radzoo.extras import require


class ExampleStore(dict[str, Expression]):
    """One expression for each mission: the shortest that has been verified."""

    def offer(self, mission: str, expression: Expression) -> None:
        """Keeps a verified expression, unless one as short is there already."""
        if mission not in self or expression.size < self[mission].size:
            self[mission] = expression

    def similar(self, mission: str, count: int) -> dict[str, Expression]:
        """Up to `count` examples by their BM25 score against a mission, the best first."""
        if not self:
            return {}
        missions = list(self)
        index = require("bm25s", "language").BM25()
        index.index([list(words(known)) for known in missions], show_progress=False)
        scores = index.get_scores_from_ids(index.get_tokens_ids(list(words(mission))))
        ranking = np.argsort(-scores, kind="stable")
        return {missions[place]: self[missions[place]] for place in ranking[:count]}
