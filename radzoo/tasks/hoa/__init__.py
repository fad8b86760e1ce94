"""The Hanoi Omega-Automata format, as Spot writes it."""

from radzoo.tasks.hoa.reading import parse_hoa

__all__ = ["parse_hoa"]
