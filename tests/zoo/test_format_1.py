"""Files that radzoo 0.1.0 wrote. They stay as they are: every later release must open them."""

import shutil
from pathlib import Path

import pytest
import torch

import radzoo
from radzoo import Task, TaskSet
from radzoo.zoo.cards import Card
from radzoo.zoo.reference import reference_outputs
from radzoo.zoo.runs import find_checkpoint, read_checkpoint

STORED = Path(__file__).with_name("format-1")
RUN = ["--config", "run/config.yaml", "--ckpt_path", "run"]


@pytest.fixture(autouse=True)
def _copy(tmp_path):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)


def assert_gives_the_stored_outputs(folder):
    reference = Card.read(STORED / "model").reference
    outputs = reference_outputs(radzoo.load(folder), reference)
    torch.testing.assert_close(outputs, torch.tensor(reference["outputs"]), atol=2e-5, rtol=0)


def test_the_task_set_is_read_whole():
    rows = TaskSet.read(STORED / "tasks.jsonl")
    assert rows.tasks[:3] == [Task.from_formula(f, 3) for f in ("!1 U 0", "0 U 2", "F (1 & F 2)")]
    assert [row.to_line() for row in rows] == (STORED / "tasks.jsonl").read_text().splitlines()


def test_the_model_gives_the_same_outputs(radzoo_cli):
    assert_gives_the_stored_outputs("model")
    assert "success" in radzoo_cli("evaluate", "model", "--tasks=tasks.jsonl", "--episodes=4")


def test_the_checkpoint_exports_as_the_same_model(radzoo_cli):
    radzoo_cli("export", "run", "--to=again")
    assert_gives_the_stored_outputs("again")


def test_the_run_resumes_with_its_weights_and_its_optimiser(radzoo_cli):
    assert "val/success" in radzoo_cli("validate", *RUN)
    radzoo_cli("fit", *RUN, "--model.total_steps=192")
    before, after = (read_checkpoint(find_checkpoint(folder)) for folder in ("run", "runs"))
    assert (before["radzoo"]["steps"], after["radzoo"]["steps"]) == (128, 192)
    moved = [(after["state_dict"][k].float() - w.float()) for k, w in before["state_dict"].items()]
    assert 0 < max(change.abs().max() for change in moved) < 0.005
    updates = [saved["optimizer_states"][0]["state"][0]["step"] for saved in (before, after)]
    assert updates == [8, 12]
