"""Worlds and their product with tasks. Importing this registers the Gymnasium environments."""

import gymnasium

from radzoo.envs.babyai.world import FetchWorld, RoomWorld
from radzoo.envs.flatworld import FlatWorld
from radzoo.envs.grid import LetterWorld, TokenWorld
from radzoo.envs.gym_world import GymWorld
from radzoo.envs.gymnasium_env import register_world
from radzoo.envs.office import OfficeWorld
from radzoo.envs.product import Product
from radzoo.envs.safety_gym import SafetyGymWorld
from radzoo.envs.walled_grid import WalledGridWorld
from radzoo.envs.warehouse import WarehouseWorld
from radzoo.envs.world import Copies, PositionGraph, World
from radzoo.envs.zones import ZonesNMWorld, ZonesWorld

__all__ = [
    "Copies",
    "FetchWorld",
    "FlatWorld",
    "GymWorld",
    "LetterWorld",
    "OfficeWorld",
    "PositionGraph",
    "Product",
    "RoomWorld",
    "SafetyGymWorld",
    "TokenWorld",
    "WalledGridWorld",
    "WarehouseWorld",
    "World",
    "ZonesNMWorld",
    "ZonesWorld",
]

register_world("radzoo/TokenEnv-v0", "radzoo.envs.grid:TokenWorld")
register_world("radzoo/LetterWorld-v0", "radzoo.envs.grid:LetterWorld")
register_world("radzoo/Office-v0", "radzoo.envs.office:OfficeWorld")
register_world("radzoo/Zones-v0", "radzoo.envs.zones:ZonesWorld")
register_world("radzoo/ZonesNM-v0", "radzoo.envs.zones:ZonesNMWorld")
register_world("radzoo/SafetyGymZones-v0", "radzoo.envs.safety_gym:SafetyGymWorld")
register_world("radzoo/FlatWorld-v0", "radzoo.envs.flatworld:FlatWorld")
register_world("radzoo/Warehouse-v0", "radzoo.envs.warehouse:WarehouseWorld")
register_world("radzoo/Grid-v0", "radzoo.envs.walled_grid:WalledGridWorld")
gymnasium.register("radzoo/BabyAIPickup-v0", "radzoo.envs.babyai.pickup_env:PickupEnv")
gymnasium.register("radzoo/BabyAIFetch-v0", "radzoo.envs.babyai.fetch_env:FetchEnv")
