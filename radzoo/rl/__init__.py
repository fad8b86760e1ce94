"""Rollouts, the PPO objective, evaluation and the exact optimum."""
