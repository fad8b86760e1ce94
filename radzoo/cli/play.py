"""`radzoo play`."""

import argparse
import time
from contextlib import closing
from pathlib import Path

from rich.console import Console
from rich.live import Live

from radzoo.cli.options import add_text_options, add_trust, connect_text_heads
from radzoo.importing import collector_paused

_SLOW_STEPS = 40  # a longer episode then speeds up


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declares the options."""
    add = parser.add_argument
    add(
        "task",
        metavar="TASK",
        help="an instruction or mission, a formula, a task file, or a name such as office/coffee",
    )
    add(
        "--model", default="token-agent-v1", metavar="NAME", help="the agent (default: %(default)s)"
    )
    add(
        "--reader",
        default="formalizer-v2",
        metavar="NAME",
        help="the model that reads English for an agent that does not (default: %(default)s)",
    )
    add("--seed", type=int, default=0, metavar="N", help="picks the map and the sampled actions")
    add("--gif", metavar="FILE", help="also save the episode as a GIF")
    add_text_options(parser)
    add_trust(parser)


def run(args: argparse.Namespace) -> None:
    """Plays one episode: animated on a terminal, and otherwise as the steps that moved the task."""
    if args.seed < 0:
        raise ValueError("the seed must be at least 0")
    if args.gif and Path(args.gif).suffix.lower() != ".gif":
        raise ValueError(f"--gif needs a file name that ends in .gif, not {args.gif}")
    with collector_paused():
        from radzoo.envs.frames import Film
        from radzoo.zoo.loading import load
        from radzoo.zoo.operations import operations_of

    console = Console(markup=False, highlight=False)
    model = load(args.model, trust=args.trust)
    connect_text_heads(model, args)
    coloured = console.color_system is not None and not console.no_color
    pictures = bool(args.gif) or coloured
    reading, frames = operations_of(model).play(args.task, args.seed, args.reader, pictures)
    console.print(f"Read as: {reading}\n", soft_wrap=True)
    film = Film()
    shown = set()
    with closing(frames), Live(console=console, auto_refresh=False, transient=True) as live:
        for frame in frames:
            film.add(frame)
            if console.is_terminal:
                live.update(frame.text(coloured), refresh=True)
                time.sleep(0.25 if frame.step < _SLOW_STEPS else 0.02)
            elif frame.task not in shown and not frame.verdict:
                console.print(frame.text(coloured), end="\n\n", soft_wrap=True)
                shown.add(frame.task)
    console.print(frame.text(coloured), soft_wrap=True)
    if args.gif:
        film.write(args.gif)
        console.print(f"Saved {args.gif}")
