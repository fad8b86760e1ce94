"""Linear temporal logic: text -> tokens -> formula -> a finite or an endless automaton."""

from radzoo.tasks.ltl.compiler import compile_formula
from radzoo.tasks.ltl.tokens import looks_like_formula

__all__ = ["compile_formula", "looks_like_formula"]
