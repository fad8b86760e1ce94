"""Networks and agents for the BabyAI room."""
