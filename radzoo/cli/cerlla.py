"""`radzoo cerlla`."""

import argparse
import json
import sys
from pathlib import Path

from radzoo.cli.reports import describe_evaluation

REASONING_HELP = "further tokens for each reply, in which a reasoning model thinks (default: 0)"

# Each option that is a setting of the `cerlla` config.
_SETTINGS = {
    "seed": "seed_everything",
    "split": "data.split",
    "values": "model.init_from",
    "reasoning_tokens": "model.reasoning_tokens",
    **{name: f"model.{name}" for name in ("chat", "server", "trial", "total_steps", "max_visits")},
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declares the options."""
    add = parser.add_argument
    add(
        "--out",
        type=Path,
        default=Path("runs/cerlla"),
        metavar="FOLDER",
        help="where the run goes; the same options resume it (default: %(default)s)",
    )
    add("--chat", metavar="MODEL", help="a chat model to propose with (default: the local parser)")
    add("--server", metavar="URL", help="an OpenAI-compatible server that runs the chat model")
    add("--reasoning-tokens", type=int, metavar="N", help=REASONING_HELP)
    add(
        "--trial",
        choices=("evidence", "threshold"),
        help="how candidates are verified; threshold is as published (default: evidence)",
    )
    add("--values", metavar="NAME", help="the world value functions (default: babyai-wvf-v1)")
    add("--split", type=int, metavar="SEED", help="hold out 81 missions (default: learn all 162)")
    add("--seed", type=int, metavar="N", help="shuffles the symbols and the visits (default: 0)")
    add("--total-steps", type=int, metavar="N", help="environment steps at most (default: 100000)")
    add("--max-visits", type=int, metavar="N", help="missions visited at most (default: 2000)")
    add(
        "--episodes",
        type=int,
        default=1620,
        metavar="N",
        help="episodes in minigrid behind each final score (default: %(default)s)",
    )
    add("--json", action="store_true", help="print one JSON object")


def run(args: argparse.Namespace) -> None:
    """Learns to parse, then prints what that took and how well it went."""
    from radzoo.cerlla.evaluation import load_missions
    from radzoo.cerlla.module import TEST_SEED
    from radzoo.modules.launcher.resuming import fit_in_folder

    given = {setting: getattr(args, name) for name, setting in _SETTINGS.items()}
    given["model.evaluation_episodes"] = args.episodes
    if args.chat:  # a validation would ask it about every mission
        given["trainer.limit_val_batches"] = 0
    overrides = [f"--{name}={value}" for name, value in given.items() if value is not None]
    module = fit_in_folder(["--config", "cerlla", *overrides], args.out.expanduser())
    print(f"The run is in {args.out}. Scoring it in minigrid.", file=sys.stderr)
    figures = [
        {"tasks": source, "results": module.score(load_missions(source), TEST_SEED, batched=False)}
        for source in module.datamodule.sources
    ]
    loop = module.loop
    if args.json:
        counts = {**loop.counts, "verified": len(loop.store), "examples": module.model.examples}
        print(json.dumps(figures[0]["results"] | counts | {"figures": figures}))
        return
    print(
        "{visits:,} visits and {steps:,} environment steps verified {verified} missions; "
        "{valid:,} candidates were tried, and {invalid:,} invalid ones skipped".format(
            verified=len(loop.store), **loop.counts
        ),
        *map(describe_evaluation, figures),
        sep="\n",
    )
