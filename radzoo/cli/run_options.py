"""The options that share a study's runs out among processes or the jobs of an array."""

import argparse
from typing import Any


def add_run_options(parser: argparse.ArgumentParser) -> None:
    """Declares `--workers`, `--index` and `--list`."""
    add = parser.add_argument
    add("--workers", type=int, metavar="N", help="runs at a time (default: one for each core)")
    add("--index", type=int, nargs="+", metavar="I", help="do only these runs, and write no report")
    add("--list", action="store_true", help="print each run's index and name, and stop")


def chosen_runs(runs: list[Any], args: argparse.Namespace) -> list[Any]:
    """The runs that `--index` picks, or else all. With `--list`, it prints them all first."""
    if args.list:
        print(*(f"{index} {run.name}" for index, run in enumerate(runs)), sep="\n")
    if not args.index:
        return runs
    if not all(0 <= index < len(runs) for index in args.index):
        raise ValueError(f"--index must be between 0 and {len(runs) - 1}")
    return [runs[index] for index in args.index]
