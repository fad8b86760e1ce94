import csv
from pathlib import Path

import pytest
from PIL import Image

from radzoo.modules.callbacks import KeepLatest
from radzoo.study.data import StudyData
from radzoo.study.plan import TABLE_1, Condition, Run, plan
from radzoo.study.runner import Job


def test_the_plan_has_thirty_runs_for_table_1_and_three_seeds_for_each_control():
    runs = plan(5, 10**6, 1000)
    assert [run.condition in TABLE_1 for run in runs] == [True] * 30 + [False] * 33
    assert len({run.name for run in runs}) == len(runs)


def test_a_small_study_writes_its_report_and_repeats_nothing(radzoo_cli, tiny_embedder):
    study = ["study", "--out", "my study", "--seeds=1", "--total-steps=2048", "--episodes=20"]
    study += ["--embedder", tiny_embedder, "--sentence-embedder", tiny_embedder, "--workers=1"]
    radzoo_cli(*study)
    out = Path("my study")
    with (out / "results.csv").open() as file:
        lines = list(csv.DictReader(file))
    assert len(lines) == 17 * 4
    assert all(float(line["success"]) <= float(line["optimal_success"]) for line in lines)
    report = (out / "report.md").read_text()
    assert f"| RA-400 | RAD | {float(lines[0]['success']):.3f} |" in report
    pictures = list(out.glob("*.png"))
    assert len(pictures) == 3
    assert all(path.name in report and Image.open(path).width > 1000 for path in pictures)

    written = {path: path.stat().st_mtime_ns for path in out.glob("runs/*/result.json")}
    radzoo_cli(*study, "--index", 0, 16)
    assert {path: path.stat().st_mtime_ns for path in out.glob("runs/*/result.json")} == written


@pytest.fixture
def data(tmp_path):
    return StudyData(tmp_path / "data", None, "unused", "unused")


def test_a_changed_setting_never_reuses_a_result(data, tmp_path):
    settings = [(0, 4096, 20), (1, 4096, 20), (0, 8192, 20), (0, 4096, 30)]
    folders = {Job(Run(Condition("rad"), *numbers), data, tmp_path).folder for numbers in settings}
    assert len(folders) == len(settings)


def test_an_interrupted_run_ends_as_an_uninterrupted_one(data, tmp_path, monkeypatch):
    whole, broken = (
        Job(Run(Condition("random"), 0, 6144, 20), data, tmp_path / name) for name in "ab"
    )
    whole.carry_out()
    with monkeypatch.context() as patch:
        patch.setattr(KeepLatest, "on_train_batch_start", lambda self, *_: self._interrupt())
        with pytest.raises(KeyboardInterrupt):
            broken.carry_out()
    assert not broken.finished
    broken.carry_out()
    assert broken.result() | {"seconds": 0} == whole.result() | {"seconds": 0}
