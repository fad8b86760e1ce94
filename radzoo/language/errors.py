"""The failures that callers of a language model tell apart."""


class TooLongError(ValueError):
    """The text has more tokens than the model reads."""


class ServerError(OSError):
    """A server refused a request, or gave no usable reply to any try."""
