import json

import numpy as np
import pytest

from radzoo.language.embedders import make_embedder
from radzoo.language.errors import ServerError, TooLongError

TEXTS = ["Go to token 2 while avoiding token 5.", "Café", "Go to 1.", "Café"]


def unit(vector):
    return vector / np.linalg.norm(vector)


def states_alone(folder, text):
    from transformers import AutoModel, AutoTokenizer

    inputs = AutoTokenizer.from_pretrained(folder)(text, return_tensors="pt")
    return AutoModel.from_pretrained(folder)(**inputs).last_hidden_state[0].detach().numpy()


def configure(folder, pooling, kinds=("Transformer", "Pooling", "Normalize")):
    modules = [
        {"type": f"sentence_transformers.models.{kind}", "path": kind if i else "", "name": str(i)}
        for i, kind in enumerate(kinds)
    ]
    (folder / "modules.json").write_text(json.dumps(modules))
    (folder / "Pooling").mkdir(exist_ok=True)
    (folder / "Pooling/config.json").write_text(json.dumps({"embedding_dimension": 32} | pooling))


@pytest.mark.parametrize(
    ("pooling", "pool"),
    [
        (None, lambda s: s[-1]),
        ({"pooling_mode_lasttoken": True, "pooling_mode_mean_tokens": False}, lambda s: s[-1]),
        ({"pooling_mode_mean_tokens": True}, lambda s: s.mean(0)),
        ({"pooling_mode_cls_token": True}, lambda s: s[0]),
        ({"pooling_mode_weightedmean_tokens": True}, lambda s: np.arange(1, len(s) + 1) @ s),
        ({"pooling_mode": "max"}, lambda s: s.max(0)),
    ],
)
def test_a_batch_is_pooled_as_configured_then_cut_then_normalised(tiny_qwen3, pooling, pool):
    if pooling:
        configure(tiny_qwen3, pooling)
    vectors = make_embedder(str(tiny_qwen3), dimensions=6).embed(TEXTS)
    expected = [unit(pool(states_alone(tiny_qwen3, text))[:6]) for text in TEXTS]
    assert vectors.dtype == np.float32
    np.testing.assert_allclose(vectors, expected, atol=1e-5)


def test_cached_texts_load_no_model_until_its_files_change(tiny_qwen3, monkeypatch):
    first = make_embedder(str(tiny_qwen3)).embed(TEXTS)
    with monkeypatch.context() as patch:
        patch.delattr("radzoo.language.pretrained.Pretrained.load")
        np.testing.assert_array_equal(make_embedder(str(tiny_qwen3)).embed(TEXTS), first)
    configure(tiny_qwen3, {"pooling_mode": "mean"})
    assert not np.allclose(make_embedder(str(tiny_qwen3)).embed(TEXTS), first)


def test_a_long_text_is_refused_unless_truncation_is_asked_for(tiny_qwen3):
    cut = make_embedder(str(tiny_qwen3), truncate=True).embed(["x" * 500])
    np.testing.assert_allclose(cut[0], unit(states_alone(tiny_qwen3, "x" * 127)[-1]), atol=1e-5)
    with pytest.raises(TooLongError, match=r"501 tokens.*reads 128"):
        make_embedder(str(tiny_qwen3)).embed(["short", "x" * 500])


def test_mistakes_are_named(tiny_qwen3):
    with pytest.raises(ValueError, match="32 dimensions, not 33"):
        make_embedder(str(tiny_qwen3), dimensions=33).embed(["a"])
    for texts in ("one text", [" "], [None]):
        with pytest.raises(ValueError, match="list of texts"):
            make_embedder(str(tiny_qwen3)).embed(texts)
    with pytest.raises(ValueError, match="neither a folder nor"):
        make_embedder(str(tiny_qwen3 / "missing")).embed(["a"])


def test_a_bare_decoder_pools_its_last_token_whatever_its_class(tiny_qwen3):
    config = json.loads((tiny_qwen3 / "config.json").read_text())
    (tiny_qwen3 / "config.json").write_text(json.dumps(config | {"architectures": ["Qwen3Model"]}))
    (vector,) = make_embedder(str(tiny_qwen3)).embed(TEXTS[:1])
    np.testing.assert_allclose(vector, unit(states_alone(tiny_qwen3, TEXTS[0])[-1]), atol=1e-5)


def test_code_in_a_model_folder_never_runs(tiny_qwen3, tmp_path):
    (tiny_qwen3 / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    config = {"model_type": "own", "auto_map": {"AutoConfig": "own.C", "AutoModel": "own.M"}}
    (tiny_qwen3 / "config.json").write_text(json.dumps(config))
    with pytest.raises(ValueError, match="cannot load"):
        make_embedder(str(tiny_qwen3)).embed(["a"])
    (tiny_qwen3 / "modules.json").write_text('[{"type": "own.M", "path": "", "name": "0"}]')
    with pytest.raises(ValueError, match="cannot load"):
        make_embedder(str(tiny_qwen3)).embed(["a"])
    assert not (tmp_path / "ran").exists()


def test_a_servers_vectors_are_batched_ordered_cut_and_cached(server):
    def answer(body):
        data = [{"index": i, "embedding": [len(t), 1, 9]} for i, t in enumerate(body["input"])]
        return {"data": data[::-1]}

    server.answer, texts = answer, ["x" * n for n in range(40, 0, -1)]
    vectors = make_embedder("m", server.url, dimensions=2).embed(texts)
    np.testing.assert_allclose(vectors, [unit(np.array([len(t), 1])) for t in texts], atol=1e-6)
    assert make_embedder("m", server.url).embed(texts).shape == (40, 3)
    assert [len(request["input"]) for request in server.requests] == [32, 8]


@pytest.mark.parametrize("vector", [[], [0, 0], [float("nan")], [[1.0]], "AAAA", None])
def test_a_garbled_vector_is_an_error_and_is_not_cached(server, vector):
    embedder = make_embedder("m", server.url, retries=0)
    server.answer = lambda body: {"data": [{"index": 0, "embedding": vector}]}
    with pytest.raises(ServerError, match="garbled"):
        embedder.embed(["a"])
    server.answer = lambda body: {"data": [{"index": 0, "embedding": [2.0]}]}
    assert embedder.embed(["a"]).tolist() == [[1.0]]


def test_accents_count_however_they_are_saved_and_loading_is_silent(tiny_qwen3, capfd):
    capfd.readouterr()
    composed, apart = make_embedder(str(tiny_qwen3)).embed(["caf\u00e9", "cafe\u0301"])
    assert (composed == apart).all()
    assert "Loading weights" not in capfd.readouterr().err
