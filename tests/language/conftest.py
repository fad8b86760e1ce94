import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("RADZOO_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(body)
        self.server.keys.append(self.headers["Authorization"])
        answer = self.server.answer(body)
        if answer is None:
            return
        if isinstance(answer, str):
            answer = {"choices": [{"message": {"content": answer}}]}
        status, payload = answer if isinstance(answer, tuple) else (200, answer)
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("retry-after-ms", "1")
        self.end_headers()
        self.wfile.write(payload if isinstance(payload, bytes) else json.dumps(payload).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    """A server on loopback. Its `answer(body)` gives a chat reply's text, a JSON object, raw bytes,
    (status, payload), or None to hang up."""
    pytest.importorskip("openai")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as httpd:
        httpd.url = f"http://127.0.0.1:{httpd.server_port}/v1"
        httpd.requests, httpd.keys = [], []
        threading.Thread(target=httpd.serve_forever, args=(0.01,), daemon=True).start()
        yield httpd
        httpd.shutdown()


@pytest.fixture(scope="session")
def _tiny_qwen3(tmp_path_factory):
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
        hidden_size=16,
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
    return folder


@pytest.fixture
def tiny_qwen3(_tiny_qwen3, tmp_path):
    """The folder of a random Qwen3 with a byte tokenizer, which a test may change."""
    return shutil.copytree(_tiny_qwen3, tmp_path / "tiny qwen3")
