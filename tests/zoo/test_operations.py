"""A family of the user's own under every command, and two commands on one folder."""

import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import torch

import radzoo
from radzoo.zoo import loading
from radzoo.zoo.cards import Card, record_evaluations
from radzoo.zoo.operations import Operations
from radzoo.zoo.reference import make_reference

STORED = Path(__file__).with_name("format-1")
QUICK = ["--tasks=tasks.jsonl", "--episodes=4", "--record"]


@pytest.fixture(autouse=True)
def _copy(tmp_path):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)


class Doubler(torch.nn.Module):
    operations = f"{__name__}:DoublerOperations"


class DoublerOperations(Operations):
    default_tasks = "numbers"

    def evaluate(self, settings, paper_data=None):
        return {"twice": 2 * settings["episodes"]}

    def reference_inputs(self, rng):
        return {"numbers": [1, 2]}

    def reference_outputs(self, inputs):
        return 2 * torch.tensor(inputs["numbers"])


def test_a_new_family_needs_no_change_to_the_commands(radzoo_cli, monkeypatch):
    monkeypatch.setattr(loading, "load", lambda *_, **__: Doubler())
    report = json.loads(radzoo_cli("evaluate", "model", "--tasks=n", "--episodes=21", "--json"))
    assert report["twice"] == 42
    assert make_reference(Doubler()) == {"numbers": [1, 2], "outputs": [2, 4]}
    assert "Doubler is not an agent" in radzoo_cli("play", "x", "--model=model", fails=True)


def recorded_seeds():
    return [each["seed"] for each in Card.read("model").figures if each["episodes"] == 4]


def during_loading(monkeypatch, action):
    load = loading.load

    def interrupted(*arguments, **options):
        monkeypatch.setattr(loading, "load", load)
        model = load(*arguments, **options)
        action()
        return model

    monkeypatch.setattr(loading, "load", interrupted)


def test_two_evaluations_that_overlap_are_both_recorded(radzoo_cli, monkeypatch):
    during_loading(monkeypatch, lambda: radzoo_cli("evaluate", "model", *QUICK, "--seed=1"))
    radzoo_cli("evaluate", "model", *QUICK, "--seed=2")
    assert recorded_seeds() == [1, 2]
    radzoo_cli("evaluate", "model", *QUICK, "--seed=1")
    assert recorded_seeds() == [1, 2]


def test_records_at_the_same_moment_are_all_kept(radzoo_cli):
    def record(seed):
        evaluation = {"tasks": "x", "episodes": 4, "seed": seed, "results": {}}
        record_evaluations(Path("model"), Card.read("model").sha256, [evaluation])

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(record, range(8)))
    assert sorted(recorded_seeds()) == list(range(8))


def test_results_are_not_recorded_on_a_model_that_took_the_folder(radzoo_cli, monkeypatch):
    def replace():
        card = Card.read("model")
        card.sha256 = "another"
        card.write(Path("model"))

    during_loading(monkeypatch, replace)
    assert "replaced meanwhile" in radzoo_cli("evaluate", "model", *QUICK, fails=True)
    assert Card.read("model").sha256 == "another"


def test_an_export_fills_an_empty_folder_and_leaves_it_in_place(radzoo_cli, tmp_path):
    (folder := tmp_path / "empty").mkdir()
    os.chdir(folder)
    radzoo_cli("export", "../run", "--to=.")
    assert sorted(path.name for path in Path().iterdir()) == [
        "README.md",
        "card.json",
        "weights.safetensors",
    ]
    assert not radzoo.load(".").training
    assert "exists already" in radzoo_cli("export", "../run", "--to=.", fails=True)
