"""Automata as files and pictures: JSON, HOA, reward machines' text, `dfa.DFA` and DOT."""
