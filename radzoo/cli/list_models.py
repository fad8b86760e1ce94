"""`radzoo list`."""

import argparse

from radzoo.zoo.cards import Card, list_models


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def run(args: argparse.Namespace) -> None:
    """Prints each released model's name and summary."""
    for name in list_models():
        print(f"{name:<23}{Card.read(name).summary}")
