"""Plain torch modules: task encoders, policies and the agent that joins them."""

from typing import TYPE_CHECKING

from radzoo.importing import on_first_use
from radzoo.nn.agent import Agent
from radzoo.nn.baselines import OneHotHead, OneStepHead
from radzoo.nn.binding import BoundPolicy
from radzoo.nn.conv_policy import ConvPolicy
from radzoo.nn.flatworld_policy import FlatWorldPolicy
from radzoo.nn.general_policy import GeneralPolicy
from radzoo.nn.grid_policy import SymbolGridPolicy
from radzoo.nn.guard_encoder import GuardEncoder
from radzoo.nn.heads import ConcatHead, LookaheadHead
from radzoo.nn.planning_policy import PlanningPolicy
from radzoo.nn.policy import Policy
from radzoo.nn.task_encoder import TaskEncoder
from radzoo.nn.text_head import TextHead
from radzoo.nn.warehouse_policy import WarehousePolicy
from radzoo.nn.zones_policy import ZonesPolicy

if TYPE_CHECKING:
    from radzoo.nn.rad_encoder import RadEncoder
    from radzoo.nn.symbol_encoder import SymbolEncoder

# These bring in PyTorch Geometric, which takes longer to import than torch itself.
_HOMES = {"RadEncoder": "radzoo.nn.rad_encoder", "SymbolEncoder": "radzoo.nn.symbol_encoder"}
__getattr__ = on_first_use(globals(), _HOMES)

__all__ = [
    "Agent",
    "BoundPolicy",
    "ConcatHead",
    "ConvPolicy",
    "FlatWorldPolicy",
    "GeneralPolicy",
    "GuardEncoder",
    "LookaheadHead",
    "OneHotHead",
    "OneStepHead",
    "PlanningPolicy",
    "Policy",
    "RadEncoder",
    "SymbolEncoder",
    "SymbolGridPolicy",
    "TaskEncoder",
    "TextHead",
    "WarehousePolicy",
    "ZonesPolicy",
]
