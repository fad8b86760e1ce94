"""`radzoo info`."""

import argparse
from textwrap import indent
from typing import Any

from radzoo.cli.reports import describe_evaluation
from radzoo.zoo.cards import Card


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declares the options."""
    parser.add_argument("model", metavar="NAME", help="a released model or an exported folder")


def run(args: argparse.Namespace) -> None:
    """Prints the card."""
    card = Card.read(args.model)
    facts = {
        "Model": _outline(card.model),
        "Weights": f"{card.parameters:,} parameters, SHA-256 {card.sha256}",
        "Alphabet": " ".join(card.alphabet or []),
        "Actions": card.action_mode,
        "Training": f"{card.training.get('steps', 0):,} steps",
        "Command": "; ".join(card.training.get("commands", [])),
        "Credit": card.credit,
    }
    print(f"{card.name}: {card.summary}" if card.summary else card.name, end="\n\n")
    for label, fact in facts.items():
        if fact:
            print(f"{label:<10}{fact}")
    made = [evaluation for evaluation in card.figures if "results" in evaluation]
    if made:
        print("\nEvaluations")
    for evaluation in made:
        print(indent(describe_evaluation(evaluation), "  "))


def _outline(spec: Any) -> str:
    if isinstance(spec, list):
        return f"[{', '.join(map(_outline, spec))}]"
    if isinstance(spec, dict) and len(spec) > 8:
        return f"{len(spec)} entries"
    if not isinstance(spec, dict) or "architecture" not in spec:
        return str(spec)
    arguments = ", ".join(f"{name}={_outline(value)}" for name, value in spec["arguments"].items())
    return f"{spec['architecture']}({arguments})"
