"""LightningModules."""

from radzoo.modules.bisimulation import Bisimulation
from radzoo.modules.ppo import PPO

__all__ = ["PPO", "Bisimulation"]
