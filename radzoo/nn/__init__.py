"""Plain torch modules: task encoders, policies and the agent that joins them."""

from radzoo.nn.agent import Agent
from radzoo.nn.conv_policy import ConvPolicy
from radzoo.nn.general_policy import GeneralPolicy
from radzoo.nn.grid_policy import SymbolGridPolicy
from radzoo.nn.heads import ConcatHead, LookaheadHead
from radzoo.nn.policy import Policy
from radzoo.nn.rad_encoder import RadEncoder
from radzoo.nn.symbol_encoder import SymbolEncoder
from radzoo.nn.task_encoder import TaskEncoder
from radzoo.nn.text_head import TextHead

__all__ = [
    "Agent",
    "ConcatHead",
    "ConvPolicy",
    "GeneralPolicy",
    "LookaheadHead",
    "Policy",
    "RadEncoder",
    "SymbolEncoder",
    "SymbolGridPolicy",
    "TaskEncoder",
    "TextHead",
]
