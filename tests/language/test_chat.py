import logging
import subprocess
import sys
import threading
import traceback
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from radzoo.language.cache import Cache
from radzoo.language.chat import Request, make_chat
from radzoo.language.errors import ServerError, TooLongError


def user(text):
    return [{"role": "user", "content": text}]


def test_greedy_replies_in_a_batch_match_transformers_alone(tiny_qwen3):
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(tiny_qwen3)
    network = AutoModelForCausalLM.from_pretrained(tiny_qwen3)
    requests = [Request(user("Hi"), max_tokens=4), Request(user("A longer one"), max_tokens=9)]
    for request, reply in zip(requests, make_chat(str(tiny_qwen3)).complete(requests), strict=True):
        inputs = tokenizer.apply_chat_template(request.messages, return_tensors="pt")
        tokens = network.generate(**inputs, max_new_tokens=request.max_tokens)[0]
        new = tokens[inputs["input_ids"].shape[1] :]
        assert reply == tokenizer.decode(new, skip_special_tokens=True) != ""


def test_samples_follow_the_models_distribution(tiny_qwen3):
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(tiny_qwen3)
    inputs = tokenizer.apply_chat_template(user("Hi"), return_tensors="pt")
    logits = AutoModelForCausalLM.from_pretrained(tiny_qwen3)(**inputs).logits[0, -1]
    expected = Counter()
    for token, chance in enumerate((logits / 0.6).softmax(0).tolist()):
        expected[tokenizer.decode([token], skip_special_tokens=True)] += chance
    drawn = Counter(make_chat(str(tiny_qwen3)).sample("Hi", 400, temperature=0.6, max_tokens=1))
    assert len(drawn) > 3
    assert max(abs(drawn[text] / 400 - chance) for text, chance in expected.items()) < 0.07


def test_a_seed_fixes_its_sample_whatever_shares_the_batch(tiny_qwen3, tmp_path, monkeypatch):
    def ask(chat, seed):
        return chat.reply("x" * seed, temperature=1, seed=seed, max_tokens=8)

    chat = make_chat(str(tiny_qwen3))
    alone = [ask(chat, seed) for seed in range(6)]
    monkeypatch.setenv("RADZOO_CACHE", str(tmp_path / "another"))
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(ask, [make_chat(str(tiny_qwen3))] * 6, range(6))) == alone
    with pytest.raises(TooLongError, match="128"):
        ask(chat, 200)


def test_whatever_changes_a_reply_changes_its_key(server):
    server.answer = lambda body: str(len(server.requests))

    def ask(model="m", url=server.url, prompt="Hi", **options):
        return make_chat(model, url).reply(prompt, **{"temperature": 1} | options)

    changes = {"model": "n", "url": server.url + "b", "prompt": "Ho", "seed": 1}
    changes |= {"temperature": 0.5, "max_tokens": 7}
    for _ in range(2):
        assert [ask(), *(ask(**{key: value}) for key, value in changes.items())] == list("1234567")


def test_samples_are_separate_requests(server):
    server.answer = lambda body: str(body["seed"])
    chat = make_chat("m", server.url)
    assert len({*chat.sample("Hi", 3), *chat.sample("Hi", 3, seed=1)}) == len(server.requests) == 6
    assert chat.sample("Hi", 3, temperature=0) == ["0"] * 3
    assert len(server.requests) == 7
    assert chat.sample("Ho", 1) != chat.sample("Hi", 1)


def test_passing_faults_are_retried(server):
    script = [b"{oops", (429, {}), (503, {}), {"choices": []}, "fine"]
    server.answer = lambda body: script.pop(0)
    assert make_chat("m", server.url).reply("Hi") == "fine"


def test_lasting_faults_are_errors(server):
    chat = make_chat("m", server.url, timeout=0.05, retries=0)
    released = threading.Event()
    server.answer = lambda body: released.wait(30) and None
    with pytest.raises(ServerError, match="timed out"):
        chat.reply("Hi")
    released.set()
    server.answer = lambda body: (400, {"error": "The maximum context length is 4096 tokens"})
    with pytest.raises(TooLongError):
        make_chat("m", server.url).reply("Hi")


def test_the_key_reaches_the_server_and_nothing_else(server, monkeypatch, caplog):
    key = "not-a-real-key"
    monkeypatch.setenv("OPENAI_API_KEY", key)
    caplog.set_level(logging.DEBUG)
    script = ["fine", (401, {"error": f"Wrong key {key}"})]
    server.answer = lambda body: script.pop(0)
    chat = make_chat("m", server.url)
    chat.reply("Hi")
    with pytest.raises(ServerError, match="401") as caught:
        chat.reply("Ho")
    assert server.keys == [f"Bearer {key}"] * 2
    assert key not in "".join(traceback.format_exception(caught.value)) + caplog.text
    assert key.encode() not in Cache().path.read_bytes()


def test_an_address_is_checked_before_use(server):
    for address in (server.url.replace("//", "//me:secret@"), server.url + "?key=secret"):
        with pytest.raises(ValueError, match="OPENAI_API_KEY") as caught:
            make_chat("m", address)
        assert "secret" not in str(caught.value)
    with pytest.raises(ValueError, match="looks like"):
        make_chat("m", server.url.removeprefix("http://"))


def test_two_processes_share_the_cache():
    code = (
        "import sys; from radzoo.language.cache import Cache\n"
        "for i in range(30): Cache().put({f'{sys.argv[1]}{i}': bytes([i])})"
    )
    writers = [subprocess.Popen([sys.executable, "-c", code, name]) for name in "ab"]
    assert [writer.wait() for writer in writers] == [0, 0]
    values = Cache().get(f"{name}{i}" for name in "ab" for i in range(30))
    assert values == [bytes([i]) for i in range(30)] * 2


def test_a_damaged_cache_is_named():
    cache = Cache()
    cache.put({"key": b"value"})
    cache.path.write_bytes(b"not a database" * 100)
    with pytest.raises(OSError, match="safe to delete"):
        cache.get(["key"])
