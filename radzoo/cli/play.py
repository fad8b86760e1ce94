"""`radzoo play`."""

from __future__ import annotations

import argparse
import time
from pathlib import Path
from typing import TYPE_CHECKING

from radzoo.cli.options import add_text_options, add_trust, connect_text_heads

if TYPE_CHECKING:
    from radzoo.tasks import Row, TaskSet
    from radzoo.tasks.alphabet import Alphabet


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declares the options."""
    add = parser.add_argument
    add("task", metavar="TASK", help="an instruction, a formula, or a .json, .hoa or .jsonl file")
    add(
        "--model", default="token-agent-v1", metavar="NAME", help="the agent (default: %(default)s)"
    )
    add("--seed", type=int, default=0, metavar="N", help="picks the map and the sampled actions")
    add("--gif", metavar="FILE", help="also save the episode as a GIF")
    add_text_options(parser)
    add_trust(parser)


def run(args: argparse.Namespace) -> None:
    """Plays one episode: animated on a terminal, and otherwise as the steps that moved the task."""
    from rich.console import Console
    from rich.live import Live

    from radzoo.nn import Agent
    from radzoo.rl.replay import play, write_gif
    from radzoo.zoo.loading import load

    if args.seed < 0:
        raise ValueError("the seed must be at least 0")
    if args.gif and Path(args.gif).suffix.lower() != ".gif":
        raise ValueError(f"--gif needs a file name that ends in .gif, not {args.gif}")
    agent = load(args.model, trust=args.trust)
    if not isinstance(agent, Agent):
        raise ValueError(f"{args.model} is not an agent, so it cannot play")
    tasks, row = _understand(args.task, agent.world.alphabet, args.seed)
    args.live |= row.embedding is None  # a typed task has no stored vector
    connect_text_heads(agent, args)
    agent.head.study(tasks)

    console, frames, shown = Console(markup=False, highlight=False), [], None
    console.print(f"Read as: {row.task.describe()}\n", soft_wrap=True)
    with Live(console=console, auto_refresh=False, transient=True) as live:
        for moment in play(agent, row.task, args.seed):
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


def _understand(text: str, alphabet: Alphabet, seed: int) -> tuple[TaskSet, Row]:
    """The rows that TASK stands for, and the one to play. Of a task set, the seed picks one."""
    from radzoo.tasks import Row, Task, TaskSet
    from radzoo.tasks.ltl import looks_like_formula
    from radzoo.tasks.sources import load_tasks
    from radzoo.zoo.loading import load

    if text.lower().endswith((".json", ".jsonl", ".hoa")):
        tasks = load_tasks(text, alphabet)
    elif looks_like_formula(text):
        tasks = TaskSet.of([Task.from_formula(text, alphabet)])
    else:
        tasks = TaskSet([Row(load("formalizer-v1")(text, alphabet=alphabet), instruction=text)])
    playable = [row for row in tasks if not row.task.trivial] or tasks.rows
    return tasks, playable[seed % len(playable)]
