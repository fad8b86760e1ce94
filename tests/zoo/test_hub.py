"""Saving from memory, and loading from a stand-in for the Hub that runs on loopback."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import torch
import yaml

import radzoo
from radzoo import Task
from radzoo.envs import GymWorld, TokenWorld
from radzoo.nn import Agent, GeneralPolicy, OneStepHead
from radzoo.zoo.cards import Card
from radzoo.zoo.loading import encoder

FIRST = "1" * 40
SECOND = "2" * 40
ADDRESS = "hf://lab/agent"


class Handler(BaseHTTPRequestHandler):
    """Serves /lab/agent/resolve/REVISION/FILE from the folder of each commit."""

    def do_HEAD(self):
        self.server.paths.append(self.path)
        repository, _, rest = self.path.partition("/resolve/")
        revision, _, file = rest.partition("/")
        commit = self.server.branches.get(revision, revision)
        path = self.server.root / commit / file
        found = repository == "/lab/agent" and path.is_file()
        data = path.read_bytes() if found else b""
        self.send_response(200 if found else 404)
        if found:
            self.send_header("X-Repo-Commit", commit)
            self.send_header("ETag", hashlib.sha256(data).hexdigest())
        else:
            known = "Entry" if path.parent.is_dir() else "Revision"
            missing = known if repository == "/lab/agent" else "Repo"
            self.send_header("X-Error-Code", f"{missing}NotFound")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        return data

    def do_GET(self):
        data = self.do_HEAD()
        self.server.branches |= self.server.pushed  # as soon as one file has been read
        self.wfile.write(data)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    pytest.importorskip("huggingface_hub")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        url = f"http://127.0.0.1:{server.server_port}"
        for name, value in {
            "ENDPOINT": url,
            "HUGGINGFACE_CO_URL_TEMPLATE": url + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(tmp_path / "hub-cache"),
            "HF_HUB_OFFLINE": False,
            "HF_HUB_DISABLE_IMPLICIT_TOKEN": True,
            "HF_HUB_DISABLE_TELEMETRY": True,
        }.items():
            monkeypatch.setattr(f"huggingface_hub.constants.{name}", value)
        server.root = tmp_path / "commits"
        server.branches = {"main": SECOND, "v1": FIRST}
        server.pushed = {}
        server.paths = []
        server.agents = {commit: new_agent(TokenWorld()) for commit in (FIRST, SECOND)}
        for commit, agent in server.agents.items():
            radzoo.save(agent, server.root / commit)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def new_agent(world):
    return Agent(OneStepHead(), GeneralPolicy(world, 3, hidden=8))


def same(first, second):
    pairs = zip(first.state_dict().values(), second.state_dict().values(), strict=True)
    return all(torch.equal(*pair) for pair in pairs)


def leaning(observation, info):
    return "left" if observation[2] < 0 else "right"


def test_revisions_load_and_only_two_files_are_fetched(hub, radzoo_cli, monkeypatch):
    for suffix, commit in [("", SECOND), ("@v1", FIRST), (f"@{FIRST}", FIRST)]:
        assert same(radzoo.load(ADDRESS + suffix), hub.agents[commit])
    assert {Path(path).name for path in hub.paths} == {"card.json", "weights.safetensors"}
    assert "GeneralPolicy" in radzoo_cli("info", ADDRESS)
    assert "folder of your own" in radzoo_cli("evaluate", ADDRESS, "--record", fails=True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    hub.paths.clear()
    assert same(radzoo.load(ADDRESS), hub.agents[SECOND])
    assert not hub.paths


def test_a_push_during_the_download_mixes_no_files(hub):
    hub.branches["main"] = FIRST
    hub.pushed = {"main": SECOND}
    assert same(radzoo.load(ADDRESS), hub.agents[FIRST])


def test_the_usual_checks_hold(hub):
    with (hub.root / FIRST / "weights.safetensors").open("ab") as file:
        file.write(b"0")
    with pytest.raises(ValueError, match="SHA-256"):
        radzoo.load(f"{ADDRESS}@v1")
    card = hub.root / SECOND / "card.json"
    foreign = {"model": {"architecture": "someone.Model", "arguments": {}}}
    card.write_text(json.dumps(json.loads(card.read_text()) | foreign))
    with pytest.raises(ValueError, match="not part of radzoo"):
        radzoo.load(ADDRESS)


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("hf://lab/other", "Repository Not Found"),
        (f"{ADDRESS}@v9", "Revision Not Found"),
        (f"{ADDRESS}@v1", "cannot get weights.safetensors"),
        *((text, "is not hf://owner/name") for text in ("hf://lab", "hf://a/b/c", f"{ADDRESS}@")),
    ],
)
def test_what_is_not_there_is_named(hub, address, cause):
    (hub.root / FIRST / "weights.safetensors").unlink()
    with pytest.raises(ValueError, match=cause):
        radzoo.load(address)


def test_a_saved_agent_has_the_hubs_metadata_and_names_its_own_code(tmp_path):
    cards = pytest.importorskip("huggingface_hub").ModelCard
    agent = new_agent(GymWorld("CartPole-v1", leaning, ["left", "right"]))
    radzoo.save(agent, tmp_path / "pole", summary="Leans: left, then right", credit="Gymnasium")
    assert agent.training and all(weights.requires_grad for weights in agent.parameters())
    card = cards.load(tmp_path / "pole" / "README.md")
    assert card.data.library_name == "radzoo"
    assert card.data.pipeline_tag == "reinforcement-learning"
    assert all(text in card.text for text in ("Leans: left", "Gymnasium", ".leaning']"))
    with pytest.raises(ValueError, match="trust"):
        radzoo.load(tmp_path / "pole")
    with pytest.raises(ValueError, match="only a class or a function can be trusted"):
        radzoo.load(tmp_path / "pole", trust=["json"])
    assert same(radzoo.load(tmp_path / "pole", trust=[leaning]), agent)
    with pytest.raises(ValueError, match="exists already"):
        radzoo.save(agent, tmp_path / "pole")


def test_a_saved_encoder_remembers_where_it_began(tmp_path):
    head = encoder("rad-guard-encoder-v1", frozen=False)
    head.output.bias.data += 1
    card = radzoo.save(head, tmp_path / "head")
    assert card.training["origins"] == {"": Card.read("rad-guard-encoder-v1").sha256}
    task = Task.from_formula("G F a")
    assert torch.equal(radzoo.load(tmp_path / "head")(task), head(task))
    metadata = yaml.safe_load((tmp_path / "head" / "README.md").read_text().split("---")[1])
    assert "pipeline_tag" not in metadata


def test_what_could_not_be_loaded_is_not_saved(tmp_path):
    nameless = new_agent(GymWorld("CartPole-v1", lambda observation, info: None, ["a", "b"]))
    diverged = new_agent(TokenWorld())
    diverged.policy.from_task.bias.data[0] = torch.nan
    altered = new_agent(TokenWorld())
    altered.policy.critic = torch.nn.Linear(8, 1)
    for model, cause in [(nameless, "lambda"), (diverged, "NaN"), (altered, "do not fit")]:
        with pytest.raises(ValueError, match=cause):
            radzoo.save(model, tmp_path / "model")
    assert not (tmp_path / "model").exists()
