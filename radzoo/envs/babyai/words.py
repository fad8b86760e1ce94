"""A mission as a sequence of words."""

import re
import unicodedata

MAX_CHARACTERS = 1_000
ARTICLES = {"a", "an", "the"}
_SPELLINGS = {"gray": "grey", "pickup": "pick up"}
# Any other sign, such as ~ or /, may carry meaning, so it stays as a word that nothing knows.
_WORD = re.compile(r"""!(?=\w)|[^\W_]+|[^\s_.,;:!?'"\u2018-\u201f\u2010-\u2015\ufeff-]""")


def words(mission: str, articles: bool = False) -> tuple[str, ...]:
    """The words that count: case, spacing, punctuation, gray for grey and articles do not.

    With `articles`, those are kept.
    """
    if not isinstance(mission, str):
        raise ValueError(f"a mission is text, not {type(mission).__name__}")
    if len(mission) > MAX_CHARACTERS:
        raise ValueError(f"a mission has at most {MAX_CHARACTERS} characters, not {len(mission)}")
    found = _WORD.findall(unicodedata.normalize("NFKC", mission).casefold())
    kept = (word for word in found if articles or word not in ARTICLES)
    return tuple(" ".join(_SPELLINGS.get(word, word) for word in kept).split())
