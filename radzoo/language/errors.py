"""The failures that callers of a language model tell apart."""


class TooLongError(ValueError):
    """The text has more tokens than the model reads."""


class ServerError(OSError):
    """A server refused a request, or gave no usable reply to any try."""


class BadRequestError(ServerError):
    """A server refused something that the request said."""


class NoAnswerError(ServerError, ValueError):
    """A chat model's turn ended before it had answered, as when it spent its tokens on thinking."""
