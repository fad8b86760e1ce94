import os
import sys
from pathlib import Path

import pytest

# Tests run side by side, and small tensors gain nothing from threads.
os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture(scope="session")
def paper_data():
    """The folder of the paper's task sets, which are not part of radzoo."""
    beside_checkout = Path(__file__).parents[2] / "shared" / "data" / "paper"
    folder = Path(os.environ.get("RADZOO_PAPER_DATA", beside_checkout))
    if not (folder / "reach-avoid-400.jsonl").is_file():
        pytest.skip("the paper's task sets are absent: set RADZOO_PAPER_DATA to their folder")
    return folder


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("RADZOO_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)


@pytest.fixture(scope="session")
def tiny_embedder(tmp_path_factory):
    """The folder of a random Qwen3 with a byte tokenizer. It tests plumbing, not quality."""
    transformers = pytest.importorskip("transformers")
    import torch
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors

    symbols = ["<end>", *sorted(pre_tokenizers.ByteLevel.alphabet())]
    bytewise = Tokenizer(models.BPE({symbol: i for i, symbol in enumerate(symbols)}, []))
    bytewise.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    bytewise.decoder = decoders.ByteLevel()
    # Like Qwen3-Embedding's, it pads on the left and ends each text with the pad token.
    bytewise.post_processor = processors.TemplateProcessing("$A <end>", None, [("<end>", 0)])
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=bytewise, pad_token="<end>", eos_token="<end>", padding_side="left"
    )
    tokenizer.chat_template = "{% for m in messages %}{{ m.role }}: {{ m.content }}\n{% endfor %}"
    config = transformers.Qwen3Config(
        vocab_size=len(symbols),
        hidden_size=32,
        intermediate_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        num_key_value_heads=1,
        head_dim=8,
        max_position_embeddings=128,
        initializer_range=0.5,
        eos_token_id=0,
    )
    folder = tmp_path_factory.mktemp("qwen3")
    torch.manual_seed(0)
    transformers.Qwen3ForCausalLM(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


@pytest.fixture
def radzoo_cli(tmp_path, monkeypatch, capsys):
    """Runs a command in an empty folder, and returns its output. With `fails`, its message."""
    from radzoo.cli.main import main

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["radzoo"])

    def run(*arguments, fails=False):
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as error:
            status = error.code
        out, err = capsys.readouterr()
        assert bool(status) == fails, err
        return err if fails else out

    return run
