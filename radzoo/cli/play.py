"""`radzoo play`."""

from __future__ import annotations

import argparse
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from radzoo.cli.options import add_text_options, add_trust, connect_text_heads
from radzoo.importing import collector_paused

if TYPE_CHECKING:
    from radzoo.tasks import Row, TaskSet
    from radzoo.tasks.alphabet import Alphabet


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

    from radzoo.cerlla.mission_agent import MissionAgent
    from radzoo.nn import Agent
    from radzoo.rl.replay import write_gif

    if not isinstance(agent, Agent | MissionAgent):
        raise ValueError(f"{args.model} is not an agent, so it cannot play")
    reading, moments = (_task if isinstance(agent, Agent) else _mission)(agent, args)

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


def _task(agent: Any, args: argparse.Namespace) -> tuple[str, Iterator[Any]]:
    """How TASK was read, and its episode in a grid world."""
    from radzoo.rl.replay import play

    tasks, row = _understand(args.task, agent.world.alphabet, args.seed)
    args.live |= row.embedding is None  # a typed task has no stored vector
    connect_text_heads(agent, args)
    agent.head.study(tasks)
    return row.task.describe(), play(agent, row.task, args.seed)


def _mission(agent: Any, args: argparse.Namespace) -> tuple[str, Iterator[Any]]:
    """How TASK was read, and its episode in the BabyAI room."""
    from radzoo.cerlla.replay import describe_reading, play_mission

    return describe_reading(agent, args.task), play_mission(agent, args.task, args.seed)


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
