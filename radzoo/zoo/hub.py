"""Model folders on the Hugging Face Hub."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from radzoo.extras import require

_SCHEME = "hf://"


def on_hub(name: Any) -> bool:
    """Whether a model's name is an address on the Hub."""
    return isinstance(name, str) and name.startswith(_SCHEME)


def download(address: str, files: Sequence[str]) -> Path:
    """Fetches some files of `hf://owner/name@revision`, all from one commit, and nothing else.

    Returns:
        Their folder in the Hub's cache.
    """
    hub = require("huggingface_hub", "hub")
    repository, pinned, revision = address.removeprefix(_SCHEME).partition("@")
    parts = repository.split("/")
    if len(parts) != 2 or not all(parts) or (pinned and not revision):
        raise ValueError(f"{address!r} is not hf://owner/name or hf://owner/name@revision")
    for file in files:
        try:
            path = hub.hf_hub_download(repository, file, revision=revision or None)
        except (OSError, ValueError) as error:
            cause = " ".join(str(error).split())
            raise ValueError(f"cannot get {file} of {address}: {cause}") from None
        folder = Path(path).parent
        revision = folder.name  # the commit, since a branch may move between two files
    return folder
