"""The forms of the verbs in generated wordings."""

import re

_IRREGULAR = """
be:been betake:betaken bring:brought catch:caught choose:chosen come:come cut:cut do:done
drive:driven fall:fallen find:found fly:flown forgo:forgone get:got give:given go:gone have:had
hit:hit keep:kept lead:led leave:left make:made meet:met pay:paid read:read ride:ridden run:run
see:seen seek:sought send:sent set:set shoot:shot stand:stood swing:swung take:taken tread:trodden
wind:wound bear:borne beat:beaten eat:eaten flee:fled fight:fought forbear:forborne
forbid:forbidden forsake:forsaken hold:held lay:laid leap:leapt light:lit put:put shrink:shrunk
slide:slid speed:sped stride:stridden strike:struck strive:striven swim:swum think:thought
wake:woken win:won
"""
_PARTICIPLES = dict(pair.split(":") for pair in _IRREGULAR.split())
_DOUBLES_ITS_END = re.compile(r"[^aeiou]+[aeiou][bdgmnprtz]|omit|permit|forbid|sidestep|patrol")


def inflect(verb: str, form: str) -> str:
    """A verb in the form "base", "s", "ing" or "ed" (the past participle)."""
    if form == "base":
        return verb
    stem = re.sub(r"(?<=[^aeiou])y$", "ie", verb)
    if form == "s":
        return {"be": "is", "have": "has"}.get(verb) or re.sub("(s|sh|ch|o)$", r"\1e", stem) + "s"
    if form == "ed" and verb in _PARTICIPLES:
        return _PARTICIPLES[verb]
    if _DOUBLES_ITS_END.fullmatch(verb):
        return verb + verb[-1] + form
    return re.sub(r"(?<=.[^e])e$", "", stem if form == "ed" else verb) + form
