"""The Hanoi Omega-Automata format (Babiak et al., CAV 2015), as Spot and Owl write it."""

from radzoo.tasks.formats.hoa.reading import parse_hoa
from radzoo.tasks.formats.hoa.writing import to_hoa

__all__ = ["parse_hoa", "to_hoa"]
