import json

import pytest

from radzoo import Task, TaskSet
from radzoo.tasks.sources import load_tasks
from radzoo.tasks.suites import suite, suite_names

WORLD = ("lava", "key", "door", "#1")
FORMULAS = ["F key", "G F door & G !lava", 'F "#1"']


@pytest.mark.parametrize("name", ["tasks.txt", "tasks.LTL"])
@pytest.mark.parametrize("exclusive", [True, False])
def test_a_file_of_formulas_takes_its_readers_names(tmp_path, name, exclusive):
    saved = "\ufeff# it's a note\r\n\r\n" + "  # why\r\n \r\n\t".join(FORMULAS)
    (tmp_path / name).write_bytes(saved.encode())
    rows = load_tasks(tmp_path / name, WORLD, exclusive=exclusive)
    names = {"alphabet" if exclusive else "propositions": WORLD}
    assert rows.tasks == [Task.from_formula(formula, **names) for formula in FORMULAS]
    assert [row.title for row in rows] == FORMULAS


def test_with_no_reader_formulas_share_their_names(tmp_path):
    (path := tmp_path / "tasks.txt").write_text("F b\nF a\n")
    assert TaskSet.read(path).tasks == [Task.from_formula(f, ["a", "b"]) for f in ("F b", "F a")]
    path.write_text("F c\nF (a & b)\n")
    assert [task.propositions for task in TaskSet.read(path).tasks] == [("a", "b", "c")] * 2


def test_formula_rows_with_no_alphabet_take_the_models(tmp_path):
    path = tmp_path / "tasks.jsonl"
    path.write_text("".join(json.dumps({"formula": f}) + "\n" for f in ("F key", "!lava U door")))
    rows = load_tasks(path, WORLD)
    assert rows.tasks == [Task.from_formula(f, WORLD) for f in ("F key", "!lava U door")]


def test_a_row_keeps_its_formula_when_it_is_written(tmp_path):
    rows = load_tasks("formula:G F key", WORLD)
    rows.write(tmp_path / "set.txt")
    (row,) = TaskSet.read(tmp_path / "set.txt")
    assert (row.task, row.formula, row.extras) == (rows.tasks[0], "G F key", {})


def test_numerals_are_formulas_unless_an_edge_follows(tmp_path):
    (path := tmp_path / "tasks.txt").write_text("0\n[] !1 & F 2\n(1 U 2)\n")
    assert [row.formula for row in load_tasks(path, 3)] == ["0", "[] !1 & F 2", "(1 U 2)"]
    path.write_text("0\n[]\n(0, 0, '1', ConstantRewardFunction(2))\n")
    assert load_tasks(path, 3).tasks[0].step("1")[0] == 2


def test_a_bad_formula_names_file_and_line(tmp_path):
    (path := tmp_path / "tasks.ltl").write_text("F key\n\nF lvaa\n")
    with pytest.raises(ValueError, match=r"tasks\.ltl, line 3: .*'lvaa'"):
        load_tasks(path, WORLD)
    path.write_text("# nothing\n")
    with pytest.raises(ValueError, match="holds no tasks"):
        load_tasks(path, WORLD)


def test_a_folder_is_a_task_set(tmp_path):
    Task.from_formula("F door").write(tmp_path / "10.hoa")
    Task.from_formula("G F key").write(tmp_path / "2.json")
    (tmp_path / "more.ltl").write_text("F lava")
    (tmp_path / "README.md").write_text("Not a task.")
    rows = load_tasks(tmp_path, WORLD)
    assert [row.title for row in rows] == ["2", "10", "F lava"]
    assert rows.tasks == [Task.from_formula(f, WORLD) for f in ("G F key", "F door", "F lava")]


@pytest.mark.parametrize("name", suite_names())
def test_every_suite_loads_and_means_what_its_formulas_do(name):
    rows = load_tasks(name)
    assert {task.endless for task in rows.tasks} == {"finite" not in name}
    names = {"alphabet" if suite(name).exclusive else "propositions": suite(name).names}
    assert rows.tasks == [Task.from_formula(row.formula, **names) for row in rows]


def test_the_suites_are_the_published_ones(paper_data):
    files = sorted(paper_data.parent.glob("benchmarks/*.txt"))
    if not files:
        pytest.skip("the published suites are absent from beside the paper's task sets")
    published = {file.stem: tuple(file.read_text().splitlines()) for file in files}
    assert published == {name: suite(name).formulas for name in suite_names()}


def test_a_suite_takes_its_readers_names(tmp_path, monkeypatch):
    colours = ("blue", "yellow", "purple", "green", "red")
    assert load_tasks("zones-finite", colours, exclusive=False).tasks[0].propositions == colours
    with pytest.raises(ValueError, match=r"zones-finite, formula 1: .*'green'"):
        load_tasks("zones-finite", WORLD)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "zones-finite").write_text('{"formula": "F a"}')
    with pytest.raises(ValueError, match=r"write \./zones-finite"):
        load_tasks("zones-finite")
    assert len(load_tasks("./zones-finite")) == 1


@pytest.mark.parametrize("exclusive", [True, False])
@pytest.mark.parametrize(
    "name", ["deadlines", "recurrence", "persistence", "safety", "reward-machines", "formulas"]
)
def test_sampled_tasks_suit_their_reader_and_round_trip(tmp_path, name, exclusive):
    rows = load_tasks(name, tuple("abcdefgh"), count=15, exclusive=exclusive)
    assert {(task.alphabet[-1], task.exclusive) for task in rows.tasks} == {("h", exclusive)}
    rows.write(tmp_path / "set.jsonl")
    assert TaskSet.read(tmp_path / "set.jsonl").tasks == rows.tasks
