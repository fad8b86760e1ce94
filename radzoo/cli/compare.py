"""`radzoo compare`."""

import argparse
from pathlib import Path

from radzoo.cli.options import look_in_working_folder
from radzoo.cli.run_options import add_run_options, chosen_runs
from radzoo.extras import require


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declares the options."""
    add = parser.add_argument
    add("--config", required=True, metavar="FILE", help="a PPO config, or a bundled one's name")
    add("--out", required=True, type=Path, metavar="FOLDER", help="where runs and the report go")
    add("--seeds", type=int, default=3, metavar="N", help="seeds for each head (default: 3)")
    add(
        "--heads",
        nargs="+",
        metavar="HEAD",
        help="configured, untrained, one-hot, one-step (the default is these four), an encoder's "
        "name or folder, or a YAML file with a class_path and init_args",
    )
    add("--episodes", type=int, metavar="N", help="episodes on each set (default: the config's)")
    add(
        "--set",
        action="extend",
        nargs="+",
        default=[],
        type=_setting,
        metavar="KEY=VALUE",
        help="changes to the config, such as model.total_steps=100000",
    )
    add_run_options(parser)


def run(args: argparse.Namespace) -> None:
    """Does the runs that are still to do, then writes the report and prints it."""
    for package in ("matplotlib", "scipy"):
        require(package, "compare")
    look_in_working_folder()

    from radzoo.study.compare.study import Comparison
    from radzoo.study.runner import run_study

    out = args.out.expanduser().resolve()
    study = Comparison(out, args.config, args.heads, args.seeds, args.episodes, dict(args.set))
    study.runs = chosen_runs(study.runs, args)
    if args.list:
        return
    run_study(study, args.workers, report=not args.index)
    if not args.index:
        print((out / "report.md").read_text("utf-8"), end="")


def _setting(text: str) -> tuple[str, str]:
    key, joined, value = text.partition("=")
    if not key or not joined:
        raise argparse.ArgumentTypeError(f"expected KEY=VALUE, not {text!r}")
    return key, value
