"""What the Learner and the Oracle are told."""

import json
from collections.abc import Sequence

from radzoo.language.cache import digest
from radzoo.language.chat import Message
from radzoo.language.synthesis.loop import Attempt
from radzoo.language.synthesis.notation import write_machine
from radzoo.tasks import Task
from radzoo.tasks.alphabet import Alphabet

WORLD = """\
An agent walks among tokens. On each step it touches one token, or nothing. It may touch a token \
many times, and the walk ends as soon as its task is done or failed."""

NOTATION = """\
A task is a machine in JSON. It begins in the state "start". "moves" says, for each state, where \
each token leads. The states "done" and "failed" end the task. A step that "moves" does not list, \
or that touches nothing, leaves the state as it is, unless "otherwise" says where it leads."""

LEARNER = f"""\
{WORLD} {NOTATION}

Turn each machine into an instruction for a person who cannot see it. Following your instruction \
must complete the task on exactly the same walks as the machine does. Write short, plain English \
commands. Name only tokens: never mention states, moves or the machine. Reply with the instruction \
alone, on one line."""

ORACLE = f"""\
{WORLD} {NOTATION}

Turn each instruction into the machine that it describes, adding nothing that it does not say. \
Reply with the JSON alone."""

_DIGITS = tuple("0123456789")

# Small models copy the last example, so it is the plainest.
EXAMPLES: list[tuple[Alphabet, str, str]] = [
    (
        ("door", "key", "rail"),
        '{"start": "s0", "moves": {"s0": {"key": "s2", "rail": "s0"}, "s2": {"door": "done"}}, '
        '"otherwise": {"s0": "failed"}}',
        "Touch the rail on every step until you reach the key, then go to the door.",
    ),
    (
        _DIGITS,
        '{"start": "s0", "moves": {"s0": {"2": "s1", "7": "done"}, '
        '"s1": {"4": "s0", "5": "done"}}}',
        "Go to token 2, then go to token 5. If you touch token 7 before token 2, you are done at "
        "once. If you touch token 4 on the way to token 5, start again.",
    ),
    (
        _DIGITS,
        '{"start": "s0", "moves": {"s0": {"0": "failed", "6": "s2", "9": "failed"}, '
        '"s2": {"3": "done"}}}',
        "Go to token 6 while avoiding tokens 0 and 9, then go to token 3.",
    ),
    (
        _DIGITS,
        '{"start": "s0", "moves": {"s0": {"1": "done", "4": "failed", "8": "done"}}}',
        "Go to token 1 or token 8 while avoiding token 4.",
    ),
]

VERSION = digest(LEARNER, ORACLE, EXAMPLES)[:12]
"""Rows record this, and a run does not resume across a change to it."""


def learner_messages(task: Task, history: Sequence[Attempt]) -> list[Message]:
    """Worked examples, the task, and every failed attempt with what was wrong with it."""
    turns = [turn for _, machine, text in EXAMPLES for turn in (machine, text)]
    turns.append(write_machine(task))
    for attempt in history:
        turns += [attempt.instruction or "(nothing)", _feedback(attempt)]
    return _conversation(LEARNER, turns)


def oracle_messages(
    instruction: str, alphabet: Alphabet, mistakes: Sequence[tuple[str, str]] = ()
) -> list[Message]:
    """Worked examples, the instruction, and any malformed replies with their faults."""
    turns = [t for names, machine, text in EXAMPLES for t in (_question(text, names), machine)]
    turns.append(_question(instruction, alphabet))
    for reply, fault in mistakes:
        turns += [reply or "(nothing)", f"That is no machine: {fault}. Reply with the JSON alone."]
    return _conversation(ORACLE, turns)


def _question(instruction: str, alphabet: Alphabet) -> str:
    return f"Tokens: {json.dumps(alphabet, ensure_ascii=False)}\nInstruction: {instruction}"


def _feedback(attempt: Attempt) -> str:
    again = "Reply with a corrected instruction alone."
    if attempt.counterexample is None:
        return f"{attempt.objection}\n{again}"
    steps = ", then ".join("nothing" if s is None else f"token {s}" for s in attempt.counterexample)
    walk = f"A walk that touches {steps}" if steps else "A walk of no steps"
    if attempt.achieves:
        return f"{walk} completes the task, but by your instruction it does not.\n{again}"
    return f"{walk} does not complete the task, but by your instruction it does.\n{again}"


def _conversation(system: str, turns: list[str]) -> list[Message]:
    roles = ("user", "assistant")
    said = [Message(role=roles[i % 2], content=turn) for i, turn in enumerate(turns)]
    return [Message(role="system", content=system), *said]
