"""The automata under tasks and reward machines, and the algorithms on them."""
