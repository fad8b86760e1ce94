import csv
from pathlib import Path

import pytest
from PIL import Image

from radzoo.modules.callbacks import KeepLatest
from radzoo.study.rad.data import StudyData
from radzoo.study.rad.plan import TABLE_1, Condition, Replicate, plan
from radzoo.study.rad.runs import HeadRun
from radzoo.study.report import mean_and_interval, mean_and_range


def test_the_plan_has_thirty_runs_for_table_1_and_three_seeds_for_each_control():
    runs = plan(5)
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
    runs = [
        HeadRun(tmp_path, data, Replicate(Condition("rad"), s), *sizes) for s, *sizes in settings
    ]
    assert len({run.folder for run in runs}) == len(settings)


def test_an_interrupted_run_ends_as_an_uninterrupted_one(data, tmp_path, monkeypatch):
    whole, broken = (
        HeadRun(tmp_path / name, data, Replicate(Condition("random"), 0), 6144, 20) for name in "ab"
    )
    whole.carry_out()
    with monkeypatch.context() as patch:
        patch.setattr(KeepLatest, "on_train_batch_start", lambda self, *_: self._interrupt())
        with pytest.raises(KeyboardInterrupt):
            broken.carry_out()
    assert not broken.finished
    broken.carry_out()
    assert broken.result | {"seconds": 0} == whole.result | {"seconds": 0}


def test_summaries_over_seeds():
    # Student's t for two degrees of freedom is 4.303, and the standard error is 0.1 / sqrt(3).
    assert mean_and_interval([0.4, 0.5, 0.6]) == "0.500 ± 0.248"
    assert mean_and_interval([0.4], "+") == "+0.400"
    assert mean_and_range([0.2, 0.6]) == "0.400 (0.200 to 0.600)"
