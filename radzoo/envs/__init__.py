"""Worlds and their product with tasks. Importing this registers the Gymnasium environments."""

import gymnasium

from radzoo.envs.grid import LetterWorld, TokenWorld
from radzoo.envs.gym_world import GymWorld
from radzoo.envs.product import Product
from radzoo.envs.world import World

__all__ = ["GymWorld", "LetterWorld", "Product", "TokenWorld", "World"]

gymnasium.register("radzoo/TokenEnv-v0", "radzoo.envs.gymnasium_env:TokenEnv")
gymnasium.register("radzoo/LetterWorld-v0", "radzoo.envs.gymnasium_env:LetterEnv")
gymnasium.register("radzoo/BabyAIPickup-v0", "radzoo.envs.babyai.pickup_env:PickupEnv")
