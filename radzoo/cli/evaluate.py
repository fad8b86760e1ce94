"""`radzoo evaluate`."""

import argparse
import json
import sys
from typing import Any

from radzoo.cli.options import add_text_options, add_trust, connect_text_heads
from radzoo.cli.reports import describe_figure
from radzoo.zoo.cards import Card, find_model


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declares the options."""
    add = parser.add_argument
    add("model", metavar="NAME_OR_FOLDER", help="a released model or an exported folder")
    add(
        "--tasks",
        metavar="FILE",
        help="a task file, a pair set such as rad/test, a sampler such as rad, or formula:TEXT; "
        "for BabyAI a file of missions, missions, missions/train-N or missions/held-out-N; "
        "without it, the card's own figures are measured again",
    )
    add("--episodes", type=int, metavar="N", help="how many to play (default: the card's, or 1000)")
    add("--seed", type=int, metavar="N", help="fixes maps and actions (default: the card's, or 0)")
    add("--map", type=_map, metavar="new|SEED", help="the map (default: as in training)")
    add("--symbols", type=int, metavar="N", help="the size of the alphabet in an encoder's audit")
    add("--data", metavar="FOLDER", help="the paper's task sets, for figures on paper:FILE")
    add("--vectors", metavar="FILE", help="a task set with more vectors for a text head")
    add("--json", action="store_true", help="print one JSON object")
    add("--record", action="store_true", help="write the results into the model's card")
    add_text_options(parser)
    add_trust(parser)


def run(args: argparse.Namespace) -> None:
    """Measures, and prints the results."""
    card = Card.read(args.model)
    from radzoo.rl.figures import defaults, measure
    from radzoo.zoo.loading import load

    names = ("tasks", "episodes", "seed", "map", "symbols", "vectors")
    given = {name: getattr(args, name) for name in names if getattr(args, name) is not None}
    wanted: list[dict[str, Any]] = (
        [{}] if args.tasks else _within_reach(card.figures or [{}], args.data)
    )
    model = load(args.model, trust=args.trust)
    figures = [defaults(model) | figure | given for figure in wanted]
    connect_text_heads(model, args)
    for figure in figures:
        figure["results"] = measure(model, figure, args.data)
        if not args.json:
            print(describe_figure(figure), flush=True)
    if args.json:
        print(json.dumps(figures[0]["results"] | {"model": card.name, "figures": figures}))
    if args.record:
        new = [_settings(figure) for figure in figures]
        kept = [old for old in card.figures if "results" in old and _settings(old) not in new]
        card.figures = kept + figures
        card.write(find_model(args.model))


def _within_reach(figures: list[dict[str, Any]], data: str | None) -> list[dict[str, Any]]:
    """Leaves out, saying so, figures that need the paper's sets when those were not given."""
    absent = [f for f in figures if data is None and f.get("tasks", "").startswith("paper:")]
    advice = "the paper's task sets, which radzoo does not ship: give their folder with --data"
    if len(absent) == len(figures):
        raise ValueError(f"this card's figures need {advice}, or other tasks with --tasks")
    if absent:
        print(f"Skipping {len(absent)} figures that need {advice}.", file=sys.stderr)
    return [figure for figure in figures if figure not in absent]


def _settings(figure: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in figure.items() if name != "results"}


def _map(text: str) -> str | int:
    if text != "new" and not text.isdecimal():
        raise argparse.ArgumentTypeError(f"expected 'new' or a map's seed, not {text!r}")
    return text if text == "new" else int(text)
