"""Experience, trials and evaluation in the BabyAI room."""
