"""A pretrained T5 encoder with low-rank adapters. The adapters are its only parameters."""

from functools import cached_property
from typing import Any

import torch
from torch import Tensor, nn

from radzoo.extras import require
from radzoo.language.pretrained import Pretrained

# T5's layers differ tenfold in the size of their weights, so each adapter is scaled to its own.
_GAIN = 12


class AdaptedT5(nn.Module):
    """Frozen T5 layers, loaded on first use, and adapters (LoRA; Hu et al., 2021) on the top ones.

    Args:
        base: The pretrained model: a name on the Hugging Face Hub, or a folder.
        widths: Its `d_model`, `num_heads * d_kv` and `d_ff`.
        layers: How many layers, counted from the top, get adapters.
        rank: The adapters' rank.
    """

    def __init__(self, base: str, widths: list[int], layers: int, rank: int) -> None:
        super().__init__()
        self.base = base
        width, attention_width, hidden_width = widths
        self.shapes = {f"0.SelfAttention.{name}": (width, attention_width) for name in "qkv"} | {
            "0.SelfAttention.o": (attention_width, width),
            "1.DenseReluDense.wi_0": (width, hidden_width),
            "1.DenseReluDense.wi_1": (width, hidden_width),
            "1.DenseReluDense.wo": (hidden_width, width),
        }
        self.adapters = nn.ModuleList(
            _Adapter(shape, rank) for _ in range(layers) for shape in self.shapes.values()
        )

    @cached_property
    def _pretrained(self) -> tuple[Any, Any]:
        """The tokenizer and the base model, which as no submodule is not in the state dict."""
        logging = require("transformers", "language").logging
        verbosity = logging.get_verbosity()
        logging.set_verbosity_error()  # it would report the decoder's weights as unused
        try:
            with torch.inference_mode(False):
                base = Pretrained.transformer(self.base, "AutoModelForTextEncoding", "cpu")
                tokenizer, model = base.load()
        finally:
            logging.set_verbosity(verbosity)
        blocks = model.encoder.block[-len(self.adapters) // len(self.shapes) :]
        names = [(block, name) for block in blocks for name in self.shapes]
        for adapter, (block, name) in zip(self.adapters, names, strict=True):
            layer = block.layer.get_submodule(name)
            if (layer.in_features, layer.out_features) != self.shapes[name]:
                raise ValueError(f"the adapters do not fit the layers of {self.base}")
            adapter.scale = _GAIN * layer.weight.std().item()
            layer.register_forward_hook(adapter.adapt)
        for block in model.encoder.block:
            # The same function as T5's own, in one kernel.
            block.layer[1].DenseReluDense.act = nn.GELU("tanh")
        return tokenizer, model.requires_grad_(False)

    @property
    def tokenizer(self) -> Any:
        """The base model's tokenizer."""
        return self._pretrained[0]

    def forward(self, tokens: Tensor, present: Tensor) -> Tensor:
        """`[B, T]` tokens, and which are not padding, to `[B, T, width]`."""
        model, device = self._pretrained[1], tokens.device
        # Autocast keeps no copy of frozen weights, and would convert them all at every step.
        mixed = torch.is_autocast_enabled(device.type)
        dtype = torch.get_autocast_dtype(device.type) if mixed else next(self.parameters()).dtype
        weight = next(model.encoder.block.parameters())
        if (weight.device, weight.dtype) != (device, dtype):
            with torch.inference_mode(False):
                model.to(device).encoder.block.to(dtype)
        return model(input_ids=tokens, attention_mask=present).last_hidden_state


class _Adapter(nn.Module):
    def __init__(self, shape: tuple[int, int], rank: int) -> None:
        super().__init__()
        self.down = nn.Linear(shape[0], rank, bias=False)
        self.up = nn.Linear(rank, shape[1], bias=False)
        nn.init.zeros_(self.up.weight)
        self.scale = 1.0

    def adapt(self, _: nn.Module, inputs: tuple[Tensor], outputs: Tensor) -> Tensor:
        return outputs + self.up(self.down(inputs[0]) * self.scale)
