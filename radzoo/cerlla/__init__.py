"""CERLLA: skills that compose, and a parser from BabyAI missions to their compositions."""
