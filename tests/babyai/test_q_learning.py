import csv
from pathlib import Path

import numpy as np
import pytest
import torch
from lightning import Callback

import radzoo
from radzoo.cerlla.replay_buffer import TRANSITION, contents, make_buffer, refill, transitions
from radzoo.modules.launcher.resuming import fit_in_folder

SMALL = ["--model.model.width=64", "--model.model.depth=2", "--trainer.precision=32-true"]


def numbered(start, stop):
    rows = np.zeros(stop - start, TRANSITION)
    rows["action"] = np.arange(start, stop)
    return transitions(rows)


@pytest.mark.parametrize("added", [0, 3, 6, 9, 15])
def test_a_refilled_buffer_overwrites_the_same_transitions_next(added):
    buffer, restored = make_buffer(5, torch.Generator()), make_buffer(5, torch.Generator())
    for start in range(0, added, 3):
        buffer.extend(numbered(start, start + 3))
    refill(restored, contents(buffer))
    for each in (buffer, restored):
        each.extend(numbered(added, added + 3))
    assert restored[:]["action"].tolist() == buffer[:]["action"].tolist()
    assert set(restored.sample(200)["action"].tolist()) == set(range(added + 3)[-5:])


def test_a_baseline_learns_which_object_its_mission_wants(tmp_path):
    class TwoMissions(Callback):  # all 162 take many times as long
        def setup(self, trainer, *_, **__):
            trainer.datamodule.training = missions

    missions = ["pick up a ball", "pick up a key"]
    sizes = ["--model.model.width=96", "--model.model.hidden=8", "--model.n_envs=128"]
    budget = ["--model.total_steps=38400", "--model.anneal_steps=38400", "--model.updates=5"]
    options = ["--model.explore_steps=9600", "--model.learning_rate=0.015"]
    arguments = [
        "--config=babyai-gru",
        *SMALL,
        *sizes,
        *budget,
        *options,
        "--trainer.limit_val_batches=0",
    ]
    module = fit_in_folder(arguments, tmp_path, [TwoMissions()])
    # Random actions succeed in .27 of the episodes.
    assert module.score(missions, seed=0, batched=True, episodes=400)["success"] > 0.65


def test_the_released_values_are_a_fixed_point_of_the_extended_reward(tmp_path):
    options = ["--model.total_steps=640", "--model.learning_rate=1e-5", "--model.batch_size=32"]
    options += ["--config=babyai-wvf", "--model.init_from=babyai-wvf-v1"]
    module = fit_in_folder(options, tmp_path)
    assert module.trainer.callback_metrics["train/loss"] < 1e-3
    for name, released in radzoo.load("babyai-wvf-v1").state_dict().items():
        assert 0 < (module.model.state_dict()[name] - released).abs().max() < 1e-3


def test_the_study_runs_every_agent_and_gives_baselines_the_parsers_steps_too(
    radzoo_cli, tiny_embedder, monkeypatch
):
    pytest.importorskip("matplotlib")
    from radzoo.study.cerlla import runs as agents

    def in_this_process(runs, workers):
        for run in runs:
            dqn = ["--model.updates=1", "--model.batch_size=8", *SMALL]
            quick = ["--model.max_visits=2", "--model.episodes=2", "--model.candidates=2"]
            run.arguments += dqn if run.values is None else quick
            run.carry_out()
            yield run

    monkeypatch.setattr("radzoo.study.runner.carry_out", in_this_process)
    monkeypatch.setattr(agents, "_CURVE_EPISODES", 4)
    monkeypatch.setattr("radzoo.study.cerlla.study._ROUNDING", 32)
    options = ["--seeds=1", "--splits=1", "--total-steps=64", "--episodes=4", "--out=study"]
    radzoo_cli("cerlla-study", *options, "--embedder", tiny_embedder)
    with Path("study/results.csv").open() as file:
        rows = list(csv.DictReader(file))
    spent = {row["agent"]: 0 for row in rows}
    for row in rows:
        steps = int(row["pretraining_steps"]) + int(row["steps"])
        spent[row["agent"]] = max(spent[row["agent"]], steps)
    assert spent[agents.ORACLE] < spent[agents.OURS] <= spent[agents.GRU] == spent[agents.SENTENCE]
    assert len(list(Path("study").glob("*.png"))) == 3
    report, runs = Path("study/report.md").read_text(), sorted(Path("study").rglob("*.ckpt"))
    radzoo_cli("cerlla-study", *options, "--embedder", tiny_embedder)
    assert Path("study/report.md").read_text() == report
    assert sorted(Path("study").rglob("*.ckpt")) == runs
