"""Worlds and their product with tasks. Importing this registers the Gymnasium environments."""

import gymnasium

from radzoo.envs.babyai.world import RoomWorld
from radzoo.envs.flatworld import FlatWorld
from radzoo.envs.grid import LetterWorld, TokenWorld
from radzoo.envs.gym_world import GymWorld
from radzoo.envs.office import OfficeWorld
from radzoo.envs.product import Product
from radzoo.envs.safety_gym import SafetyGymWorld
from radzoo.envs.warehouse import WarehouseWorld
from radzoo.envs.world import Copies, PositionGraph, World
from radzoo.envs.zones import ZonesNMWorld, ZonesWorld

__all__ = [
    "Copies",
    "FlatWorld",
    "GymWorld",
    "LetterWorld",
    "OfficeWorld",
    "PositionGraph",
    "Product",
    "RoomWorld",
    "SafetyGymWorld",
    "TokenWorld",
    "WarehouseWorld",
    "World",
    "ZonesNMWorld",
    "ZonesWorld",
]

gymnasium.register("radzoo/TokenEnv-v0", "radzoo.envs.gymnasium_env:TokenEnv")
gymnasium.register("radzoo/LetterWorld-v0", "radzoo.envs.gymnasium_env:LetterEnv")
gymnasium.register("radzoo/BabyAIPickup-v0", "radzoo.envs.babyai.pickup_env:PickupEnv")
