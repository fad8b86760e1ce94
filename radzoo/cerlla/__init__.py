"""CERLLA: skills that compose, and a parser from BabyAI missions to their compositions.

From "Compositional Instruction Following with Language Models and Reinforcement Learning" (Cohen et
al., TMLR 2024), which is "the paper" throughout this package.
"""
