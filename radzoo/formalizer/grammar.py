r"""Expands the templates in `rules/` into a text, and keeps track of what it means.

A rule is a list of templates, one a line, each with an optional weight (`3* `). In a template:

- `(a|b|)` is a choice, `~go` a verb to inflect, `\n` a new line, and `[a]` is in parentheses.
- `<rule+variant:form@address>` expands a rule. The variant, which picks a rule named
  `rule+variant` where there is one, and the form of verbs hold for all that the rule expands.
- An address places a part within the whole. Digits come in order, `a` to `e` in any order, and
  `x` to `z` are alternatives. A hazard holds for every goal at or below its own address.
- `<G>`, `<H>` and `<N>` are a goal, a hazard and a harmless symbol; in lower case they come without
  a noun, to follow the plural `<ns>`. `<G1>` is the same symbol wherever its address is the same.
- `<X1@2>` is step 2's `<G1>` as a hazard of step 1, `<R1@3>` is step 1's `<G1>` again as step 3,
  and `<O:else>` is a hazard of all the other symbols.
"""

import re
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from random import Random
from typing import Any

import yaml

from radzoo.formalizer.inflection import inflect
from radzoo.formalizer.plan import Link, Role

Address = tuple[str, ...]
Rules = dict[str, tuple[list[str], list[float]]]

SLOT = "\0"
"""Stands in the expanded text for each symbol."""

_CHOICE = re.compile(r"\(([^()]*)\)")
_PART = re.compile(r"<(\w+)(?:\+(\w+))?(?::(\w+))?(?:@([\w/]+))?>|~(\w+)")
_ROLES = dict.fromkeys("GR", Role.GOAL) | dict.fromkeys("HXO", Role.HAZARD) | {"N": Role.HARMLESS}


@dataclass(frozen=True)
class Slot:
    """A place for a symbol.

    Attributes:
        role: What the symbol is.
        address: Which part of the instruction it belongs to.
        identity: Equal for slots that must hold the same symbol.
        bare: Whether the symbol comes without a noun.
        word: The word that fills a slot for all the other symbols.
    """

    role: Role
    address: Address
    identity: object
    bare: bool
    word: str | None = None


@dataclass
class Expansion:
    """One random derivation.

    Attributes:
        rng: The source of its choices.
        plural: The noun before a list of symbols.
        overlay: Rules that may stand in for the common ones of the same name.
        eagerness: The chance that they do.
        rarity: The chance that a rare rule stands in for the common one.
        slots: The slots so far, in the order of the text.
        overlaid: Whether the overlay has been used.
    """

    rng: Random
    plural: str
    overlay: Rules
    eagerness: float
    rarity: float = 0
    slots: list[Slot] = field(default_factory=list)
    overlaid: bool = False

    def expand(self, rule: str, variant: str = "", form: str = "base", at: Address = ()) -> str:
        """The text of a rule, with `SLOT` for each symbol."""

        def part(match: re.Match[str]) -> str:
            name, new_variant, new_form, steps, verb = match.groups()
            if verb:
                return inflect(verb, form)
            address = at + tuple(steps.split("/")) if steps else at
            if name == "ns":
                return self.plural
            if name.rstrip("12").upper() in _ROLES:
                return self._slot(name, new_form, address)
            return self.expand(name, new_variant or variant, new_form or form, address)

        template, choices = self._template(rule, variant), 1
        while choices:
            template, choices = _CHOICE.subn(lambda m: self.rng.choice(m[1].split("|")), template)
        return _PART.sub(part, template)

    def _template(self, rule: str, variant: str) -> str:
        rules = common_rules()
        if rule in self.overlay and (rule not in rules or self.rng.random() < self.eagerness):
            self.overlaid = True
            return self.rng.choices(*self.overlay[rule])[0]
        rare = rare_rules()
        if self.rarity and rule in rare and (rule not in rules or self.rng.random() < self.rarity):
            return self.rng.choices(*rare[rule])[0]
        return self.rng.choices(*(rules.get(f"{rule}+{variant}") or rules[rule]))[0]

    def _slot(self, name: str, word: str | None, address: Address) -> str:
        kind, number = name[0].upper(), name[1:]
        first_step = (*address[:-1], "1")
        home = first_step if kind == "R" else address
        identity = (kind == "H", number, home) if number else len(self.slots)
        address = first_step if kind == "X" else address
        self.slots.append(Slot(_ROLES[kind], address, identity, name.islower(), word))
        return SLOT


def link(first: Address, second: Address) -> Link:
    """How the goal at one address stands to the goal at another."""
    for mine, theirs in zip(first, second, strict=False):
        if mine == theirs:
            continue
        if mine.isdigit():
            return Link.BEFORE if mine < theirs else Link.AFTER
        return Link.ALTERNATIVE if mine in "xyz" else Link.ANY_ORDER
    return Link.SAME_STEP


@cache
def rule_file(name: str) -> dict[str, Any]:
    """The contents of a file in `rules/`."""
    return yaml.safe_load((files(__package__) / "rules" / f"{name}.yaml").read_text("utf-8"))


@cache
def common_rules() -> Rules:
    """The rules that every text draws on."""
    return parse(rule_file("things") | rule_file("phrases") | rule_file("orders"))


@cache
def rare_rules() -> Rules:
    """The rules that training draws on besides."""
    return parse(rule_file("rare_phrases") | rule_file("rare_orders"))


def parse(rules: dict[str, str]) -> Rules:
    """Splits each rule into its templates and their weights."""
    parsed: Rules = {}
    for name, block in rules.items():
        lines = re.findall(r"^(?:([\d.]+)\* )?(.+)$", block, re.MULTILINE)
        parsed[name] = (
            [template.replace(r"\n", "\n") for _, template in lines],
            [float(weight or 1) for weight, _ in lines],
        )
    return parsed
