"""Turns a run into a model folder."""

import hashlib
from pathlib import Path

import safetensors.torch

from radzoo.storage import PathLike, atomically
from radzoo.zoo.architectures import Trusted
from radzoo.zoo.cards import CARD_FILE, LOCK_FILE, WEIGHTS_FILE, Card, locked
from radzoo.zoo.loading import restore
from radzoo.zoo.operations import operations_of
from radzoo.zoo.reference import make_reference
from radzoo.zoo.runs import SECTION, find_checkpoint, read_checkpoint


def export(
    run: PathLike, folder: PathLike, summary: str = "", credit: str = "", trust: Trusted = ()
) -> Card:
    """Writes a run's model as `card.json` and `weights.safetensors` in a new folder.

    Args:
        run: A checkpoint, or a folder whose furthest checkpoint is taken.
        folder: Where to write. It must not hold anything yet.
        summary: What the model is, for the card.
        credit: Whose data or work it rests on, for the card.
        trust: Your own classes that the model contains, or their dotted names.
    """
    folder = Path(folder).expanduser().resolve()
    _require_empty(folder)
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
        training={key: record[key] for key in ("commands", "steps", "origins") if key in record},
        figures=record["figures"],
        reference=make_reference(model),
        **operations_of(model).card_fields(),
    )
    _write(folder, card, data)
    return card


def _write(folder: Path, card: Card, weights: bytes) -> None:
    if not folder.exists():
        with atomically(folder) as scratch:
            scratch.mkdir()
            (scratch / WEIGHTS_FILE).write_bytes(weights)
            card.write(scratch)
        return
    # An empty folder is filled rather than replaced: it may be a mount, or the working folder.
    with locked(folder):
        _require_empty(folder)
        with atomically(folder / CARD_FILE) as last, atomically(folder / WEIGHTS_FILE) as first:
            first.write_bytes(weights)
            card.write(last.parent)
    (folder / LOCK_FILE).unlink(missing_ok=True)


def _require_empty(folder: Path) -> None:
    leftovers = (LOCK_FILE, ".partial-")
    if folder.is_file() or not all(path.name.startswith(leftovers) for path in folder.glob("*")):
        raise ValueError(f"{folder} exists already: remove it, or export somewhere else")
