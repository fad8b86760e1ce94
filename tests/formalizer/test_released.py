from pathlib import Path

import pytest

import radzoo
from radzoo.formalizer.refusal import RefusalError
from radzoo.tasks import english


@pytest.fixture(scope="module")
def formalizer():
    hub = pytest.importorskip("huggingface_hub")
    model = radzoo.load("formalizer-v1")
    weights = hub.try_to_load_from_cache(model.base, "model.safetensors")
    if not isinstance(weights, str):
        pytest.skip(f"{model.base} is not in the local Hugging Face cache")
    model.language_model.base = str(Path(weights).parent)  # a folder, so that no request is made
    return model


@pytest.mark.parametrize(
    ("text", "plain", "alphabet"),
    [
        ("5 is a no-no. Get yourself to 9.", "Go to 9 while avoiding 5.", None),
        ("You'll want to hit 8, but 3 has to come first", "Go to 3, then go to 8.", None),
        ("GO TO ONE OF ONE, TWO OR THREE", "Go to 1, 2 or 3.", None),
        (
            "Under no circumstances touch 4. Reach 0 after 6.",
            "Go to 6 while avoiding 4, then go to 0 while avoiding 4.",
            None,
        ),
        (
            "Before opening the door, grab the key, and keep out of the water the whole time",
            "Go to key while avoiding water, then go to door while avoiding water.",
            ["door", "key", "water"],
        ),
        ("Find a way to a; b is deadly", "Go to a while avoiding b.", ["a", "b", "c"]),
    ],
)
def test_readings(formalizer, text, plain, alphabet):
    assert formalizer(text, alphabet) == english.read(plain, alphabet)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Go to 3 within five steps", "counts"),
        ("Go to 3 and then the kitchen", "not a named symbol|unknown symbol"),
        ("I bought 3 apples and 5 pears", "not look like an instruction"),
        ("Head for 3, though 3 is deadly", "both to reach and to avoid 3"),
        ("Whatever you do, stay off 3", "no goal"),
    ],
)
def test_refusals(formalizer, text, cause):
    with pytest.raises(RefusalError, match=cause):
        formalizer(text)


def test_a_batch_keeps_its_order(formalizer):
    texts = [
        "You'll want to hit 8, but 3 has to come first",
        "Hello",
        "Go to 1.",
        "Toddle off to 2",
    ]
    first, refusal, *rest = formalizer.read_all(texts)
    assert isinstance(refusal, RefusalError)
    assert [first, *rest] == [english.read(f"Go to {t}.") for t in ("3, then go to 8", "1", "2")]
