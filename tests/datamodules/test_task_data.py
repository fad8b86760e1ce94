import json

import numpy as np
import pytest
from walking import NAMES, Line

from radzoo import RewardMachine, Task, TaskSet
from radzoo.datamodules import TaskData
from radzoo.envs import LetterWorld
from radzoo.tasks import AllOf, RADSampler, Row


def task(formula):
    return Task.from_formula(formula, propositions=NAMES)


def data_in(world, **settings):
    data = TaskData(**settings)
    data.use_world(world)
    return data


def test_tasks_may_be_given_as_a_list_a_set_a_file_or_a_mixture(tmp_path):
    tasks = [task("F (near & F far)"), task("G F left")]
    TaskSet.of(tasks).write(tmp_path / "tasks.jsonl")
    mixture = [AllOf(tasks[:1]), "formula:G F left"]
    spaced = [{"formula": "F (near & F far)"}, {"formula": "G F left"}]
    for source in (tasks, TaskSet.of(tasks), tmp_path / "tasks.jsonl", mixture, spaced):
        data = data_in(Line(), train=source, val=source, test=source)
        for loader in (data.train_dataloader(), data.val_dataloader(), data.test_dataloader()):
            assert [list(batch) for batch in loader] == [tasks]


def test_formulas_and_the_default_sampler_take_the_worlds_names(tmp_path):
    world = LetterWorld()
    (tmp_path / "rows.jsonl").write_text(json.dumps({"formula": "!c U a"}))
    (tmp_path / "lines.ltl").write_text("!c U a\n")
    for source in (tmp_path / "rows.jsonl", tmp_path / "lines.ltl", [Task.from_formula("!c U a")]):
        pool = data_in(world, train=source).pool(0)
        assert list(pool) == [Task.from_formula("!c U a", world.alphabet)]
    assert data_in(world).pool(0).alphabet == world.alphabet


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"train": []}, "train holds no tasks"),
        ({"train": [Task.from_formula("F lava")]}, "lava"),
        ({"train": {"easy": "formula:F far"}}, "train takes a name, a file or a list"),
        ({"train": [3.5]}, "float"),
        ({"train": "formula:F far", "exclude": "formula:F far"}, "exclude leaves no task"),
        ({"pool_iterations": 0}, "pool_iterations must be positive"),
    ],
)
def test_bad_tasks_are_refused_by_name(settings, cause):
    with pytest.raises(ValueError, match=cause):
        data_in(Line(), **settings).pool(0)


def test_a_drawn_pool_is_kept_for_its_iterations():
    data = TaskData(pool_size=5, pool_iterations=3)
    pools = [data.pool(iteration) for iteration in range(7)]
    assert [pools.index(pool) for pool in pools] == [0, 0, 0, 3, 3, 3, 6]
    assert list(pools[0]) != list(pools[3]) == list(data.pool(4))


def test_exclude_removes_what_can_become_a_task_of_any_kind(tmp_path):
    (tmp_path / "machine.txt").write_text("0\n[1]\n(0,1,'far',ConstantRewardFunction(2))")
    machine = RewardMachine.read(tmp_path / "machine.txt", propositions=NAMES)
    kept = [task("F (wall & F near)"), task("G F far")]
    gone = [
        machine,
        task("F (near & X F (far & wall))"),
        task("near U G F left"),
        Task.from_formula("F (near & F left)", NAMES),
    ]
    exclude = [
        machine,
        "formula:F (far & wall)",
        "formula:G F left",
        task("F left"),
        task("F far").advance("far"),
    ]
    assert list(data_in(Line(), train=gone + kept, exclude=exclude).pool(0)) == kept


def test_exclude_says_how_many_given_tasks_it_leaves_out(monkeypatch):
    said = []
    monkeypatch.setattr("radzoo.datamodules.tasks.rank_zero_info", said.append)
    data_in(Line(), train=[task("F far"), task("F left")], exclude=[task("F left")]).pool(0)
    assert said == ["`exclude` leaves out 1 of the 2 training tasks"]


def test_held_apart_draws_leave_out_what_is_excluded():
    sampler = RADSampler(3, max_stages=1)
    banned = sampler.sample(1, seed=0)[0]
    for exclude, present in (((), True), ([banned], False)):
        (tasks,) = TaskData(sampler=sampler, exclude=exclude).val_dataloader()
        assert (banned in tasks) == present


def test_the_fingerprint_follows_what_training_reads_and_not_how_it_is_saved(tmp_path):
    path = tmp_path / "tasks.jsonl"

    def fingerprint(formula, instruction="Go.", ending="\n"):
        path.write_bytes((Row(task(formula), instruction).to_line() + ending).encode())
        return data_in(Line(), train=path).fingerprint

    assert fingerprint("F far") == fingerprint("F far", ending="\r\n\r\n")
    assert fingerprint("F far") != fingerprint("F near")
    assert fingerprint("F far") != fingerprint("F far", "Walk.")


def test_the_fingerprint_covers_the_further_vectors_that_training_reaches():
    def fingerprint(reached, unreached):
        rows = [Row(task("F far"), None, np.float32([reached]))]
        rows.append(Row(task("F left"), None, np.float32([unreached])))
        return data_in(Line(), train="formula:F (near & F far)", vectors=TaskSet(rows)).fingerprint

    assert fingerprint(0, 0) == fingerprint(0, 1) != fingerprint(1, 0)


def test_a_config_names_several_validation_sets(radzoo_cli):
    small = ["--model.total_steps=1", "--model.epochs=1", "--model.evaluation_episodes=5"]
    val = "--data.val={one: 'formula:F 1', two: ['formula:F 2', 'formula:F 3']}"
    radzoo_cli("fit", "--config=ppo-rad", *small, val, "--data.train=formula: F (1 & F 2)")
    run = "runs/ppo-rad/version_0"
    assert "val/two/success" in radzoo_cli(
        "validate", "-c", f"{run}/config.yaml", "--ckpt_path", run
    )
