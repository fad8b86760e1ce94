"""`radzoo study`."""

import argparse
import os
from pathlib import Path

from radzoo.extras import require
from radzoo.study.plan import plan

SMALL_EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declares the options."""
    add = parser.add_argument
    add("--out", required=True, type=Path, metavar="FOLDER", help="where runs and the report go")
    add("--data", type=Path, metavar="FOLDER", help="the paper's task sets (default: our own)")
    add("--seeds", type=int, default=5, metavar="N", help="seeds for Table 1; controls get up to 3")
    add("--total-steps", type=int, default=1_000_000, metavar="N", help="steps in each run")
    add("--episodes", type=int, default=1000, metavar="N", help="episodes behind each score")
    add(
        "--embedder", metavar="MODEL", help=f"embeds our own sets' text (default: {SMALL_EMBEDDER})"
    )
    add(
        "--sentence-embedder",
        default=SMALL_EMBEDDER,
        metavar="MODEL",
        help="for the controls on truncation (default: %(default)s)",
    )
    add("--workers", type=int, metavar="N", help="runs at a time (default: one for each core)")
    add("--index", type=int, nargs="+", metavar="I", help="do only these runs, and write no report")
    add("--list", action="store_true", help="print each run's index and name, and stop")


def run(args: argparse.Namespace) -> None:
    """Does the runs that are still to do, then writes the report."""
    runs = plan(args.seeds, args.total_steps, args.episodes)
    if args.list:
        print(*(f"{index} {run.name}" for index, run in enumerate(runs)), sep="\n")
        return
    if args.data and args.embedder:
        raise ValueError("--embedder is for our own sets: the paper's bring their vectors")
    if args.workers is not None and args.workers < 1:
        raise ValueError("--workers must be at least 1")
    if args.index:
        if not all(0 <= index < len(runs) for index in args.index):
            raise ValueError(f"--index must be between 0 and {len(runs) - 1}")
        runs = [runs[index] for index in args.index]
    for package in ("matplotlib", "sklearn"):
        require(package, "study")

    from rich.console import Console
    from rich.progress import track

    from radzoo.study.data import StudyData
    from radzoo.study.report import write_report
    from radzoo.study.runner import Job, carry_out

    out, console = args.out.resolve(), Console(stderr=True, markup=False, highlight=False)
    data = StudyData(
        out / "data", args.data, args.embedder or SMALL_EMBEDDER, args.sentence_embedder
    )
    with console.status("Preparing the vectors"):
        jobs = [Job(run, data, out) for run in runs]
    waiting = [job for job in jobs if not job.finished]
    console.print(f"{len(jobs) - len(waiting)} of {len(jobs)} runs are done already")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    finishing = carry_out(waiting, args.workers or cores or 1)
    for job in track(finishing, "Training", len(waiting), console=console, transient=True):
        console.print(f"Finished {job.run.name}")
    if not args.index:
        write_report(jobs, data, out)
        console.print(f"Wrote {args.out / 'report.md'}")
