"""Tasks and their encoders inside Gymnasium, TorchRL and Stable-Baselines3."""
