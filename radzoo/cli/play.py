"""`radzoo play`."""

import argparse
import time
from pathlib import Path
from typing import Any

from radzoo.cli.options import add_text_options, add_trust, connect_text_heads
from radzoo.importing import collector_paused


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declares the options."""
    add = parser.add_argument
    add(
        "task",
        metavar="TASK",
        help="an instruction or mission, a formula, or a .json, .hoa or .jsonl file",
    )
    add(
        "--model", default="token-agent-v1", metavar="NAME", help="the agent (default: %(default)s)"
    )
    add(
        "--reader",
        default="formalizer-v1",
        metavar="NAME",
        help="the model that reads English for an agent that does not (default: %(default)s)",
    )
    add("--seed", type=int, default=0, metavar="N", help="picks the map and the sampled actions")
    add("--gif", metavar="FILE", help="also save the episode as a GIF")
    add_text_options(parser)
    add_trust(parser)


def run(args: argparse.Namespace) -> None:
    """Plays one episode: animated on a terminal, and otherwise as the steps that moved the task."""
    with collector_paused():
        from radzoo.kernels import interpreted
        from radzoo.zoo.loading import load

    if args.seed < 0:
        raise ValueError("the seed must be at least 0")
    if args.gif and Path(args.gif).suffix.lower() != ".gif":
        raise ValueError(f"--gif needs a file name that ends in .gif, not {args.gif}")
    with interpreted():
        _play(load(args.model, trust=args.trust), args)


def _play(agent: Any, args: argparse.Namespace) -> None:
    from rich.console import Console
    from rich.live import Live

    from radzoo.rl.replay import write_gif
    from radzoo.zoo.operations import operations_of

    connect_text_heads(agent, args)
    reading, moments = operations_of(agent).play(args.task, args.seed, args.reader)

    console, frames, shown = Console(markup=False, highlight=False), [], None
    console.print(f"Read as: {reading}\n", soft_wrap=True)
    with Live(console=console, auto_refresh=False, transient=True) as live:
        for moment in moments:
            if args.gif:
                frames.append(moment.image())
            if console.is_terminal:
                live.update(moment.text(), refresh=True)
                time.sleep(0.25)
            elif moment.task != shown and not moment.verdict:
                console.print(moment.text(), end="\n\n", soft_wrap=True)
                shown = moment.task
    console.print(moment.text(), soft_wrap=True)
    if args.gif:
        write_gif(frames, args.gif)
        console.print(f"Saved {args.gif}")
