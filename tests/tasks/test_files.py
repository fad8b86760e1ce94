import json
import random

import numpy as np
import pytest

from radzoo import Task, TaskSet
from radzoo.tasks import RADSampler, Row
from radzoo.tasks.sources import load_tasks

DFA = {"start": 0, "transitions": [[0, 1, 2], [1, 1, 1], [2, 2, 2]], "accepting": [1]}
LINE = json.dumps({"dfa": DFA, "instruction": "Go to 1", "embedding": [0.1, 2]})


def test_a_task_file_round_trips(tmp_path):
    task = Task.from_table(**DFA, alphabet=["clé", "дверь", "a b"], no_symbol=[2, 1, 2])
    task.write(tmp_path / "my task.json")
    assert Task.read(tmp_path / "my task.json") == task


def test_a_bare_table_takes_the_given_alphabet(tmp_path):
    (tmp_path / "t.json").write_text(json.dumps(DFA))
    assert Task.read(tmp_path / "t.json", alphabet=["a", "b", "c"]).accepts("ab")


def test_a_task_file_keeps_its_text_for_a_text_head(tmp_path):
    (tmp_path / "t.json").write_text(LINE)
    (row,) = load_tasks(tmp_path / "t.json", ("a", "b", "c"))
    assert (row.task.alphabet[0], row.instruction, row.embedding[1]) == ("a", "Go to 1", 2)


def test_a_task_set_round_trips(tmp_path):
    vectors = np.random.default_rng(0).normal(size=(20, 4)).astype(np.float32)
    tasks = RADSampler().sample(20, seed=0)
    rows = [Row(t, 'é\u2028"\n', v, {"by": 1}) for t, v in zip(tasks, vectors, strict=True)]
    TaskSet(rows).write(tmp_path / "set.jsonl")
    for row, read in zip(rows, TaskSet.read(tmp_path / "set.jsonl"), strict=True):
        assert (read.task, read.instruction, read.extras) == (row.task, row.instruction, row.extras)
        assert (read.embedding == row.embedding).all()


def test_marks_line_endings_and_blank_lines_change_nothing(tmp_path):
    (tmp_path / "set.jsonl").write_bytes(f"\ufeff{LINE}\r\n\r\n  {LINE}  \r\n".encode())
    assert TaskSet.read(tmp_path / "set.jsonl").tasks == [Task.from_table(**DFA)] * 2


def test_whole_numbers_may_have_a_point():
    assert Task.from_table(np.array(DFA["transitions"], float), [1.0], 0.0) == Task.from_table(
        **DFA
    )


def test_trivial_tasks_are_not_playable():
    task = Task.from_table(**DFA)
    assert list(TaskSet.of(task.remainders()).playable()) == [task]
    with pytest.raises(ValueError, match="from the start"):
        TaskSet.of(task.remainders()[1:]).playable()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (LINE[:-5], "not valid JSON"),
        ("[1]", "JSON object"),
        ("[" * 100_000, "nested too deeply"),
        ('{"instruction": "x"}', 'either "dfa" or "formula"'),
        (json.dumps({"dfa": DFA | {"strat": 1}}), "unknown key 'strat'"),
        (json.dumps({"dfa": DFA | {"accepting": [5]}}), "state 5"),
        (json.dumps({"dfa": DFA, "alphabet": ["a", "b", "c"]}), "wrong alphabet"),
        (json.dumps({"dfa": DFA, "embedding": [1]}), "earlier ones have 2"),
        (json.dumps({"dfa": DFA, "embedding": [1, float("nan")]}), "not finite"),
        (LINE[:-1] + ', "instruction": "again"}', "appears twice"),
        (json.dumps({"dfa": DFA, "no_symbol": [2, 1, 2]}), "belongs inside"),
        (json.dumps({"dfa": DFA | {"alphabet": 3}, "alphabet": ["a", "b", "c"]}), "differ"),
        (json.dumps({"dfa": DFA | {"start": "1"}}), "no whole number"),
        (json.dumps({"dfa": DFA, "instruction": [1] * 10_000}), r"must be text, not .{,40}$"),
    ],
    ids=range(14),
)
def test_a_broken_line_names_file_line_and_cause(tmp_path, line, cause):
    (tmp_path / "set.jsonl").write_text(f"{LINE}\n\n{line}\n")
    with pytest.raises(ValueError, match=rf"set\.jsonl, line 3: .*{cause}"):
        TaskSet.read(tmp_path / "set.jsonl")


def test_only_value_errors_come_out_of_a_row():
    rng, read = random.Random(0), 0
    values = [
        None,
        True,
        -1,
        1,
        1.0,
        1e400,
        10**400,
        "",
        "a",
        "F 1",
        [],
        [1],
        [[0]],
        [None],
        {},
        DFA,
    ]
    for _ in range(3000):
        row = json.loads(LINE) if rng.random() < 0.8 else {"formula": "F 1"}
        part = rng.choice([row, row.get("dfa", row)])
        part[rng.choice([*part, "alphabet", "no_symbol"])] = rng.choice(values)
        try:
            read += bool(Row.from_line(json.dumps(row)).to_line())
        except ValueError as error:
            assert len(str(error)) < 600
    assert 100 < read < 2000


def test_an_endless_alphabet_is_refused_at_once():
    with pytest.raises(ValueError, match="1,000 symbols"):
        Task.from_formula("F 1", range(10**12))
