"""Write a checked English instruction for each task and each of its progressions."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

if TYPE_CHECKING:
    from radzoo.language.embedders import Embedder
    from radzoo.language.synthesis import Learner, Loop, Oracle, Tally
    from radzoo.tasks import Task

_SAMPLING = ("sampler", "count", "min_states", "max_states")
_CHAT_WORKERS = 8


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declares the command's options. Those left out are None, so that idle ones are noticed."""
    add = parser.add_argument
    add("--to", "--out", type=Path, required=True, metavar="FILE", help="the .jsonl to write")
    add("--overwrite", action="store_true", help="discard an earlier run instead of resuming it")
    add("--seed", type=int, default=0, help="picks the tasks and the wordings (default: 0)")

    add = parser.add_argument_group("tasks").add_argument
    add("--tasks", metavar="FILE", help="a task set, a .json or .hoa task, or a name for tasks")
    add("--sampler", help="without --tasks: reach, reach-avoid or rad (default: rad)")
    add("--count", type=int, help="different tasks to draw, before progressions (default: 1000)")
    add("--min-states", type=int, help="the smallest task to draw (default: 2)")
    add("--max-states", type=int, help="the largest task to draw (default: 10)")
    add("--alphabet", nargs="+", metavar="NAME", help="the symbols' names (default: 0 to 9)")

    add = parser.add_argument_group("the loop").add_argument
    add("--learner", choices=["describer", "chat"], help="default: chat if a model is given")
    add("--oracle", help="reader, chat, or a formalizer's name or folder (default: as --learner)")
    add("--rounds", type=int, default=10, help="instructions to try for a task (default: 10)")
    add("--plain", action="store_true", default=None, help="the describer's plainest wording")

    add = parser.add_argument_group("chat models").add_argument
    add("--model", help="a Hub name, a folder or a server's name for it (default: the paper's)")
    add("--server", metavar="URL", help="an OpenAI-compatible server (default: run it here)")
    add("--oracle-model", metavar="MODEL", help="another model for the Oracle")
    add("--oracle-server", metavar="URL", help="another server for the Oracle")
    add("--temperature", type=float, help="the Learner's (default: 0.7)")
    add("--reasoning-tokens", type=int, metavar="N", help="room to think in a reply (default: 0)")
    add("--workers", type=int, help=f"tasks in the loop at once (default: {_CHAT_WORKERS})")
    add("--timeout", type=float, metavar="SECONDS", help="for one request (default: 120)")
    add("--retries", type=int, help="further tries after a request fails (default: 4)")

    add = parser.add_argument_group("embeddings").add_argument
    add("--embedder", metavar="MODEL", help="add this model's vector of each instruction")
    add("--embedder-server", metavar="URL", help="the server that has it (default: run it here)")
    add("--dimensions", type=int, help="keep this many leading dimensions (default: all)")
    add("--truncate", action="store_true", default=None, help="embed the start of a long text")


def run(args: argparse.Namespace) -> None:
    """Runs or resumes the synthesis, and prints its yield."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from radzoo.language.synthesis import synthesize
    from radzoo.language.synthesis.journal import journal_path

    if args.tasks and Path(args.tasks).expanduser().resolve() == args.to.resolve():
        raise ValueError("--to must be another file than --tasks")
    if not _given(args, "server", "oracle_server", "embedder_server"):
        _refuse(args, "without a server", "timeout", "retries")
    tasks, loop, embedder = _tasks(args), _loop(args), _embedder(args)
    chats = any(role["kind"] == "chat" for role in loop.settings.values())
    workers = _given(args, "workers").get("workers", _CHAT_WORKERS if chats else 1)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        bar = progress.add_task("Starting", total=None)

        def show(tally: Tally) -> None:
            text = f"{tally.verified:,} verified, {tally.failed:,} failed"
            done = tally.verified + tally.failed
            progress.update(bar, description=text, completed=done, total=tally.total)

        tally = synthesize(
            tasks,
            args.to,
            loop,
            embedder=embedder,
            workers=workers,
            overwrite=args.overwrite,
            on_progress=show,
        )
    summary = (
        f"Verified {tally.verified:,} of {tally.total:,} tasks and progressions "
        f"({tally.verified / max(tally.total, 1):.0%}), {tally.repaired:,} of them after a repair."
    )
    if not tally.rows:
        raise ValueError(f"No row to write. {summary} The attempts are in {journal_path(args.to)}")
    print(f"{summary} {args.to} has {tally.rows:,} rows.")


def _tasks(args: argparse.Namespace) -> list[Task]:
    from radzoo.language.synthesis.sources import sample_tasks
    from radzoo.tasks.alphabet import make_alphabet, require_same
    from radzoo.tasks.sources import load_tasks

    if args.tasks is None:
        return sample_tasks(**_given(args, *_SAMPLING, "alphabet", "seed"))
    _refuse(args, "with --tasks", *_SAMPLING)
    alphabet = args.alphabet and make_alphabet(args.alphabet)
    tasks = load_tasks(args.tasks, alphabet, seed=args.seed).tasks
    require_same(alphabet or tasks[0].alphabet, tasks[0].alphabet)
    return cast("list[Task]", tasks)


def _loop(args: argparse.Namespace) -> Loop:
    from radzoo.language.chat import DEFAULT_CHAT, make_chat
    from radzoo.language.synthesis import ChatLearner, ChatOracle, Describer, Loop, Reader

    writes = args.learner or ("chat" if args.model or args.server else "describer")
    oracle_chats = writes == "chat" or _given(
        args, "model", "server", "oracle_model", "oracle_server"
    )
    reads = args.oracle or ("chat" if oracle_chats else "reader")
    if "chat" not in (writes, reads):
        _refuse(args, "without a chat model", "model", "server", "reasoning_tokens")
    options = _given(args, "timeout", "retries", "reasoning_tokens")
    chat = make_chat(args.model or DEFAULT_CHAT, args.server, **options)

    learner: Learner
    if writes == "chat":
        _refuse(args, "without the describer", "plain")
        learner = ChatLearner(chat, **_given(args, "temperature", "seed"))
    else:
        _refuse(args, "with the describer", "temperature")
        learner = Describer(None if args.plain else args.seed)

    oracle: Oracle
    if reads == "chat":
        if args.oracle_model or args.oracle_server:
            server = args.oracle_server or args.server
            chat = make_chat(args.oracle_model or chat.model, server, **options)
        oracle = ChatOracle(chat)
    else:
        _refuse(args, "unless the Oracle is chat", "oracle_model", "oracle_server")
        oracle = Reader() if reads == "reader" else Reader(_formalizer(reads), reads)
    return Loop(learner, oracle, args.rounds)


def _formalizer(name: str) -> Callable[..., Task]:
    import radzoo

    formalizer = radzoo.load(name)
    try:
        formalizer("Go to token 0.", alphabet=["0"])
    except TypeError:
        raise ValueError(f"--oracle {name} is not a formalizer") from None
    return formalizer


def _embedder(args: argparse.Namespace) -> Embedder | None:
    from radzoo.language.embedders import make_embedder

    if args.embedder is None:
        _refuse(args, "without --embedder", "embedder_server", "dimensions", "truncate")
        return None
    options = _given(args, "dimensions", "truncate", "timeout", "retries")
    return make_embedder(args.embedder, args.embedder_server, **options)


def _given(args: argparse.Namespace, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(args, name)) is not None}


def _refuse(args: argparse.Namespace, when: str, *names: str) -> None:
    if idle := _given(args, *names):
        raise ValueError(f"--{next(iter(idle)).replace('_', '-')} has no effect {when}")
