"""Plain torch modules: task encoders, policies and the agent that joins them."""

from radzoo.nn.agent import Agent
from radzoo.nn.heads import ConcatHead, LookaheadHead
from radzoo.nn.policies import ConvPolicy, Policy, SymbolGridPolicy
from radzoo.nn.rad_encoder import RadEncoder
from radzoo.nn.task_encoder import TaskEncoder
from radzoo.nn.text_head import TextHead

__all__ = [
    "Agent",
    "ConcatHead",
    "ConvPolicy",
    "LookaheadHead",
    "Policy",
    "RadEncoder",
    "SymbolGridPolicy",
    "TaskEncoder",
    "TextHead",
]
