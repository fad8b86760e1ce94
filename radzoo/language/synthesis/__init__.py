"""Counterexample-guided synthesis of instructions from tasks (Section 3 of the paper)."""

from radzoo.language.synthesis.data_set import Tally, synthesize
from radzoo.language.synthesis.learners import ChatLearner, Describer
from radzoo.language.synthesis.loop import Attempt, Learner, Loop, Oracle, Outcome
from radzoo.language.synthesis.oracles import ChatOracle, Reader

__all__ = [
    "Attempt",
    "ChatLearner",
    "ChatOracle",
    "Describer",
    "Learner",
    "Loop",
    "Oracle",
    "Outcome",
    "Reader",
    "Tally",
    "synthesize",
]
