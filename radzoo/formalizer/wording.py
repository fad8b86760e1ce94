"""Generated instructions with their meanings: all that the formalizer is trained on."""

import re
from dataclasses import dataclass
from functools import cache
from random import Random

import numpy as np

from radzoo.formalizer.grammar import SLOT, Expansion, Rules, Slot, link, parse, rule_file
from radzoo.formalizer.mentions import HOMONYMS, NUMBER_WORDS, Masked, mask, tidy
from radzoo.formalizer.plan import Link, Plan, Role
from radzoo.formalizer.refusal import REASONS, RefusalError
from radzoo.tasks import Task
from radzoo.tasks.alphabet import Alphabet, make_alphabet

REFUSAL_SHARE = 0.12

_RARITIES = (0, 0.15, 0.3, 0.45)
_DIGITS, _LETTERS = make_alphabet(10), make_alphabet(list("abcdefghijkl"))
_COLOURS = ("red", "green", "blue", "yellow")
_NAMES = (*_COLOURS, "key", "coffee", "mail", "office", "front_door", "gem", "apple", "wood")
_PLACES = ("tile", "cell", "square", "room", "symbol", "station")
_NAMED_PLACES = ("token", "tile", "square", "room", "one", "zone")
_AWKWARD_NAMES = (*sorted(name for name in HOMONYMS if len(name) > 3), "key", "water", "flag")
# An alphabet, its weight, and the ways to write one of its symbols and to head a list of them.
_STYLES = [
    (_DIGITS, 30, [("token {}", "tokens"), ("token {}", "token"), ("token {}", "tokens")]),
    (_DIGITS, 28, [("{}", "")]),
    (_DIGITS, 3, [("the {} token", "the tokens"), ("number {}", "numbers"), ("a {}", "")]),
    (_DIGITS, 5, [(f"{noun} {{}}", f"{noun}s") for noun in _PLACES]),
    (_DIGITS, 2, [(f"the {n} {{}}", "") for n in ("token numbered", "cell marked", "spot with")]),
    (_LETTERS, 12, [("{}", ""), ("{}", ""), ("letter {}", "letters"), ("the letter {}", "")]),
    (_NAMES, 14, [("{}", ""), ("the {}", "the"), ("the {}", "")]),
    (_NAMES, 3, [(f"the {{}} {noun}", "the") for noun in _NAMED_PLACES]),
    (_AWKWARD_NAMES, 3, [("the {}", "the"), ("{}", "")]),
]


@dataclass(frozen=True, eq=False)
class Example:
    """A generated text.

    Attributes:
        text: The text, as a user would type it.
        alphabet: Its alphabet.
        masked: The text as the network sees it.
        plan: The right reading of its mentions. It plays no part if the text is to be refused.
        task: What the text means, or None if it is to be refused.
        refusal: Which of `REASONS` applies, if any.
    """

    text: str
    alphabet: Alphabet
    masked: Masked
    plan: Plan
    task: Task | None
    refusal: str | None


def training_example(rng: Random) -> Example:
    """An instruction in the common and rare wordings, or now and then a text to refuse."""
    rarity = rng.choice(_RARITIES)
    if rng.random() < REFUSAL_SHARE:
        return refused_example(rng, rarity)
    return _example(rng, {}, 0, rarity=rarity)


def refused_example(rng: Random, rarity: float = 0) -> Example:
    """A text that no plan can express."""
    reason = rng.choice(list(REASONS))
    return _example(rng, _refusals()[reason], 0.3, reason, rarity)


def held_out_examples(split: str, per_family: int, seed: int = 0) -> dict[str, list[Example]]:
    """Instructions from each family of wording of a split, "validation" or "test"."""
    examples = {}
    for family, rules in rule_file("held_out")[split].items():
        rng = Random(f"{family} {seed}")
        overlay = parse({name: rule for name, rule in rules.items() if name != "marker"})
        examples[family] = [_example(rng, overlay, 0.7) for _ in range(per_family)]
    return examples


@cache
def _refusals() -> dict[str, Rules]:
    return {reason: parse(rules) for reason, rules in rule_file("refusals").items()}


def _example(
    rng: Random, overlay: Rules, eagerness: float, refusal: str | None = None, rarity: float = 0
) -> Example:
    """Draws until a text uses the overlay, has a meaning and is within the formalizer's limits."""
    while True:
        alphabet, _, frames = rng.choices(_STYLES, [style[1] for style in _STYLES])[0]
        frame, plural = rng.choice(frames)
        expansion = Expansion(rng, plural, overlay, eagerness, rarity)
        template, slots = expansion.expand("text"), expansion.slots
        if overlay and not expansion.overlaid:
            continue
        symbols = _choose_symbols(slots, alphabet, rng)
        text, starts = _fill(_roughen(template, rng), slots, symbols, frame, rng)
        try:
            masked = mask(text, alphabet)
            plan = _plan(masked, dict(zip(starts, slots, strict=True)))
            task = None if refusal else plan.compile(alphabet)
        except RefusalError:
            continue
        if (plan.roles != Role.WORD).sum() == len(slots):
            return Example(text, alphabet, masked, plan, task, refusal)


def _choose_symbols(slots: list[Slot], alphabet: Alphabet, rng: Random) -> list[str]:
    """A symbol for each slot. Most are new, but some come back in another part of the text."""
    unused = rng.sample(alphabet, len(alphabet))
    chosen: dict[object, str] = {}
    for index, slot in enumerate(slots):
        if slot.identity in chosen:
            continue
        elsewhere = [
            chosen[other.identity]
            for other in slots[: max(0, index - 1)]
            if link(other.address, slot.address) not in (Link.SAME_STEP, Link.ANY_ORDER)
        ]
        # A symbol that the text names twice must be its step's alone, or the text is ambiguous.
        free = isinstance(slot.identity, int) and slot.role != Role.HARMLESS
        if free and elsewhere and rng.random() < 0.1:
            chosen[slot.identity] = rng.choice(elsewhere)
        else:
            chosen[slot.identity] = unused.pop() if unused else rng.choice(alphabet)
    return [slot.word or chosen[slot.identity] for slot in slots]


def _roughen(text: str, rng: Random) -> str:
    """Varies the punctuation, and makes the odd typing mistake."""
    text = text.replace("[", "(").replace("]", ")").replace("?.", "?")
    text = re.sub(r" +(?=[ ,.])|(?<=[.,;]),|(?<=\n) ", "", text).strip()
    if rng.random() < 0.3:
        text = text.removesuffix(".") + rng.choice(["", "", "", "", "!", "...", "?"])
    if rng.random() < 0.04:
        text = text.replace(",", "")
    if rng.random() < 0.05:
        text = re.sub(r"(?<!\d)\. ", rng.choice(["\n", ".\n", "! ", "; ", "... "]), text)
    if rng.random() < 0.03 and (words := list(re.finditer(r"[a-z]{5,}", text))):
        word = rng.choice(words)
        at = rng.randrange(word.start() + 1, word.end() - 1)
        slip = rng.choice([text[at + 1] + text[at], text[at], text[at] + text[at : at + 2]])
        text = text[:at] + slip + text[at + 2 :]
    return text


def _fill(
    template: str, slots: list[Slot], symbols: list[str], frame: str, rng: Random
) -> tuple[str, list[int]]:
    """The finished text, and where each slot's word starts once the text is tidied."""
    spelt, forgetful = rng.random() < 0.2, rng.random() < 0.15
    text, *pieces = template.split(SLOT)
    starts = []
    for slot, symbol, piece in zip(slots, symbols, pieces, strict=True):
        bare = slot.bare or slot.word or (forgetful and rng.random() < 0.5)
        before, after = ("", "") if bare else frame.split("{}")
        starts.append(len(tidy(text + before + "x")) - 1)
        word = NUMBER_WORDS[int(symbol)] if spelt and symbol.isdigit() else symbol
        text += before + word + after + piece
    sentences = re.sub(r"(^|[.!?] )[a-z]", lambda match: match[0].upper(), text)
    return rng.choices([sentences, text, text.upper()], [16, 3, 1])[0], starts


def _plan(masked: Masked, slot_at: dict[int, Slot]) -> Plan:
    word = Slot(Role.WORD, (), None, bare=True)
    slots = [slot_at.get(mention.source, word) for mention in masked.mentions]
    addresses = [slot.address for slot in slots]
    return Plan(
        tuple(mention.symbol for mention in masked.mentions),
        np.array([slot.role for slot in slots]),
        np.array([[link(a, b) for b in addresses] for a in addresses]),
        np.array([[b[: len(a)] == a for b in addresses] for a in addresses]),
    )
