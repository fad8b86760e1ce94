import csv
import re
from pathlib import Path

import pytest
import yaml
from PIL import Image

from radzoo.modules.callbacks import KeepLatest
from radzoo.study import runner
from radzoo.study.compare.study import Comparison
from radzoo.study.report import mean_and_interval

HEADS = ["configured", "untrained", "one-hot", "one-step"]


def write_config(head="rad-guard-encoder-v1", policy="radzoo.nn.SymbolGridPolicy"):
    Path("train.ltl").write_text("F (0 & X F 1)\nF 2\nG F 3\n")
    Path("test.ltl").write_text("F 4\nF 1\n")
    settings = {
        "head": {"class_path": "radzoo.zoo.loading.encoder", "init_args": {"name": head}},
        "world": {"class_path": "radzoo.envs.TokenWorld", "init_args": {"max_steps": 12}},
        "policy": policy,
        "total_steps": 192,
        "n_envs": 4,
        "rollout_steps": 16,
        "epochs": 1,
        "evaluation_episodes": 30,
    }
    sets = {"train": "train.ltl", "val": {"patrol": "formula:G F 5"}, "test": "test.ltl"}
    config = {
        "model": {"class_path": "radzoo.modules.PPO", "init_args": settings},
        "data": {"class_path": "radzoo.datamodules.TaskData", "init_args": sets},
    }
    Path("mine.yaml").write_text(yaml.safe_dump(config))


@pytest.fixture
def compare(radzoo_cli, monkeypatch):
    """The command, with its runs in this process; the study's test starts real workers."""
    monkeypatch.setattr(runner, "carry_out", lambda runs, _: [r.carry_out() or r for r in runs])
    write_config()
    return lambda *more, **how: radzoo_cli(
        "compare", "--config", "mine.yaml", "--out", "out", *more, **how
    )


def results():
    return {path: path.stat().st_mtime_ns for path in Path("out").glob("runs/*/result.json")}


def test_an_array_job_then_the_report(compare):
    listed = compare("--seeds=2", "--list").splitlines()
    assert listed[:5] == [f"{i} {head}_seed{i // 4}" for i, head in enumerate([*HEADS, HEADS[0]])]
    assert not Path("out").exists()
    compare("--seeds=2", "--index", 2, 7)
    first = results()
    assert len(first) == 2 and not Path("out/report.md").exists()
    report = compare("--seeds=2")
    assert len(results()) == 8 and first.items() <= results().items()
    assert report == Path("out/report.md").read_text("utf-8")

    with Path("out/results.csv").open() as file:
        rows = list(csv.DictReader(file))
    for head in HEADS:
        cells = [
            mean_and_interval(
                [float(row["success"]) for row in rows if (row["head"], row["tasks"]) == (head, s)]
            )
            for s in ("train", "test")
        ]
        assert f"| {head} | {' | '.join(cells)} |" in report
    assert "| Head | train | val/patrol |" in report.split("## Accepting visits")[1]
    assert "| test | 1 of 2 |" in report and "- test, task 2: F 1" in report
    assert Image.open("out/curves.png").width > 1000

    def trained(head):
        (path,) = Path("out").glob(f"runs/{head}_seed1_*/*/config.yaml")
        return yaml.safe_load(path.read_text())["model"]["init_args"]["head"]

    assert [trained(head)["init_args"]["pretrained"] for head in HEADS[:2]] == [True, False]
    assert trained("one-hot")["init_args"] == {"n_ids": 4, "n_symbols": 10}
    assert trained("one-step")["class_path"] == "radzoo.nn.OneStepHead"


def test_the_baselines_fit_a_policy_that_reads_one_vector_and_runs_resume(compare, monkeypatch):
    write_config("rad-encoder-v1", "radzoo.nn.ConvPolicy")
    whole = Comparison(Path("a"), "mine.yaml", HEADS[2:], 1).runs
    (broken,) = Comparison(Path("b"), "mine.yaml", ["one-hot"], 1).runs
    with monkeypatch.context() as patch:
        patch.setattr(KeepLatest, "on_train_batch_start", lambda self, *_: self._interrupt())
        with pytest.raises(KeyboardInterrupt):
            broken.carry_out()
    for run in [*whole, broken]:
        run.carry_out()
    assert broken.result | {"seconds": 0} == whole[0].result | {"seconds": 0}


def test_changed_tasks_or_code_never_reuse_a_result(compare, monkeypatch):
    monkeypatch.syspath_prepend(Path.cwd())
    code = "import radzoo.nn\nclass Head(radzoo.nn.OneStepHead): pass\n"
    Path("compared_head.py").write_text(code)
    Path("head.yaml").write_text("class_path: compared_head.Head")

    def folder():
        return Comparison(Path("out"), "mine.yaml", ["head.yaml"], 1).runs[0].folder

    folders = [folder()]
    for file, text in [("test.ltl", "F 4\n"), ("compared_head.py", code + "Head.gain = 2\n")]:
        Path(file).write_text(text)
        folders.append(folder())
    assert len(set(folders)) == 3 and folder() == folders[-1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--heads", "onehot"], "a head is configured, untrained"),
        (["--heads", "rad-encoder-v1"], "with the head rad-encoder-v1: .*SymbolGridPolicy"),
        (["--heads", "one-step", "--index", "3"], "between 0 and 2"),
        (["--seeds", "0"], "at least 1"),
        (["--set", "model.total_steps"], "KEY=VALUE"),
        (["--set", "model.head.pretrained=false", "--heads", "untrained"], "no pretrained"),
        (["--config", "guard-encoder"], "no task head"),
    ],
)
def test_mistakes_are_named_before_anything_trains(compare, arguments, cause):
    assert re.search(cause, compare(*arguments, fails=True))
    assert not Path("out").exists()
