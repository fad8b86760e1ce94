"""One BabyAI room with 162 pick-up missions: on minigrid itself, and batched for training."""
