"""`radzoo cerlla-study`."""

import argparse
from pathlib import Path

from radzoo.cli.cerlla import REASONING_HELP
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
    add("--reasoning-tokens", type=int, default=0, metavar="N", help=REASONING_HELP)
    add("--embedder", metavar="MODEL", help="for the second baseline (default: all-mpnet-base-v2)")
    add("--workers", type=int, default=2, metavar="N", help="runs at a time (default: 2)")


def run(args: argparse.Namespace) -> None:
    """Does the runs that are still to do, then writes the report."""
    require("matplotlib", "study")

    from radzoo.modules.base import require_positive
    from radzoo.study.cerlla.study import CerllaStudy
    from radzoo.study.runner import run_study

    sizes = ("seeds", "splits", "total_steps", "threshold_steps", "episodes")
    require_positive(**{name: getattr(args, name) for name in sizes})
    if (args.server or args.reasoning_tokens) and not args.chat:
        raise ValueError("--server and --reasoning-tokens need --chat, the model's name")
    models = ("chat", "server", "reasoning_tokens", "embedder")
    settings = {name: getattr(args, name) for name in (*sizes, *models)}
    run_study(CerllaStudy(args.out.expanduser().resolve(), **settings), args.workers)
