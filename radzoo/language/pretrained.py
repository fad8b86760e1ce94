"""A transformers model, by its name on the Hugging Face Hub or its folder, loaded on first use."""

import json
from pathlib import Path
from typing import Any

from radzoo.extras import require
from radzoo.storage import read_text


class Pretrained:
    """A tokenizer and a network. No code or pickle from the model's files is ever run.

    Args:
        name: A name on the Hub, or a folder.
        auto_class: The transformers class that builds the network.
        device: Where the network runs; by default on the accelerator, if there is one.
    """

    def __init__(self, name: str, auto_class: str, device: str | None = None) -> None:
        self.name, self._auto_class, self._device = name, auto_class, device
        self._loaded: tuple[Any, Any] | None = None
        self._version: object = None

    @property
    def version(self) -> object:
        """A JSON value that changes with the model's files. It loads and downloads nothing."""
        return self._version or self._version_on_disk()

    def load(self) -> tuple[Any, Any]:
        """The tokenizer, and the network in eval mode."""
        if self._loaded is None:
            self._loaded = self._read()
            self._version = self._version_on_disk()
        return self._loaded

    @property
    def context(self) -> int:
        """The most tokens that the model reads."""
        tokenizer, network = self.load()
        positions = getattr(network.config, "max_position_embeddings", None)
        return int(min(tokenizer.model_max_length, positions or tokenizer.model_max_length))

    def settings(self, filename: str) -> Any:
        """One of the model's JSON files, or None if it has no such file."""
        path = require("transformers", "language").utils.cached_file(
            self.name, filename, _raise_exceptions_for_missing_entries=False
        )
        return None if path is None else json.loads(read_text(path))

    def _read(self) -> tuple[Any, Any]:
        import torch

        transformers = require("transformers", "language")
        device = torch.device(self._device or torch.accelerator.current_accelerator(True) or "cpu")
        # Reading weights from disk needs no bar. Downloads keep theirs, which the Hub draws.
        hook = transformers.logging.set_tqdm_hook(_without_a_bar)
        try:
            network = getattr(transformers, self._auto_class).from_pretrained(
                self.name,
                # Most CPUs emulate half precision, slowly.
                dtype=torch.float32 if device.type == "cpu" else "auto",
                use_safetensors=True,
                trust_remote_code=False,
            )
            tokenizer = transformers.AutoTokenizer.from_pretrained(
                self.name, trust_remote_code=False
            )
        except (OSError, ValueError) as error:
            raise ValueError(f"cannot load {self.name}: {' '.join(str(error).split())}") from error
        finally:
            transformers.logging.set_tqdm_hook(hook)
        if tokenizer.pad_token is None:
            tokenizer.pad_token = tokenizer.eos_token
        return tokenizer, network.to(device).eval()

    def _version_on_disk(self) -> object:
        folder = Path(self.name).absolute()
        if folder.is_dir():
            files = [(str(f), f.stat()) for f in sorted(folder.rglob("*")) if _is_model_file(f)]
            return [(name, stat.st_size, stat.st_mtime_ns) for name, stat in files]
        hub = require("huggingface_hub", "language")
        try:
            config = hub.try_to_load_from_cache(self.name, "config.json")
        except ValueError:
            raise ValueError(f"{self.name!r} is neither a folder nor a name on the Hub") from None
        # A snapshot's folder is named after its commit.
        return self.name, Path(config).parent.name if isinstance(config, str) else None


def _without_a_bar(tqdm: Any, arguments: Any, options: dict[str, Any]) -> Any:
    return tqdm(*arguments, **options | {"disable": True})


def _is_model_file(path: Path) -> bool:
    return path.suffix in (".json", ".safetensors", ".jinja", ".model", ".txt")
