"""Batched generation in which each request has its own temperature, seed and length."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import torch
from torch import Tensor

if TYPE_CHECKING:
    from radzoo.language.chat import Request


def generate(
    tokenizer: Any, network: Any, prompts: Sequence[list[int]], requests: Sequence[Request]
) -> list[tuple[str, str]]:
    """Continues each tokenised prompt. Torch's global generator is neither read nor moved.

    Returns:
        Each reply's text, and why it ended: "stop" or "length".
    """
    inputs = tokenizer.pad({"input_ids": list(prompts)}, padding_side="left", return_tensors="pt")
    start = inputs["input_ids"].shape[1]
    limits = torch.tensor([request.max_tokens for request in requests], device=network.device)
    generators = [torch.Generator().manual_seed(request.seed) for request in requests]

    def perturb(_: Tensor, logits: Tensor) -> Tensor:
        # The largest logit after Gumbel noise is a sample, so greedy search does the sampling.
        for row, request, generator in zip(logits, requests, generators, strict=True):
            if request.temperature:
                gumbel = -torch.empty(len(row)).exponential_(generator=generator).log()
                row += request.temperature * gumbel.to(row.device)
        return logits

    tokens = network.generate(
        **inputs.to(network.device),
        do_sample=False,
        num_beams=1,
        max_new_tokens=int(limits.max()),
        logits_processor=[perturb],
        stopping_criteria=[lambda so_far, *_, **__: so_far.shape[1] - start >= limits],
        pad_token_id=tokenizer.pad_token_id,
    )
    end_tokens = network.generation_config.eos_token_id
    ends = torch.tensor(-1 if end_tokens is None else end_tokens)
    turns = []
    for prompt, row, request in zip(prompts, tokens.cpu(), requests, strict=True):
        reply = row[start : start + request.max_tokens]
        text = tokenizer.decode(reply, skip_special_tokens=True)
        # Some chat templates open the model's thoughts for it.
        if tokenizer.decode(prompt).rstrip().endswith("<think>"):
            text = f"<think>{text}"
        turns.append((text, "stop" if torch.isin(reply, ends).any() else "length"))
    return turns
