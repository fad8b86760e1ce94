"""English for automata with guards: tasks over propositions, endless tasks and reward machines.

It extends the grammar of finite tasks over an alphabet. The writer guesses at the structure that a
person would name, and keeps a guess only if the reader turns its text back into the same task.
What has no such structure is told state by state.
"""
