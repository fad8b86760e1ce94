import logging
import sqlite3
import subprocess
import sys
import threading
import traceback
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from radzoo.language.cache import Cache
from radzoo.language.chat import Request, make_chat
from radzoo.language.embedders import make_embedder
from radzoo.language.errors import NoAnswerError, ServerError, TooLongError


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
    variable = f"RADZOO_KEY_127_0_0_1_{server.server_port}"
    monkeypatch.setenv(variable, key)
    caplog.set_level(logging.DEBUG)
    script = ["fine", (401, {"error": f"Wrong key {key}"})]
    server.answer = lambda body: script.pop(0)
    chat = make_chat("m", server.url)
    chat.reply("Hi")
    with pytest.raises(ServerError, match=f"401.*{variable}") as caught:
        chat.reply("Ho")
    assert [sent["Authorization"] for sent in server.headers] == [f"Bearer {key}"] * 2
    assert key not in "".join(traceback.format_exception(caught.value)) + caplog.text
    assert key.encode() not in Cache().path.read_bytes()


@pytest.fixture
def openai_settings(monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", f"private-{name}")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: private-team")


@pytest.mark.parametrize("base_url", ["", "{url}/elsewhere", "http://127.0.0.1/v1"])
def test_openais_settings_go_to_no_other_server(server, openai_settings, monkeypatch, base_url):
    monkeypatch.setenv("OPENAI_BASE_URL", base_url.format(url=server.url))
    server.answer = lambda body: {"data": [{"index": 0, "embedding": [1.0]}]}
    make_embedder("m", server.url).embed(["a"])
    server.answer = lambda body: "fine"
    make_chat("m", server.url).reply("Hi")
    assert len(server.headers) == 2
    assert all(
        "private" not in str(sent) and "Authorization" not in sent for sent in server.headers
    )


def test_openais_settings_go_to_its_base_url_and_no_further(server, openai_settings, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url + "/")
    # The same mock under another name is another origin.
    script = [(307, server.url.replace("127.0.0.1", "localhost")), "fine"]
    server.answer = lambda body: script.pop(0)
    assert make_chat("m", server.url).reply("Hi") == "fine"
    first, redirected = server.headers
    assert first["Authorization"] == "Bearer private-API_KEY"
    assert first["OpenAI-Organization"] == "private-ORG_ID"
    assert "private" not in str(redirected)


@pytest.mark.parametrize(
    ("address", "variable"),
    [
        ("https://api.openai.com/v1", "OPENAI_API_KEY"),
        ("http://api.openai.com/v1", "RADZOO_KEY_API_OPENAI_COM_80"),
        ("https://api.openai.com.example/v1", "RADZOO_KEY_API_OPENAI_COM_EXAMPLE"),
        ("https://my-lab.example/v1", "RADZOO_KEY_MY__LAB_EXAMPLE"),
        ("http://localhost:8000/v1", "RADZOO_KEY_LOCALHOST_8000"),
    ],
)
def test_each_server_has_its_own_variable(address, variable):
    from radzoo.language.server import Server

    assert Server(address).key_variable == variable  # nothing is sent


def turn(content, finish_reason, **more):
    return {"choices": [{"message": {"content": content, **more}, "finish_reason": finish_reason}]}


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (turn(None, "length"), "'length'.*--reasoning-tokens"),
        (turn(" \n", "length"), "'length'"),
        (turn("<think>Let me see", "length"), "'length'"),
        (turn("<think>Yes.</think>", "stop"), "'stop'"),
        (turn("Go to 1 while", "length", reasoning_content="Let me see"), "'length'"),
        (turn("", "content_filter"), "'content_filter'"),
    ],
)
def test_a_turn_with_no_answer_is_an_error_and_is_not_cached(server, reply, cause):
    chat = make_chat("m", server.url)
    server.answer = lambda body: reply
    with pytest.raises(OSError, match=f"finish_reason {cause}"):
        chat.reply("Hi")
    server.answer = lambda body: "fine"
    assert chat.reply("Hi") == "fine"


def test_reasoning_tokens_are_added_to_the_budget(server):
    server.answer = lambda body: "fine" if body["max_tokens"] == 1010 else turn(None, "length")
    with pytest.raises(NoAnswerError):
        make_chat("m", server.url).reply("Hi", max_tokens=10)
    assert make_chat("m", server.url, reasoning_tokens=1000).reply("Hi", max_tokens=10) == "fine"


def test_a_local_model_that_is_cut_off_while_thinking_is_an_error(tiny_qwen3):
    (tiny_qwen3 / "chat_template.jinja").write_text("{{ messages[0].content }}<think>")
    with pytest.raises(NoAnswerError, match="finish_reason 'length'"):
        make_chat(str(tiny_qwen3)).reply("Hi", max_tokens=2)


def test_an_empty_reply_that_is_already_in_the_cache_is_asked_for_again(server):
    chat = make_chat("m", server.url)
    server.answer = lambda body: "fine"
    chat.reply("Hi")
    with closing(sqlite3.connect(Cache().path)) as database, database:
        database.execute("UPDATE replies SET value = ?", (b"",))
    assert chat.reply("Hi") == "fine"


def test_a_server_that_refuses_max_tokens_gets_the_newer_name(server):
    def answer(body):
        for name in ("max_tokens", "top_p", "temperature"):
            if name in body:
                return 400, {"error": {"message": f"Unsupported parameter: '{name}'"}}
        return str(body["max_completion_tokens"])

    server.answer = answer
    chat = make_chat("m", server.url)
    with pytest.warns(UserWarning, match="takes no temperature"):
        assert chat.reply("Hi", max_tokens=7) == "7"
    assert chat.reply("Ho", max_tokens=8) == "8"
    assert len(server.requests) == 5
    assert "max_completion_tokens" not in server.requests[0]
    server.answer = lambda body: (400, {"error": "max_completion_tokens must be above 16"})
    with pytest.raises(ServerError, match="above 16"):
        chat.reply("Ha")


def test_an_address_is_checked_before_use(server):
    for address in (server.url.replace("//", "//me:secret@"), server.url + "?key=secret"):
        with pytest.raises(ValueError, match="RADZOO_KEY_127_0_0_1") as caught:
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
