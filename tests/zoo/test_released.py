import json
import shutil
import subprocess
import sys

import pytest
import torch

import radzoo
from radzoo.bundled import CHECKPOINTS, CONFIGS
from radzoo.zoo.cards import Card
from radzoo.zoo.reference import reference_outputs


@pytest.mark.parametrize("name", radzoo.list_models())
def test_a_released_model_loads_and_matches_its_card(name):
    model, card = radzoo.load(name), Card.read(name)
    assert not model.training
    assert card.summary
    assert all("results" in figure for figure in card.figures)
    config = card.training["commands"][0].split()[3]
    assert (CONFIGS / f"{config}.yaml").is_file()
    assert all(file.stat().st_size < 5e6 for file in (CHECKPOINTS / name).iterdir())
    if not name.startswith("formalizer"):  # whose own tests pin their readings
        expected = torch.tensor(card.reference["outputs"])
        torch.testing.assert_close(
            reference_outputs(model, card.reference), expected, atol=1e-3, rtol=1e-3
        )


def test_listing_imports_no_torch():
    program = "import radzoo, sys; print(bool(radzoo.list_models()), 'torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == [
        "True",
        "False",
    ]


def test_loading_leaves_the_global_generator_alone():
    before = torch.get_rng_state()
    radzoo.load("ppo-rad-v1")
    assert torch.equal(torch.get_rng_state(), before)


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(ValueError, match=r"unknown model 'rad-encoder'.*rad-encoder-v1"):
        radzoo.load("rad-encoder")


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(CHECKPOINTS / "rad-encoder-v1", tmp_path / "a model")


@pytest.mark.parametrize("file", ["weights.safetensors", "card.json"])
def test_a_damaged_file_is_refused(folder, file):
    (folder / file).write_bytes((folder / file).read_bytes()[:-9])
    with pytest.raises(ValueError, match=f"{file} is corrupt"):
        radzoo.load(folder)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 2}, "format version 2"),
        ({"remarks": "checked"}, "has the field 'remarks'"),
        ({"summary": None}, "'summary' must be str"),
        ({"model": {"architecture": "os.getcwd", "arguments": {}}}, "not part of radzoo"),
        ({"model": {"function": "os.getcwd"}}, "not part of radzoo"),
        ({"model": {"architecture": "RadEncoder", "arguments": {"width": 8}}}, "do not fit"),
        ({"model": {"architecture": "RadEncoder", "arguments": {"gain": None}}}, "bad arguments"),
        ({"model": {"architecture": "RadEncoder", "arguments": {"wdith": 8}}}, "bad arguments"),
    ],
)
def test_an_altered_card_is_refused(folder, change, cause):
    (folder / "card.json").write_text(
        json.dumps(json.loads((folder / "card.json").read_text()) | change)
    )
    with pytest.raises(ValueError, match=cause):
        radzoo.load(folder)
