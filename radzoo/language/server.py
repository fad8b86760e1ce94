"""Requests to an OpenAI-compatible server."""

import os
import re
import textwrap
from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar
from urllib.parse import urlsplit

from radzoo.extras import require
from radzoo.language.errors import BadRequestError, ServerError, TooLongError

T = TypeVar("T")

TIMEOUT = 120.0
RETRIES = 4

# Servers share no error code for this.
_TOO_LONG = re.compile(r"context[ _](length|size|window)|too (long|large)", re.IGNORECASE)
_OPENAI_HOST = re.compile(r"([a-z]+\.)?api\.openai\.com")
_DEFAULT_PORTS = {"http": 80, "https": 443}
_NEUTRAL_HEADERS = (
    "accept",
    "accept-encoding",
    "content-length",
    "content-type",
    "host",
    "user-agent",
)


class Server:
    """A server's address, and how patient to be with it.

    Args:
        address: The base URL, which usually ends in `/v1`.
        timeout: Seconds to wait for one try.
        retries: Further tries after a time-out, a lost connection, a 429, a 5xx or a garbled reply.

    Attributes:
        key_variable: The environment variable that holds this server's key.
    """

    def __init__(self, address: str, timeout: float = TIMEOUT, retries: int = RETRIES) -> None:
        parts = urlsplit(address)
        if parts.scheme not in _DEFAULT_PORTS or not parts.hostname or parts.port == 0:
            raise ValueError("a server's address looks like http://HOST:PORT/v1")
        self._takes_openai_settings = _takes_openai_settings(address)
        self.key_variable = "OPENAI_API_KEY" if self._takes_openai_settings else _variable(address)
        if "@" in address or parts.query:
            raise ValueError(f"a server's address holds no key or query; set {self.key_variable}")
        if not timeout > 0 or retries < 0:
            raise ValueError("timeout must be positive, and retries not negative")
        self.address = address.rstrip("/")
        self.timeout = timeout
        self.retries = retries

    def post(self, path: str, body: dict[str, Any], parse: Callable[[Any], T]) -> T:
        """Sends one request. A reply that `parse` raises on counts as garbled."""
        openai = require("openai", "language")
        client = self._client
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
    def _key(self) -> str:
        key = os.environ.get(self.key_variable, "").strip()
        if not (key.isascii() and key.isprintable()):
            raise ValueError(f"{self.key_variable} holds characters that no key has")
        return key

    @cached_property
    def _client(self) -> Any:
        openai = require("openai", "language")
        return openai.OpenAI(
            base_url=self.address,
            api_key=self._key or "no-key",  # the client insists on one
            timeout=self.timeout,
            max_retries=self.retries,
            http_client=openai.DefaultHttpxClient(event_hooks={"request": [self._screen]}),
        )

    def _screen(self, request: Any) -> None:
        """Decides what a request, or a redirect of it, may say about the user.

        OpenAI's client adds an organisation, a project and custom headers from the environment.
        Naming the headers that may stay also covers those that a later client adds.
        """
        same_server = _origin(str(request.url)) == _origin(self.address)
        if same_server and self._takes_openai_settings:
            return
        for name in request.headers.keys() - _NEUTRAL_HEADERS:
            del request.headers[name]
        if same_server and self._key:
            request.headers["Authorization"] = f"Bearer {self._key}"

    def _explain(self, error: Any) -> Exception:
        status = getattr(error, "status_code", None)
        cause = f"HTTP {status} {error.body or ''}" if status else str(error)
        if self._key:
            cause = cause.replace(self._key, "***")  # some servers quote the key that they refuse
        cause = textwrap.shorten(cause, 400)
        if status in (400, 413, 422, 500) and _TOO_LONG.search(cause):
            return TooLongError(f"the text is too long for {self.address}: {cause}")
        message = f"the request to {self.address} failed: {cause}"
        if status in (401, 403):
            return ServerError(f"{message}. Its key is read from {self.key_variable}.")
        return BadRequestError(message) if status in (400, 422) else ServerError(message)


def _origin(address: str) -> tuple[str, str, int | None]:
    parts = urlsplit(address)
    return parts.scheme, parts.hostname or "", parts.port or _DEFAULT_PORTS.get(parts.scheme)


def _takes_openai_settings(address: str) -> bool:
    """Whether the server is OpenAI's, or the one that the user has put in its place."""
    scheme, host, port = _origin(address)
    if (scheme, port) == ("https", 443) and _OPENAI_HOST.fullmatch(host):
        return True
    chosen = os.environ.get("OPENAI_BASE_URL", "").strip()
    same_path = urlsplit(chosen).path.rstrip("/") == urlsplit(address).path.rstrip("/")
    return same_path and _origin(chosen) == (scheme, host, port)


def _variable(address: str) -> str:
    """A variable named for a server. A hyphen is doubled, so that a-b.org is not a.b.org."""
    scheme, host, port = _origin(address)
    name = re.sub(r"\W", "_", host.replace("-", "__")).upper()
    return f"RADZOO_KEY_{name}" if (scheme, port) == ("https", 443) else f"RADZOO_KEY_{name}_{port}"
