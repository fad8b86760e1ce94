"""A run is what its config says, is saved where it belongs, and goes on only as it began."""

import logging
import os
import random
import shutil
import signal
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import pytest
import torch
import yaml
from lightning import Callback
from lightning.pytorch.callbacks import RichProgressBar
from lightning.pytorch.loggers import Logger

from radzoo import TaskSet
from radzoo.cli.main import main
from radzoo.modules.launcher import launch
from radzoo.zoo.runs import find_checkpoint, read_checkpoint

STORED = Path(__file__).parents[1] / "zoo" / "format-1"
ENCODER = ["--config", "encoder/run/config.yaml"]  # 16 steps an iteration
AGENT = ["--config", "ppo-rad/run/config.yaml"]  # 64 steps an iteration
FAULTY = """
from radzoo.nn import TaskEncoder

class Head(TaskEncoder):
    dim = 4

    def __init__(self, early: bool = False):
        super().__init__()
        self.early = early
        if early:
            int("in the constructor")

    def embed(self, tasks):
        int("in embed")

def labeller(observation, info):
    int("in the labeller")
"""


@pytest.fixture(autouse=True)
def _stored_runs(tmp_path, monkeypatch, radzoo_cli):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    monkeypatch.syspath_prepend(tmp_path)


def steps(run):
    return read_checkpoint(find_checkpoint(run))["radzoo"]["steps"]


def edited(name, old, new):
    text = Path(name, "run/config.yaml").read_text()
    assert old in text
    Path("c.yaml").write_text(text.replace(old, new, 1), "utf-8")
    return ["--config", "c.yaml"]


@pytest.fixture
def other_encoder(radzoo_cli):
    radzoo_cli("fit", *ENCODER, "--seed_everything=1", "--trainer.default_root_dir=second")
    radzoo_cli("export", "second", "--to=other")


@pytest.mark.parametrize("option", ["--model.head.pretrained=false", "--model.head.name=other"])
def test_init_from_refuses_a_head_that_it_would_replace(radzoo_cli, other_encoder, option):
    tuning = [*AGENT, "--model.head.frozen=false"]
    radzoo_cli("fit", *tuning, "--model.init_from=ppo-rad/model")
    radzoo_cli("export", "runs", "--to=tuned")
    for arguments in (
        [*AGENT, "--model.init_from=ppo-rad/model"],
        [*tuning, "--model.init_from=tuned"],
    ):
        assert "would replace the head" in radzoo_cli("fit", *arguments, option, fails=True)
        radzoo_cli("fit", *arguments, "--model.total_steps=64")


def test_init_from_a_released_agent_refuses_an_untrained_head_even_unfrozen(radzoo_cli):
    options = ["--model.head.frozen=false", "--model.head.pretrained=false"]
    fit = ["fit", "--config=ppo-rad", "--model.init_from=ppo-rad-v1", "--model.total_steps=1"]
    assert "would replace the head" in radzoo_cli(*fit, *options, fails=True)


def test_init_from_takes_a_stored_head_that_was_fine_tuned(radzoo_cli):
    radzoo_cli(
        "fit", "-c", "ppo-lookahead/run/config.yaml", "--model.init_from=ppo-lookahead/model"
    )
    assert steps("runs") == 128


def test_init_from_refuses_another_gain(radzoo_cli):
    options = ["--model.init_from=encoder/model", "--model.encoder.gain=1"]
    assert "gain = 8.0, not 1.0" in radzoo_cli("fit", *ENCODER, *options, fails=True)


@pytest.mark.parametrize("names", ["[right, left]", "[left, right, middle]"])
def test_init_from_refuses_a_world_with_other_names(radzoo_cli, names):
    options = [f"--model.world.alphabet={names}", f"--data.sampler.alphabet={names}"]
    fit = ["fit", "-c", "ppo-gym/run/config.yaml", "--model.init_from=ppo-gym/model"]
    assert "['left', 'right'], in that order" in radzoo_cli(*fit, *options, fails=True)


@pytest.mark.parametrize("change", ["a task less", "another vector", "line endings"])
def test_resuming_refuses_training_data_that_has_changed(radzoo_cli, change):
    fit = ["fit", "--config=ppo-text/run/config.yaml"]
    radzoo_cli(*fit, "--model.total_steps=64")
    rows = list(TaskSet.read("train.jsonl"))
    if change == "line endings":
        text = Path("train.jsonl").read_text()
        Path("train.jsonl").write_text(text, "utf-8-sig", newline="\r\n")
        radzoo_cli(*fit, "--ckpt_path=runs")
        assert steps("runs") == 128
        return
    if change == "another vector":
        rows[0] = type(rows[0])(**vars(rows[0]) | {"embedding": rows[0].embedding + 1})
    TaskSet(rows[1:] if change == "a task less" else rows).write("train.jsonl")
    assert "train data has changed" in radzoo_cli(*fit, "--ckpt_path=runs", fails=True)
    radzoo_cli("validate", *fit[1:], "--ckpt_path=runs")


def test_resuming_from_a_stock_checkpoint_saves_the_end(radzoo_cli, capsys):
    stock = "{class_path: ModelCheckpoint, init_args: {every_n_train_steps: 4, save_top_k: -1}}"
    fit = ["fit", *ENCODER, "--model.total_steps=80"]
    radzoo_cli(*fit, f"--trainer.callbacks+={stock}")
    middle = min(Path("runs").rglob("epoch=*.ckpt"))
    assert 0 < steps(middle) < 80
    assert main([*fit, f"--ckpt_path={middle}", "--trainer.default_root_dir=on"]) == 0
    assert "Saved" in capsys.readouterr().err
    assert steps("on") == 80
    ends = [read_checkpoint(find_checkpoint(run))["state_dict"] for run in ("runs", "on")]
    torch.testing.assert_close(*ends, atol=0, rtol=0)


def test_resuming_allows_other_validation_sets(radzoo_cli):
    radzoo_cli("fit", *AGENT, "--model.total_steps=64", "--data.val={own: train.jsonl}")
    radzoo_cli("fit", *AGENT, "--ckpt_path=runs", "--data.val=train.jsonl")
    assert steps("runs") == 128


def test_resuming_refuses_an_encoder_that_was_replaced(radzoo_cli, other_encoder):
    radzoo_cli("fit", *AGENT, "--model.total_steps=64")
    shutil.copytree("other", "encoder/model", dirs_exist_ok=True)
    assert "not the one the run began" in radzoo_cli("fit", *AGENT, "--ckpt_path=runs", fails=True)


def test_a_checkpoint_of_weights_alone_exports_but_does_not_resume(radzoo_cli):
    launch("fit", ENCODER).trainer.save_checkpoint("weights.ckpt", weights_only=True)
    radzoo_cli("export", "weights.ckpt", "--to=exported")
    assert "weights only" in radzoo_cli("fit", *ENCODER, "--ckpt_path=weights.ckpt", fails=True)


def test_a_run_that_a_callback_stops_is_saved():
    class Stop(Callback):
        def on_train_epoch_end(self, trainer, module):
            trainer.should_stop = True

    launch("fit", ENCODER, [Stop()])
    assert steps("runs") == 16


def test_the_checkpoint_that_is_furthest_on_is_chosen_whatever_the_file_times(radzoo_cli):
    radzoo_cli("fit", *ENCODER)
    radzoo_cli("fit", *ENCODER, "--ckpt_path=runs", "--model.total_steps=48")
    os.utime("runs/version_1/checkpoints/last.ckpt", (0, 0))
    assert "(48 steps)" in radzoo_cli("export", "runs", "--to=model-48")
    # A later run with other settings is not passed over for a longer one.
    radzoo_cli("fit", *ENCODER, "--seed_everything=1", "--model.total_steps=16")
    assert steps("runs") == 16
    radzoo_cli("fit", *ENCODER, "--trainer.default_root_dir=runs/elsewhere")
    assert "several runs" in radzoo_cli("export", "runs", "--to=which", fails=True)


class Remote(Logger):
    """Like W&B's logger, it names the working folder."""

    name, version, save_dir = "project", "3x7k", "."

    def log_metrics(self, metrics, step=None):
        Path("steps.txt").write_text(str(step))

    def log_hyperparams(self, params):
        pass


def test_runs_under_any_logger_get_folders_of_their_own(radzoo_cli):
    for _ in range(2):
        radzoo_cli("fit", *ENCODER, f"--trainer.logger={__name__}.Remote")
    for name in ("config.yaml", "checkpoints/last.ckpt"):
        assert Path("runs/version_0", name).exists() and Path("runs/version_1", name).exists()
        assert not Path(name).exists()
    assert Path("steps.txt").read_text() == "32"


def test_a_stock_progress_bar_replaces_ours():
    trainer = launch("fit", [*ENCODER, "--trainer.callbacks+=RichProgressBar"]).trainer
    assert isinstance(trainer.progress_bar_callback, RichProgressBar)


def test_configs_are_utf_8_under_an_ascii_locale():
    config = yaml.safe_load(Path("symbol-encoder/run/config.yaml").read_text())
    config["data"]["init_args"]["sampler"]["init_args"]["alphabet"] = ["café", "thé", "eau"]
    Path("data.yaml").write_text(yaml.safe_dump(config["data"], allow_unicode=True), "utf-8")
    Path("c.yaml").write_text("# ½\n" + yaml.safe_dump(config | {"data": "data.yaml"}), "utf-8")
    ascii_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-m", "radzoo", "fit", "-c", "c.yaml", "--model.total_steps=16"]
    subprocess.run(command, env=os.environ | ascii_locale, check=True)
    assert "café" in Path("runs/version_0/config.yaml").read_text("utf-8")


@pytest.mark.parametrize(
    ("line", "key"),
    [
        ("learning_rate: 0.0003", "model.learning_rate"),
        ("total_steps: 128", "model.total_steps"),
        ("frozen: true", "model.head.frozen"),
        ("size: 4", "model.world.size"),
        ("width: 8", "model.policy.width"),
        ("max_stages: 2", "data.sampler.max_stages"),
        ("exclude: []", "data.exclude"),
        ("devices: 1", "trainer.devices"),
        ("seed_everything: 0", "seed_everything"),
        ("class_path: radzoo.envs.TokenWorld", "class_path"),
        ("class_path: radzoo.modules.PPO", "class_path"),
    ],
)
def test_an_empty_value_gets_one_line_that_names_the_key(radzoo_cli, line, key):
    config = edited("ppo-rad", line, line.split()[0])
    (message,) = radzoo_cli("fit", *config, fails=True).splitlines()
    assert key in message


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("model:", "model"),
        ("data:", "data"),
        ("trainer:", "trainer"),
        ("model:\n  init_args:", "model.init_args"),
        ("model:\n  init_args:\n    head:", "head"),
        ("trainer:\n  callbacks:\n  -", "callbacks"),
        ("data:\n  init_args:\n    exclude:\n    -", "exclude"),
    ],
)
def test_an_empty_section_gets_one_line_that_names_the_key(radzoo_cli, text, key):
    Path("c.yaml").write_text(f"seed_everything: 0\n{text}")
    (message,) = radzoo_cli("fit", *AGENT, "--config=c.yaml", fails=True).splitlines()
    assert key in message


def test_an_empty_value_is_null_where_null_has_a_meaning():
    assert (
        launch("fit", edited("encoder", "anneal_steps: 160", "anneal_steps:")).model.iteration == 2
    )


@pytest.mark.parametrize(
    ("options", "place"),
    [
        ([*AGENT, "--model.head=faulty.Head"], "in embed"),
        ([*AGENT, "--model.head=faulty.Head", "--model.head.early=true"], "in the constructor"),
        (
            ["-c", "ppo-gym/run/config.yaml", "--model.world.labeller=faulty.labeller"],
            "in the labeller",
        ),
    ],
)
def test_an_error_in_the_users_own_code_shows_its_traceback(radzoo_cli, options, place):
    Path("faulty.py").write_text(FAULTY)
    message = radzoo_cli("fit", *options, fails=True)
    assert "faulty.py" in message and f'int("{place}")' in message


def test_old_class_paths_work_in_overrides_and_in_a_sections_own_file(radzoo_cli):
    config = yaml.safe_load(Path("baseline/run/config.yaml").read_text())
    Path("model.yaml").write_text(yaml.safe_dump(config["model"]))
    data = "radzoo.datamodules.missions.MissionData"
    shown = yaml.safe_load(
        radzoo_cli("fit", "--model=model.yaml", "--data", data, "--print_config")
    )
    assert shown["model"]["class_path"] == "radzoo.cerlla.q_learning.BaselineLearning"
    assert shown["data"]["class_path"] == "radzoo.cerlla.data.MissionData"


def process_state():
    return {
        "denormals": sys.float_info.min / 2,
        "levels": [logging.getLogger(name).level for name in ("lightning.pytorch", "lightning")],
        "filters": list(warnings.filters),
        "variables": {name: value for name, value in os.environ.items() if name.startswith("PL_")},
        "generators": (random.getstate(), np.random.get_state()[1].tolist()),
        "torch": (torch.get_rng_state().tolist(), torch.are_deterministic_algorithms_enabled()),
        "signals": [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)],
    }


def test_launch_leaves_the_process_as_it_was_even_after_ctrl_c():
    class Interrupt(Callback):
        def on_train_batch_start(self, *_):
            raise KeyboardInterrupt

    before = process_state()
    launch("fit", [*ENCODER, "--seed_everything=77", "--trainer.deterministic=true"])
    assert process_state() == before
    with pytest.raises(KeyboardInterrupt):
        launch("fit", ENCODER, [Interrupt()])
    assert process_state() == before
