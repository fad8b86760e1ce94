"""`radzoo export`."""

import argparse

from radzoo.cli.options import add_trust


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declares the options."""
    parser.add_argument("run", help="a checkpoint, or a run folder whose furthest one is taken")
    parser.add_argument("--to", required=True, metavar="FOLDER", help="a new folder for the model")
    parser.add_argument("--summary", default="", help="what the model is, for its card")
    parser.add_argument("--credit", default="", help="whose data it rests on, for its card")
    add_trust(parser)


def run(args: argparse.Namespace) -> None:
    """Exports the run."""
    from radzoo.zoo.export import export
    from radzoo.zoo.runs import find_checkpoint

    checkpoint = find_checkpoint(args.run)
    card = export(checkpoint, args.to, args.summary, args.credit, args.trust)
    print(f"Exported {checkpoint} ({card.training['steps']:,} steps) to {args.to}")
