"""The square brackets of a bounded operator, as in `F[0,5] a` and Spot's `X[3!] a`."""

import re

from radzoo.tasks.ltl.formula import NEXT, Bounds

MAX_STEPS = 10_000

_BRACKETS = re.compile(
    r"\[(?P<first>[0-9]+)?(?:(?P<separator>,|:|\.\.|to)(?:(?P<last>[0-9]+)|\$|inf|∞)?)?(?P<strong>!)?\]"
)


def read_bounds(operator: str, brackets: str) -> Bounds:
    """The bounds that `brackets` put on an operator of `tokens.SPELLINGS`."""
    if operator not in (*NEXT, "eventually", "always", "until"):
        raise ValueError("only X, WX, F, G and U take bounds")
    found = _BRACKETS.fullmatch("".join(brackets.split()))
    if found is None or re.search(r"[0-9]\s+[0-9]", brackets):
        raise ValueError(f"{brackets} are no bounds; write whole numbers, as in F[0,5] or X[3]")
    if operator in NEXT:
        if found["separator"] or not (found["first"] or found["strong"]):
            raise ValueError("a next takes one number, as in X[3]; for a range, write F[1,3]")
        if operator == "weak_next" and found["strong"]:
            raise ValueError("a weak next cannot be made strong with '!'; write X")
        steps = int(found["first"] or 1)
        return Bounds(steps, steps, strong=operator == "next")
    if not (found["separator"] and found["first"]):
        raise ValueError("give both ends of the range: [0,5] for steps 0 to 5, [5,5] for step 5")
    first = int(found["first"])
    if found["last"] is None:
        # `G[3,] a` is a constraint, like `G a`, so it does not make a finite trace last.
        return Bounds(first, None, strong=operator != "always" or bool(found["strong"]))
    if first > int(found["last"]):
        raise ValueError(f"the range {brackets} ends before it begins")
    return Bounds(first, int(found["last"]), strong=True)
