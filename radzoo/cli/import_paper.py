"""Convert one of the paper's published .pkl task sets to JSON Lines."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declares the command's options."""
    parser.add_argument("file", type=Path, help="a data set of the paper's authors, as .pkl")
    parser.add_argument(
        "--to", type=Path, required=True, metavar="FILE", help="the .jsonl to write"
    )
    parser.add_argument(
        "--embedder", metavar="MODEL", help="the model behind its vectors (default: the paper's)"
    )
    parser.add_argument("--overwrite", action="store_true", help="replace an existing output")


def run(args: argparse.Namespace) -> None:
    """Converts the file."""
    from radzoo.language.embedders import PAPER_EMBEDDER
    from radzoo.tasks.paper_pickle import read_paper_pickle

    if args.to.resolve() == args.file.resolve():
        raise ValueError("--to must be another file than the input")
    if args.to.exists() and not args.overwrite:
        raise ValueError(f"{args.to} exists. Choose another output, or pass --overwrite.")
    task_set = read_paper_pickle(args.file)
    for row in task_set:  # so that a head for another embedder refuses them
        row.extras["embedder"] = args.embedder or PAPER_EMBEDDER
    task_set.write(args.to)
    print(f"{args.to} has {len(task_set):,} rows.")
