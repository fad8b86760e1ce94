"""Chat models: a transformers model in this process, or a model behind a server."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import asdict, dataclass
from queue import SimpleQueue
from threading import Lock
from typing import Any, TypedDict

from radzoo.language.cache import Cache, digest
from radzoo.language.errors import TooLongError
from radzoo.language.pretrained import Pretrained
from radzoo.language.server import RETRIES, TIMEOUT, Server

DEFAULT_CHAT = "Qwen/Qwen3-4B-Instruct-2507"
BATCH_SIZE = 16


class Message(TypedDict):
    """One turn. The role is "system", "user" or "assistant"."""

    role: str
    content: str


@dataclass(frozen=True)
class Request:
    """A conversation, and how to sample its next turn.

    Attributes:
        messages: The conversation so far.
        temperature: 0 takes the likeliest token; otherwise the whole distribution is sampled.
        seed: Picks the sample.
        max_tokens: The reply is cut off at this length.
    """

    messages: list[Message]
    temperature: float = 0.0
    seed: int = 0
    max_tokens: int = 512

    def __post_init__(self) -> None:
        if not self.messages or self.max_tokens < 1 or not 0 <= self.temperature < math.inf:
            raise ValueError("a request needs a message, max_tokens >= 1 and temperature >= 0")


def make_chat(
    model: str = DEFAULT_CHAT,
    server: str | None = None,
    *,
    device: str | None = None,
    timeout: float = TIMEOUT,
    retries: int = RETRIES,
) -> Chat:
    """A chat model. Nothing is loaded or sent until a reply is missing from the cache.

    Args:
        model: A name on the Hugging Face Hub, a folder, or the server's name for the model.
        server: The base URL of an OpenAI-compatible server; by default the model runs here.
        device: Where a local model runs; by default on the accelerator, if there is one.
        timeout: Seconds to wait for a server.
        retries: Further tries after a request fails.
    """
    if server is None:
        return LocalChat(model, device)
    if device:
        raise ValueError("device is for a local model; a server has its own settings")
    return ServerChat(model, Server(server, timeout, retries))


class Chat(ABC):
    """Conversations to replies, through the disk cache. Threads may share one.

    Attributes:
        model: The model's name.
    """

    def __init__(self, model: str) -> None:
        self.model, self._cache = model, Cache()

    def reply(
        self,
        prompt: str | Sequence[Message],
        temperature: float = 0.0,
        seed: int = 0,
        max_tokens: int = 512,
    ) -> str:
        """The next turn of a conversation, or the answer to one message. See `Request`."""
        return self.sample(prompt, 1, temperature, seed, max_tokens)[0]

    def sample(
        self,
        prompt: str | Sequence[Message],
        count: int,
        temperature: float = 1.0,
        seed: int = 0,
        max_tokens: int = 512,
    ) -> list[str]:
        """`count` independent replies. No two values of `seed` share a sample."""
        messages = [Message(role="user", content=prompt)] if isinstance(prompt, str) else [*prompt]
        # Without the prompt in the seed, every prompt would draw the same noise. At temperature 0
        # all samples are one request. Seeds fit a server's 32-bit integer.
        stream = digest(seed, messages)
        seeds = [int(digest(stream, i), 16) % 2**31 if temperature else 0 for i in range(count)]
        return self.complete([Request(messages, float(temperature), s, max_tokens) for s in seeds])

    def complete(self, requests: Sequence[Request]) -> list[str]:
        """Each request's reply. Those that are not in the cache run side by side."""
        keys = self._keys(requests)
        found = zip(keys, self._cache.get(keys), strict=True)
        replies = {key: value.decode() for key, value in found if value is not None}
        missing = {
            k: request for k, request in zip(keys, requests, strict=True) if k not in replies
        }
        for start in range(0, len(missing), BATCH_SIZE):
            batch = list(missing)[start : start + BATCH_SIZE]
            asked = [missing[key] for key in batch]
            # JSON can carry half a surrogate pair, which no UTF-8 file can.
            values = [text.encode(errors="replace") for text in self._complete(asked)]
            self._cache.put(dict(zip(self._keys(asked), values, strict=True)))
            replies.update(zip(batch, map(bytes.decode, values), strict=True))
        return [replies[key] for key in keys]

    @property
    @abstractmethod
    def identity(self) -> object:
        """Everything but the request that changes a reply, as a JSON value."""

    @abstractmethod
    def _complete(self, requests: list[Request]) -> list[str]:
        """The model's replies."""

    def _keys(self, requests: Sequence[Request]) -> list[str]:
        identity = digest("chat", self.identity)
        return [digest(identity, asdict(request)) for request in requests]


class LocalChat(Chat):
    """A transformers model in this process. Requests that wait for it share its next batch."""

    def __init__(self, model: str, device: str | None = None) -> None:
        super().__init__(model)
        self._pretrained = Pretrained(model, "AutoModelForCausalLM", device)
        self._waiting: SimpleQueue[tuple[list[int], Request, Future[str]]] = SimpleQueue()
        self._running, self._tokenizing = Lock(), Lock()

    @property
    def identity(self) -> object:
        """The version of the model's files."""
        return self._pretrained.version

    def _complete(self, requests: list[Request]) -> list[str]:
        with self._tokenizing:
            jobs = [(self._tokens(request), request, Future[str]()) for request in requests]
        for job in jobs:
            self._waiting.put(job)
        with self._running:
            while not all(reply.done() for *_, reply in jobs):
                self._run_batch()
        return [reply.result() for *_, reply in jobs]

    def _tokens(self, request: Request) -> list[int]:
        tokenizer, _ = self._pretrained.load()
        if tokenizer.chat_template is None:
            raise ValueError(f"{self.model} is not a chat model: it has no chat template")
        tokens = tokenizer.apply_chat_template(
            request.messages, add_generation_prompt=True, return_dict=False
        )
        if len(tokens) + request.max_tokens > self._pretrained.context:
            raise TooLongError(
                f"a prompt of {len(tokens)} tokens and a reply of {request.max_tokens} are more "
                f"than the {self._pretrained.context} that {self.model} reads"
            )
        return tokens

    def _run_batch(self) -> None:
        from radzoo.language.generation import generate

        jobs = [self._waiting.get() for _ in range(min(BATCH_SIZE, self._waiting.qsize()))]
        prompts, requests, replies = zip(*jobs, strict=True)
        try:
            texts = generate(*self._pretrained.load(), prompts, requests)
        except BaseException as error:  # each waiting thread raises it
            for reply in replies:
                reply.set_exception(error)
            raise
        for reply, text in zip(replies, texts, strict=True):
            reply.set_result(text)


class ServerChat(Chat):
    """A model behind an OpenAI-compatible server."""

    def __init__(self, model: str, server: Server) -> None:
        super().__init__(model)
        self._server = server

    @property
    def identity(self) -> object:
        """The server's address, and its name for the model."""
        return self._server.address, self.model

    def _complete(self, requests: list[Request]) -> list[str]:
        # Servers disagree about `n`, so each sample is a request of its own.
        with ThreadPoolExecutor(len(requests)) as pool:
            return list(pool.map(self._ask, requests))

    def _ask(self, request: Request) -> str:
        body = {"model": self.model, "top_p": 1.0, **asdict(request)}
        return self._server.post("/chat/completions", body, _content)


def _content(reply: Any) -> str:
    content = reply["choices"][0]["message"]["content"]
    if not isinstance(content, str | None):
        raise TypeError("the content is not text")
    return content or ""
