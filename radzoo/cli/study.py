"""`radzoo study`."""

import argparse
from pathlib import Path

from radzoo.cli.run_options import add_run_options, chosen_runs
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
    add_run_options(parser)


def run(args: argparse.Namespace) -> None:
    """Does the runs that are still to do, then writes the report."""
    if min(args.seeds, args.total_steps, args.episodes) < 1:
        raise ValueError("the numbers of seeds, steps and episodes must be at least 1")
    runs = chosen_runs(plan(args.seeds), args)
    if args.list:
        return
    if args.data and args.embedder:
        raise ValueError("--embedder is for our own sets: the paper's bring their vectors")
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
