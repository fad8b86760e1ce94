"""From token states to one vector a text, as a model's sentence-transformers files say."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor

from radzoo.language.pretrained import Pretrained


def _first(states: Tensor, mask: Tensor) -> Tensor:
    return states[torch.arange(len(states)), mask.argmax(1)]


def _last(states: Tensor, mask: Tensor) -> Tensor:
    return _first(states.flip(1), mask.flip(1))


def _mean(states: Tensor, weights: Tensor) -> Tensor:
    return (states * weights[..., None]).sum(1) / weights.sum(1, keepdim=True)


_MODES: dict[str, Callable[[Tensor, Tensor], Tensor]] = {
    "cls": _first,
    "max": lambda states, mask: states.masked_fill(mask[..., None] == 0, -torch.inf).amax(1),
    "mean": _mean,
    "weightedmean": lambda states, mask: _mean(states, mask * mask.cumsum(1)),
    "lasttoken": _last,
}


@dataclass(frozen=True)
class Pooling:
    """How one model embeds a text.

    Attributes:
        mode: The name of the pooling.
        max_tokens: The longest text that the model was made for.
        lower_case: Whether text is put in lower case first.
    """

    mode: str
    max_tokens: int
    lower_case: bool = False

    @classmethod
    def of(cls, model: Pretrained) -> Pooling:
        """Reads a model's files. Without them, decoders pool the last token and encoders all."""
        _, network = model.load()
        modules = model.settings("modules.json")
        if modules is None:
            causal = any(getattr(layer, "is_causal", False) for layer in network.modules())
            return cls("lasttoken" if causal else "mean", model.context)
        folders = {module["type"].rpartition(".")[2]: module["path"] for module in modules}
        if folders.keys() - {"Normalize"} != {"Transformer", "Pooling"}:
            raise ValueError(
                f"{model.name} has the modules {', '.join(folders)}, and only Transformer, "
                "Pooling and Normalize run here; put it behind a server"
            )
        modes = _modes(model.settings(f"{folders['Pooling']}/config.json") or {})
        if len(modes) != 1 or modes[0] not in _MODES:
            raise ValueError(f"{model.name} pools by {modes}, not by one of {', '.join(_MODES)}")
        text = model.settings("sentence_bert_config.json") or {}
        max_tokens = min(model.context, text.get("max_seq_length") or model.context)
        return cls(modes[0], max_tokens, bool(text.get("do_lower_case")))

    def __call__(self, states: Tensor, mask: Tensor) -> Tensor:
        """Pools `[B, L, d]` states under a `[B, L]` attention mask."""
        return _MODES[self.mode](states, mask)


def _modes(config: dict) -> list[str]:
    """Newer files name the mode; older ones have a flag for each, like `pooling_mode_cls_token`."""
    if named := config.get("pooling_mode"):
        return [named] if isinstance(named, str) else list(named)
    flags = [key for key, on in config.items() if key.startswith("pooling_mode_") and on]
    return [key.removeprefix("pooling_mode_").split("_token")[0] for key in flags]
