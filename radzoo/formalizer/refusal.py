"""Why the formalizer declines to read a text."""

REASONS = {
    "not_an_instruction": "it does not look like an instruction in English",
    "unknown_thing": "it asks for something that is not a named symbol of the alphabet",
    "count": "it counts visits or steps, which the formalizer cannot express",
    "condition": "it has a condition that the formalizer cannot express",
}
"""The refusals that the network learns, each with its message."""


class RefusalError(ValueError):
    """The formalizer will not turn this text into a task. The message says why."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason

    def __str__(self) -> str:
        return f"cannot read the instruction: {self.reason}"
