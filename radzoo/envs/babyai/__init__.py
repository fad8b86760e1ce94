"""One BabyAI room for missions and for tasks of several pick-ups: on minigrid, and batched."""
