"""Oracles, which read instructions: a chat model, the exact reader, or a formalizer."""

from collections.abc import Callable
from threading import Lock
from typing import Any

from radzoo.extras import MissingExtraError
from radzoo.language.chat import Chat, answer_of
from radzoo.language.synthesis import prompts
from radzoo.language.synthesis.loop import UnreadableError
from radzoo.language.synthesis.notation import read_machine
from radzoo.tasks import Task, english
from radzoo.tasks.alphabet import Alphabet

FORMAT_TRIES = 2


class Reader:
    """A function from English to a task as an Oracle; by default the exact reader.

    Args:
        read: Called as `read(text, alphabet=...)` or `read(text, propositions=...)`, one thread
            at a time. It refuses a text by raising ValueError.
        name: The name that rows record, if it is not the exact reader.
    """

    def __init__(self, read: Callable[..., Task] = english.read, name: str | None = None) -> None:
        self._read, self._lock = read, Lock()
        self.settings: dict[str, Any] = {"kind": "reader"}
        if read is not english.read:
            self.settings = {"kind": "formalizer", "model": name}

    def read(
        self, instruction: str, alphabet: Alphabet | None, propositions: Alphabet | None = None
    ) -> Task:
        """The function's reading."""
        names = {"propositions": propositions} if propositions else {"alphabet": alphabet}
        try:
            with self._lock:
                return self._read(instruction, **names)
        except MissingExtraError:  # says nothing about the instruction
            raise
        except ValueError as error:
            raise UnreadableError(str(error)) from None


class ChatOracle:
    """A chat model as an Oracle, at temperature 0. It sees the instruction and the alphabet."""

    def __init__(self, chat: Chat) -> None:
        self._chat = chat
        self.settings: dict[str, Any] = {
            "kind": "chat",
            "model": chat.model,
            "prompts": prompts.VERSION,
        }

    def read(self, instruction: str, alphabet: Alphabet) -> Task:
        """The model's reading. A malformed one goes back to it once, with the fault."""
        mistakes: list[tuple[str, str]] = []
        max_tokens = 64 + 2 * len(instruction)
        while len(mistakes) < FORMAT_TRIES:
            messages = prompts.oracle_messages(instruction, alphabet, mistakes)
            reply = answer_of(self._chat.reply(messages, max_tokens=max_tokens))
            try:
                return read_machine(reply, alphabet)
            except ValueError as error:
                mistakes.append((reply, str(error)))
        raise UnreadableError(mistakes[-1][1])
