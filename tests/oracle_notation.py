"""What a chat model that never errs would reply."""

import json

from radzoo.language.synthesis.notation import DONE, FAILED


def write_machine(task):
    """A task in the notation that `prompts.NOTATION` explains."""
    names = []
    moves = {}
    otherwise = {}
    for number, outcome in enumerate(task.outcomes):
        names.append(DONE if outcome > 0 else FAILED if outcome < 0 else f"s{number}")
    for name, (*targets, idle) in zip(names, task.table.tolist(), strict=True):
        if name in (DONE, FAILED):
            continue
        steps = zip(task.alphabet, targets, strict=True)
        moves[name] = {symbol: names[target] for symbol, target in steps if target != idle}
        if names[idle] != name:
            otherwise[name] = names[idle]
    machine = {"start": names[0], "moves": moves} | ({"otherwise": otherwise} if otherwise else {})
    return json.dumps(machine, ensure_ascii=False)
