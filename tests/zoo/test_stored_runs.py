"""Files that radzoo 0.2.0 wrote. They stay as they are: every later release must open them.

Each run has made two iterations, and its `model` is its export.
"""

import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
from lightning import Callback
from safetensors.torch import load_file

import radzoo
from radzoo import Task, TaskSet
from radzoo.modules.launcher import launch
from radzoo.zoo.cards import Card
from radzoo.zoo.export import export
from radzoo.zoo.migrations import MOVED, migrate_paths
from radzoo.zoo.reference import reference_outputs
from radzoo.zoo.runs import find_checkpoint, read_checkpoint

STORED = Path(__file__).with_name("format-1")
TRUST = ["corridor.end_reached"]
# The optimiser steps of an iteration, as `global_step` counts them now.
UPDATES = {
    **dict.fromkeys(["ppo-rad", "ppo-text", "ppo-concat", "ppo-lookahead"], 4),
    **dict.fromkeys(["ppo-symbol", "ppo-gym", "world-values", "baseline", "formalizer"], 4),
    **dict.fromkeys(["encoder", "symbol-encoder"], 2),
    "cerlla": 1,
}


@pytest.fixture(autouse=True)
def _copy(tmp_path, monkeypatch):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)


@pytest.fixture(params=UPDATES)
def name(request):
    if request.param == "formalizer":
        pytest.importorskip("transformers")
    return request.param


class Restored(Callback):
    """Copies the state that training goes on from."""

    def on_train_batch_start(self, trainer, module, *_):
        self.step = trainer.global_step
        self.weights = {key: value.clone() for key, value in module.state_dict().items()}
        self.rates = [optimizer.param_groups[0]["lr"] for optimizer in trainer.optimizers]
        self.moments = [
            state["exp_avg"].flatten().clone()
            for optimizer in trainer.optimizers
            for weights in optimizer.param_groups[0]["params"]
            if "exp_avg" in (state := optimizer.state.get(weights, {}))
        ]
        self.progress = module.progress()


def resume(name):
    stored = torch.load(f"{name}/run/last.ckpt")
    steps = stored["radzoo"]["steps"] * 3 // 2
    budget = "--model.max_visits=3" if name == "cerlla" else f"--model.total_steps={steps}"
    restored = Restored()
    arguments = ["--config", f"{name}/run/config.yaml", "--ckpt_path", f"{name}/run", budget]
    launch("fit", arguments, [restored])
    return stored, restored


def test_the_export_opens_and_the_run_exports_as_the_same_model(name):
    stored = Card.read(f"{name}/model")
    assert export(f"{name}/run", "again", trust=TRUST).sha256 == stored.sha256
    for folder in (f"{name}/model", "again"):
        model = radzoo.load(folder, trust=TRUST)
        weights = load_file(f"{name}/model/weights.safetensors")
        torch.testing.assert_close(dict(model.state_dict()), weights, atol=0, rtol=0)
        if name not in ("baseline", "formalizer"):  # whose cards have no reference outputs
            outputs = reference_outputs(model, stored.reference)
            expected = torch.tensor(stored.reference["outputs"])
            torch.testing.assert_close(outputs, expected, atol=2e-5, rtol=0)


def test_the_run_resumes_with_its_weights_optimiser_schedule_and_counts(name):
    stored, restored = resume(name)
    torch.testing.assert_close(restored.weights, dict(stored["state_dict"]), atol=0, rtol=0)
    assert restored.step == 2 * UPDATES[name]
    after = read_checkpoint(find_checkpoint("runs"))
    assert (after["radzoo"]["iteration"], after["global_step"]) == (3, 3 * UPDATES[name])
    if name == "cerlla":
        assert after["radzoo"]["ranks"][0]["progress"]["counts"]["visits"] == 3
        return
    states = [state for saved in stored["optimizer_states"] for state in saved["state"].values()]
    moments = [state["exp_avg"].flatten() for state in states if "exp_avg" in state]
    assert torch.equal(torch.cat(restored.moments), torch.cat(moments))
    # Two iterations are a fifth of each schedule, on top of the encoders' warm-up.
    rate = {"ppo": 3e-4 * 0.8, "enc": 3e-3 * 0.3 * 0.8, "sym": 3e-3 * 0.3 * 0.8, "for": 1.3125e-3}
    assert restored.rates == [pytest.approx(rate.get(name[:3], 5e-3 * 0.8))] * len(restored.rates)
    assert any(not torch.equal(after["state_dict"][k], w) for k, w in restored.weights.items())


@pytest.mark.parametrize("name", ["world-values", "baseline"])
def test_a_dqn_gets_its_transitions_back(name):
    stored, restored = resume(name)
    memory, buffer = stored["radzoo"]["ranks"][0]["progress"]["memory"], restored.progress["memory"]
    order = ["before", "after", "action", "mission", "goal", "success"]
    rows = np.column_stack([buffer["columns"][key].numpy().view(np.uint8) for key in order])
    assert rows.tobytes() == memory["rows"].numpy().tobytes()
    assert buffer["added"] == memory["added"] == 32


def test_the_task_set_is_read_whole():
    rows = TaskSet.read("train.jsonl")
    assert rows.tasks[0] == Task.from_formula("!1 U 0", 3)
    assert [row.to_line() for row in rows] == Path("train.jsonl").read_text().splitlines()


def test_the_journal_resumes(radzoo_cli):
    whole = TaskSet.read("pairs.jsonl")
    command = [
        "synthesize",
        "--to=pairs.jsonl",
        "--count=3",
        "--max-states=4",
        "--alphabet",
        *"012",
    ]
    Path("pairs.jsonl").unlink()
    journal = Path("pairs.jsonl.journal")
    kept = journal.read_text().splitlines(keepends=True)[:4]
    journal.write_text("".join(kept))
    radzoo_cli(*command)
    assert journal.read_text().splitlines(keepends=True)[:4] == kept
    assert TaskSet.read("pairs.jsonl").tasks == whole.tasks


@pytest.mark.parametrize("old", MOVED)
def test_each_moved_path_leads_to_a_module(old):
    pytest.importorskip("transformers")
    __import__(MOVED[old])
    assert migrate_paths(f"--model={old}.Name") == f"--model={MOVED[old]}.Name"
    assert migrate_paths(f"my_{old}.Name {old}.yaml") == f"my_{old}.Name {old}.yaml"
