"""`radzoo cerlla-study`."""

import argparse
from pathlib import Path

from radzoo.extras import require


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declares the options."""
    add = parser.add_argument
    add("--out", required=True, type=Path, metavar="FOLDER", help="where runs and the report go")
    add("--seeds", type=int, default=3, metavar="N", help="runs of each DQN (default: 3)")
    add("--splits", type=int, default=5, metavar="N", help="runs of each parser (default: 5)")
    add(
        "--total-steps",
        type=int,
        default=320_000,
        metavar="N",
        help="steps of pretraining; the baselines get the parser's too (default: %(default)s)",
    )
    add(
        "--threshold-steps",
        type=int,
        default=600_000,
        metavar="N",
        help="steps for a parser with the published trial (default: %(default)s)",
    )
    add("--episodes", type=int, default=3240, metavar="N", help="episodes behind each final score")
    add("--chat", metavar="MODEL", help="also run the published loop with this chat model")
    add("--server", metavar="URL", help="an OpenAI-compatible server that runs the chat model")
    add("--embedder", metavar="MODEL", help="for the second baseline (default: all-mpnet-base-v2)")
    add("--workers", type=int, default=2, metavar="N", help="runs at a time (default: 2)")


def run(args: argparse.Namespace) -> None:
    """Does the runs that are still to do, then writes the report."""
    require("matplotlib", "study")

    from rich.console import Console
    from rich.progress import track

    from radzoo.modules.base import require_positive
    from radzoo.study.cerlla.plan import Plan
    from radzoo.study.cerlla.report import write_report
    from radzoo.study.runner import carry_out

    sizes = ("seeds", "splits", "total_steps", "threshold_steps", "episodes")
    require_positive(**{name: getattr(args, name) for name in (*sizes, "workers")})
    if args.server and not args.chat:
        raise ValueError("--server needs --chat, the server's name for the model")
    settings = {name: getattr(args, name) for name in (*sizes, "chat", "server", "embedder")}
    plan, done = Plan(args.out.expanduser().resolve(), **settings), []
    console = Console(stderr=True, markup=False, highlight=False)
    for stage, experiments in plan.stages():
        waiting = [experiment for experiment in experiments if not experiment.finished]
        finishing = carry_out(waiting, args.workers)
        for experiment in track(finishing, stage, len(waiting), console=console, transient=True):
            console.print(f"Finished {experiment.folder.name}")
        done += experiments
    write_report(done, plan.out)
    console.print(f"Wrote {args.out / 'report.md'}")
