"""`radzoo study`."""

import argparse
from pathlib import Path

from radzoo.extras import require
from radzoo.study.rad.plan import plan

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
    if min(args.seeds, args.total_steps, args.episodes) < 1:
        raise ValueError("the numbers of seeds, steps and episodes must be at least 1")
    runs = plan(args.seeds)
    if args.list:
        print(*(f"{index} {run.name}" for index, run in enumerate(runs)), sep="\n")
        return
    if args.data and args.embedder:
        raise ValueError("--embedder is for our own sets: the paper's bring their vectors")
    if args.index:
        if not all(0 <= index < len(runs) for index in args.index):
            raise ValueError(f"--index must be between 0 and {len(runs) - 1}")
        runs = [runs[index] for index in args.index]
    for package in ("matplotlib", "sklearn"):
        require(package, "study")

    from radzoo.study.rad.data import StudyData
    from radzoo.study.rad.study import RadStudy
    from radzoo.study.runner import run_study

    out = args.out.expanduser().resolve()
    embedder = args.embedder or SMALL_EMBEDDER
    data = StudyData(out / "data", args.data, embedder, args.sentence_embedder)
    study = RadStudy(out, data, runs, args.total_steps, args.episodes)
    run_study(study, args.workers, report=not args.index)
