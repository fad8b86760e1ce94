"""Tasks as a chat Oracle writes them: JSON that lists only the moves that matter."""

from typing import Any

from radzoo.tasks import Task
from radzoo.tasks.alphabet import Alphabet, column, is_integer
from radzoo.tasks.automata.tables import check_size
from radzoo.tasks.formats.json_rows import parse_json

DONE, FAILED = "done", "failed"


def read_machine(reply: str, alphabet: Alphabet) -> Task:
    """The task in a reply, which may wrap its JSON in prose or a code fence."""
    if "{" not in reply:
        raise ValueError("the reply holds no JSON object")
    machine = parse_json(reply[reply.find("{") : reply.rfind("}") + 1])
    if not {"start", "moves"} <= machine.keys() <= {"start", "moves", "otherwise"}:
        raise ValueError('the keys must be "start", "moves" and, if needed, "otherwise"')
    moves, otherwise = _object(machine["moves"]), _object(machine.get("otherwise", {}))
    # Whatever a reply says of the two sinks, they stay sinks.
    states = {name: i for i, name in enumerate(dict.fromkeys([DONE, FAILED, *moves, *otherwise]))}
    check_size(len(states), len(alphabet))

    def number(name: object) -> int:
        if not (isinstance(name, str) or is_integer(name)) or str(name) not in states:
            raise ValueError(f'the state {name!r:.40} is not a key of "moves"')
        return states[str(name)]

    rows = [[0] * (len(alphabet) + 1), [1] * (len(alphabet) + 1)]
    for name in list(states)[2:]:
        rows.append([number(otherwise.get(name, name))] * (len(alphabet) + 1))
        for symbol, target in _object(moves.get(name, {})).items():
            rows[-1][column(alphabet, symbol)] = number(target)
    transitions, idle = [row[:-1] for row in rows], [row[-1] for row in rows]
    return Task.from_table(transitions, [0], number(machine["start"]), alphabet, idle)


def _object(value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"expected a JSON object, not {type(value).__name__}")
    return value
