"""Tells an instruction from the other things that chat models send."""

import re
import unicodedata

from radzoo.language.chat import answer_of
from radzoo.tasks import Task

_QUOTES = {'"': '"', "“": "”", "'": "'", "`": "`"}
_LABEL = re.compile(r"(\*\*)?((corrected|revised|final) )?instruction(\*\*)?:(\*\*)?", re.I)
_MACHINE_TALK = re.compile(
    r"\b(states?|[sq]\d+|transitions?|dfas?|automat(on|a)|machine|json|accepting|rejecting"
    r"|self-loops?)\b|[{}]|->|→"
)
_COMMENTARY = re.compile(
    r"\b(i|my|let's|let me|sorry|hmm|actually|instructions?|counterexamples?|here is|here's)\b"
    r"|\?|\*\*|^#"
)
_FOREIGN = re.compile(r"[^\s!-~\u2010-\u2026]")  # anything but ASCII, dashes and curly quotes
# Common in English instructions, and not in other languages written in Latin letters.
_ENGLISH = frozenset(
    """after again all and any anything are at away avoid avoiding back be before begin both but by
    clear collect complete continue directly done each either else end enter eventually ever every
    fail fails fetch finally find finish first followed for from get go grab have head hit hitting
    if immediately into is it keep last make move must navigate neither never next none nor not
    nothing of off on once one only or other otherwise over pass passing pick proceed reach reaching
    repeat return see seek start stay steer step steps stepping take task that the them then there
    this through time to touch touching travel twice unless until up visit visiting walk way when
    while with without you your""".split()  # noqa: SIM905
)


def instruction_of(reply: str) -> str:
    """A reply's answer, without a label or quotation marks around it."""
    text = unicodedata.normalize("NFC", answer_of(reply))
    if label := _LABEL.match(text):
        text = text[label.end() :].strip()
    if len(text) > 1 and _QUOTES.get(text[0]) == text[-1] and text[-1] not in text[1:-1]:
        text = text[1:-1].strip()
    return text


def word_limit(task: Task) -> int:
    """The most words that an instruction may have: twice the exact description's, and some."""
    return 2 * len(task.describe().split()) + 20


def objection_to(text: str, task: Task) -> str | None:
    """Why `text` is no instruction, in words for the model that wrote it; None if it is one."""
    if len(text.split()) > (limit := word_limit(task)) or len(text) > 50 * limit or "\n\n" in text:
        return f"That is too long. Use one line of at most {limit} words."
    # A symbol may be named in any language, or be called "state".
    names = sorted((re.escape(name.lower()) for name in task.alphabet), key=len, reverse=True)
    plain = text.lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    rest = re.sub(rf"(?<!\w)({'|'.join(names)})(?!\w)", " ", plain)
    if talk := _MACHINE_TALK.search(rest):
        return f"That speaks of the machine ({talk[0]!r}), which the reader cannot see."
    if remark := _COMMENTARY.search(rest):
        return f"That is commentary ({remark[0]!r}), not a command."
    words = [word for word in re.findall(r"[^\W\d_]+", rest) if word not in ("token", "tokens")]
    known = sum(word in _ENGLISH for word in words)
    if _FOREIGN.search(rest) or not 0 < len(words) <= 3 * known:
        return "That is not a command in plain English."
    return None
