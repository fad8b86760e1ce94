"""Requests to an OpenAI-compatible server."""

import os
import re
import textwrap
from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar
from urllib.parse import urlsplit

from radzoo.extras import require
from radzoo.language.errors import ServerError, TooLongError

T = TypeVar("T")

KEY_VARIABLE = "OPENAI_API_KEY"
TIMEOUT = 120.0
RETRIES = 4

# Servers share no error code for this.
_TOO_LONG = re.compile(r"context[ _](length|size|window)|too (long|large)", re.IGNORECASE)


class Server:
    """A server's address, and how patient to be with it.

    Args:
        address: The base URL, which usually ends in `/v1`.
        timeout: Seconds to wait for one try.
        retries: Further tries after a time-out, a lost connection, a 429, a 5xx or a garbled reply.
    """

    def __init__(self, address: str, timeout: float = TIMEOUT, retries: int = RETRIES) -> None:
        parts = urlsplit(address)
        if "@" in address or parts.query:
            raise ValueError(f"a server's address holds no key or query; set {KEY_VARIABLE}")
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError(f"a server's address looks like http://HOST:PORT/v1, not {address!r}")
        if not timeout > 0 or retries < 0:
            raise ValueError("timeout must be positive, and retries not negative")
        self.address, self.timeout, self.retries = address.rstrip("/"), timeout, retries

    def post(self, path: str, body: dict[str, Any], parse: Callable[[Any], T]) -> T:
        """Sends one request. A reply that `parse` raises on counts as garbled."""
        openai, client = require("openai", "language"), self._client
        for _ in range(self.retries + 1):
            try:
                # The client itself retries, with back-off, whatever fails below the JSON.
                return parse(client.post(path, body=body, cast_to=object))
            except openai.APIError as error:
                raise self._explain(error) from None
            except (ValueError, LookupError, TypeError, ArithmeticError, RecursionError):
                continue
        raise ServerError(f"{self.address}{path} sent only garbled replies")

    @cached_property
    def _client(self) -> Any:
        key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (key.isascii() and key.isprintable()):
            raise ValueError(f"{KEY_VARIABLE} holds characters that no key has")
        return require("openai", "language").OpenAI(
            base_url=self.address,
            api_key=key or "no-key",  # the client insists on one; local servers ignore it
            timeout=self.timeout,
            max_retries=self.retries,
        )

    def _explain(self, error: Any) -> Exception:
        status = getattr(error, "status_code", None)
        cause = f"HTTP {status} {error.body or ''}" if status else str(error)
        # Some servers quote the key that they refuse.
        cause = textwrap.shorten(cause.replace(self._client.api_key, "***"), 400)
        if status in (400, 413, 422, 500) and _TOO_LONG.search(cause):
            return TooLongError(f"the text is too long for {self.address}: {cause}")
        return ServerError(f"the request to {self.address} failed: {cause}")
