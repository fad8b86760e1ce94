"""Turns a run into a model folder."""

import hashlib
from pathlib import Path

import safetensors.torch

from radzoo.cerlla.mission_agent import MissionAgent
from radzoo.nn import Agent
from radzoo.storage import PathLike, atomically
from radzoo.zoo.architectures import Trusted
from radzoo.zoo.cards import WEIGHTS_FILE, Card
from radzoo.zoo.loading import restore
from radzoo.zoo.reference import make_reference
from radzoo.zoo.runs import SECTION, find_checkpoint, read_checkpoint


def export(
    run: PathLike, folder: PathLike, summary: str = "", credit: str = "", trust: Trusted = ()
) -> Card:
    """Writes a run's model as `card.json` and `weights.safetensors` in a new folder.

    Args:
        run: A checkpoint, or a folder whose newest checkpoint is taken.
        folder: Where to write. It must not hold anything yet.
        summary: What the model is, for the card.
        credit: Whose data or work it rests on, for the card.
        trust: Your own classes that the model contains, or their dotted names.
    """
    folder = Path(folder).expanduser().resolve()
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise ValueError(f"{folder} exists already: remove it, or export somewhere else")
    path = find_checkpoint(run)
    checkpoint = read_checkpoint(path)
    record = checkpoint[SECTION]
    weights = {
        name.removeprefix("model."): tensor.clone().contiguous()
        for name, tensor in checkpoint["state_dict"].items()
        if name.startswith("model.")
    }
    if any(tensor.isnan().any() for tensor in weights.values()):
        raise ValueError(f"the run of {path} diverged: some of its weights are NaN")
    model = restore(record["model"], weights, path, trust)
    data = safetensors.torch.save(weights)
    card = Card(
        name=folder.name,
        model=record["model"],
        sha256=hashlib.sha256(data).hexdigest(),
        summary=summary,
        credit=credit,
        parameters=sum(parameter.numel() for parameter in model.parameters()),
        training={"commands": record["commands"], "steps": record["steps"]},
        figures=record["figures"],
        reference=make_reference(model),
    )
    if isinstance(model, Agent):
        card.alphabet = list(model.world.alphabet)
        card.action_mode = "greedy" if model.greedy else "sample"
    elif isinstance(model, MissionAgent):
        card.action_mode = "greedy"
    with atomically(folder) as scratch:
        scratch.mkdir()
        (scratch / WEIGHTS_FILE).write_bytes(data)
        card.write(scratch)
    return card
