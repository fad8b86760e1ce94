import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from oracle_notation import write_machine

import radzoo
from radzoo.cli.main import main
from radzoo.language.chat import make_chat
from radzoo.language.errors import ServerError
from radzoo.language.synthesis import ChatLearner, Describer, Loop, Reader, prompts, synthesize
from radzoo.language.synthesis.journal import journal_path
from radzoo.language.synthesis.outline import write_outline
from radzoo.language.synthesis.sources import sample_tasks
from radzoo.tasks import RewardMachine, Task, TaskSet, english


@pytest.fixture
def output(tmp_path):
    return tmp_path / "my pairs.jsonl"


@pytest.fixture(scope="module")
def tasks():
    return sample_tasks("reach-avoid", 6, min_states=4, max_states=5)


def read_outline(outline):
    lines = [line.split(" | ")[1:] for line in outline.splitlines()]
    done, failed = len(lines), len(lines) + 1
    rows = [[state] * 10 for state in range(failed + 1)]
    for state, cells in enumerate(lines):
        targets = {"goal": state + 1, "finish": done, "hazard": failed}
        targets |= {f"to stage {other + 1}": other for other in range(done)}
        for role, names in (cell.split(": ") for cell in cells):
            for name in names.split(", "):
                rows[state][int(name)] = targets[role]
    return Task.from_table(rows, [done])


def test_an_outline_keeps_its_task():
    for task in sample_tasks("rad", 200):
        assert task.trivial or read_outline(write_outline(task)) == task


def perfect_model(body):
    system, *_, question = (message["content"] for message in body["messages"])
    if system == prompts.LEARNER:
        return read_outline(question).describe()
    return write_machine(english.read(question.partition("Instruction: ")[2]))


def checked_rows(path):
    """The rows, once they are known to be distinct, exact and closed under progression."""
    rows = TaskSet.read(path).rows
    tasks = {row.task for row in rows}
    assert len(tasks) == len(rows)
    assert all(english.read(row.instruction, row.task.alphabet) == row.task for row in rows)
    assert all(tasks >= set(task.remainders()) for task in tasks)
    return rows


def command(*arguments):
    try:
        return main(["synthesize", *map(str, arguments)]) or 0
    except SystemExit as exit:
        return exit.code


@pytest.mark.parametrize("propositions", [False, True])
def test_every_kind_of_task_is_worded_but_not_by_a_chat_model(tmp_path, server, propositions):
    names = {"propositions" if propositions else "alphabet": list("efgn")}
    tasks = [Task.from_formula(f, **names) for f in ("F (e & F f)", "GF e & GF f & G !n")]
    tasks.append(
        RewardMachine.read(Path(__file__).parents[2] / "examples/office/mail.txt", **names)
    )
    chatting = Loop(ChatLearner(make_chat("m", server.url)), Reader())
    with pytest.raises(ValueError, match="only finite tasks over an alphabet"):
        synthesize(tasks, tmp_path / "rows.jsonl", chatting)
    for _ in range(2):  # the second run resumes
        assert synthesize(tasks, tmp_path / "rows.jsonl").failed == 0
    rows = TaskSet.read(tmp_path / "rows.jsonl")
    assert set(rows.tasks) == {rest for task in tasks for rest in task.remainders()}
    assert not server.requests


def test_offline_synthesis_covers_every_progression(output, capsys):
    assert command("--to", output, "--count", 30, "--min-states", 9) == 0
    rows = checked_rows(output)
    assert {row.task for row in rows} >= set(sample_tasks(count=30, min_states=9))
    assert max(row.task.n_states for row in rows) == 10
    assert f"(100%), 0 of them after a repair. {output} has {len(rows)}" in capsys.readouterr().out


def test_chat_models_and_an_embedder_through_the_command(output, tmp_path, server, tasks):
    def answer(body):
        if "messages" in body:
            return perfect_model(body)
        return {"data": [{"index": i, "embedding": [3, 4, 5]} for i in range(len(body["input"]))]}

    server.answer = answer
    TaskSet.of(tasks).write(tmp_path / "tasks.jsonl")
    chat = "--server", server.url, "--model", "writer", "--oracle-model", "judge"
    embed = "--embedder", "e", "--embedder-server", server.url, "--dimensions", 2
    assert command("--tasks", tmp_path / "tasks.jsonl", "--to", output, *chat, *embed) == 0
    rows = checked_rows(output)
    np.testing.assert_allclose([row.embedding for row in rows], [[0.6, 0.8]] * len(rows))
    made = rows[-1].extras["generated"]
    assert rows[-1].task == tasks[-1]
    assert (made["learner"]["model"], made["oracle"]["model"]) == ("writer", "judge")
    assert rows[-1].extras["embedder"] == "e"


def test_a_formalizer_is_an_oracle(output, monkeypatch, capsys):
    def formalizer(text, alphabet):
        return english.read(text, alphabet)

    monkeypatch.setitem(vars(radzoo), "load", {"mine": formalizer, "encoder": len}.get)
    assert command("--to", output, "--count", 3, "--oracle", "encoder") != 0
    assert "not a formalizer" in capsys.readouterr().err
    options = "--count", 3, "--oracle", "mine", "--alphabet", "key", "café", "door"
    assert command("--to", output, *options) == 0
    assert checked_rows(output)[-1].extras["generated"]["oracle"]["model"] == "mine"


def test_a_task_is_left_out_if_a_progression_fails(output, tasks):
    hard = next(task for task in tasks[0].remainders()[1:] if not task.trivial)

    def misread(text, alphabet):
        task = english.read(text, alphabet)
        return tasks[1] if task == hard else task

    tally = synthesize(tasks, output, Loop(Describer(), Reader(misread, "flawed"), rounds=2))
    kept = {row.task for row in checked_rows(output)}
    assert (tally.failed, tally.verified) == (1, tally.total - 1)
    assert [task in kept for task in tasks] == [hard not in task.remainders() for task in tasks]


@pytest.mark.parametrize("fault", [None, (429, {}), b"\xff garbled"])
def test_a_server_that_dies_loses_and_repeats_nothing(output, tmp_path, server, tasks, fault):
    def run(path, workers):
        loop = Loop(ChatLearner(make_chat("m", server.url, retries=0)), Reader())
        return synthesize(tasks, path, loop, workers=workers)

    lives = iter(range(7))
    server.answer = lambda body: fault if next(lives, None) is None else perfect_model(body)
    with pytest.raises(ServerError):
        run(output, workers=3)
    assert checked_rows(output)
    (tmp_path / "cache/replies-v1.sqlite").unlink()  # so that only the journal remembers
    server.answer, server.requests = perfect_model, []
    tally = run(output, workers=3)
    assert len(server.requests) == tally.total - 7
    run(tmp_path / "unbroken.jsonl", workers=1)
    assert output.read_bytes() == (tmp_path / "unbroken.jsonl").read_bytes()


def test_a_killed_run_resumes(output, tmp_path, server):
    def answer(body):
        if len(server.requests) < 5:
            return perfect_model(body)
        return process.kill()

    options = ["--sampler", "reach", "--count", "5", "--server", server.url, "--oracle", "reader"]
    code = "import sys; from radzoo.cli.main import main; main(sys.argv[1:])"
    server.answer = answer
    process = subprocess.Popen(
        [sys.executable, "-c", code, "synthesize", "--to", output, "--workers", "1", *options]
    )
    assert process.wait() != 0
    with journal_path(output).open("ab") as journal:
        journal.write(b'{"dfa": {"start": 0, "tra')
    server.answer = perfect_model
    assert command("--to", output, *options) == 0
    assert len(server.requests) == sum(not row.task.trivial for row in checked_rows(output)) + 1
    finished = output.read_bytes()
    assert command("--to", output, *options) == 0
    assert output.read_bytes() == finished


def test_resuming_with_other_settings_is_refused(output, tasks):
    synthesize(tasks, output)
    before = output.read_bytes(), journal_path(output).read_bytes()
    with pytest.raises(ValueError, match="rounds was 10 and is now 3"):
        synthesize(tasks, output, Loop(Describer(), Reader(), rounds=3))
    with pytest.raises(ValueError, match="learner was"):
        synthesize(tasks, output, Loop(Describer(seed=1), Reader()))
    with pytest.raises(ValueError, match="tasks was 6"):
        synthesize(tasks[1:], output)
    assert (output.read_bytes(), journal_path(output).read_bytes()) == before
    assert synthesize(tasks[:1], output, overwrite=True).rows == tasks[0].n_states


def test_a_run_resumes_under_a_later_releases_prompts(output, server, tasks, monkeypatch):
    def run(model="m"):
        return synthesize(tasks, output, Loop(ChatLearner(make_chat(model, server.url)), Reader()))

    server.answer = lambda body: perfect_model(body) if len(server.requests) < 4 else (400, {})
    with monkeypatch.context() as patch:
        patch.setattr(prompts, "VERSION", "earlier")
        with pytest.raises(ServerError):
            run()
    server.answer = perfect_model
    with pytest.raises(ValueError, match="learner was"):
        run("another")
    assert run().failed == 0
    learners = [row.extras["generated"]["learner"] for row in checked_rows(output)]
    assert {learner.get("prompts") for learner in learners} == {None, "earlier", prompts.VERSION}


def test_a_users_file_or_edit_is_never_overwritten(output, tasks):
    for _ in range(2):
        output.write_text("mine")
        with pytest.raises(ValueError, match="--overwrite"):
            synthesize(tasks, output)
        assert output.read_text() == "mine"
        synthesize(tasks, output, overwrite=True)


def test_two_runs_cannot_share_an_output(output, tasks):
    with pytest.raises(ValueError, match="another run"):
        synthesize(tasks, output, on_progress=lambda tally: synthesize(tasks, output))


def test_no_yield_is_an_error_and_writes_no_rows(output, server, capsys):
    server.answer = lambda body: "Go to token 0."
    options = "--sampler", "reach-avoid", "--count", 1, "--max-states", 3, "--rounds", 2
    assert command("--to", output, *options, "--server", server.url, "--oracle", "reader") != 0
    assert "Verified 0 of 1" in capsys.readouterr().err
    assert not output.exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--tasks other.jsonl --count 3", "--count has no effect"),
        ("--dimensions 3", "--dimensions has no effect"),
        ("--temperature 1", "--temperature has no effect"),
        ("--sampler ltl", "unknown sampler"),
        ("--max-states 2", "max_states >= 3"),
        ("--sampler reach --max-states 2 --alphabet a b --count 4", "only 3 different"),
        ("--rounds 0", "at least 1"),
        ("--workers 0", "one worker"),
    ],
)
def test_mistakes_are_named(output, capsys, options, message):
    assert command("--to", output, *options.split()) != 0
    assert message in capsys.readouterr().err
    assert not output.exists()


def test_tasks_go_by_any_of_their_names(output, capsys):
    assert command("--to", output, "--tasks", "formula:F a", "--alphabet", "a", "b") == 0
    assert Task.from_formula("F a", ["a", "b"]) in TaskSet.read(output).tasks
    assert command("--to", f"{output}.2", "--tasks", output, "--alphabet", "x") != 0
    assert "wrong alphabet" in capsys.readouterr().err


def test_a_full_disk_leaves_whole_lines_and_the_run_resumes(output, tasks):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    synthesize(tasks, whole := output.with_name("whole.jsonl"))
    resource.setrlimit(resource.RLIMIT_FSIZE, (whole.stat().st_size // 2, limits[1]))
    try:
        with pytest.raises(OSError, match=output.name):
            synthesize(tasks, output)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert journal_path(output).read_bytes().endswith(b"\n")
    synthesize(tasks, output)
    assert output.read_bytes() == whole.read_bytes()
