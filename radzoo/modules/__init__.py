"""LightningModules."""

from radzoo.modules.bisimulation import Bisimulation
from radzoo.modules.guard_pretraining import GuardPretraining
from radzoo.modules.ppo import PPO

__all__ = ["PPO", "Bisimulation", "GuardPretraining"]
