"""Automata as exact English, and back. `radzoo.tasks.english` is its public face."""
