"""Options that several commands share."""

import argparse
import sys
from pathlib import Path
from typing import Any


def add_trust(parser: argparse.ArgumentParser) -> None:
    """Lets the user name classes of their own that a model may contain."""
    parser.add_argument(
        "--trust",
        action="append",
        default=[],
        type=_own_class,
        metavar="MODULE.CLASS",
        help="a class of yours that the model may contain; no other outside code is run",
    )


def add_text_options(parser: argparse.ArgumentParser) -> None:
    """Says where a text head gets vectors that the tasks do not bring."""
    parser.add_argument(
        "--vectors", metavar="FILE", help="a task set with more text vectors, for a text head"
    )
    parser.add_argument(
        "--live", action="store_true", help="let a text head run its embedder for missing vectors"
    )
    parser.add_argument(
        "--server", metavar="URL", help="an OpenAI-compatible server for the embedder; implies --live"
    )


def apply_text_options(model: Any, args: argparse.Namespace) -> None:
    """Gives the options of `add_text_options` to the model's text heads."""
    from radzoo.nn import TextHead
    from radzoo.tasks.sources import load_tasks

    heads = [part for part in model.modules() if isinstance(part, TextHead)]
    for head in heads:
        if args.live or args.server:
            head.connect(args.server)
        if args.vectors:
            head.study(load_tasks(args.vectors))


def look_in_working_folder() -> None:
    """Lets a class that the user names be found in the folder where they stand."""
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))


def _own_class(name: str) -> str:
    look_in_working_folder()
    return name
