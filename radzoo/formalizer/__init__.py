"""The formalizer, which reads English as tasks: its network, data, training and scoring."""
