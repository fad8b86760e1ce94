import numpy as np
import pytest

import radzoo
from radzoo.tasks import ReachSampler, Row


@pytest.mark.parametrize("model", ["ppo-qwen3-v1", "ppo-concat-v1"])
def test_released_text_agents_take_typed_text_through_a_server(radzoo_cli, server, model):
    def answer(body):
        vectors = [
            np.random.default_rng(list(text.encode())).normal(size=64) for text in body["input"]
        ]
        return {"data": [{"index": i, "embedding": v.tolist()} for i, v in enumerate(vectors)]}

    server.answer = answer
    radzoo_cli("play", "go to 1, then go to 2", "--model", model, "--server", server.url)
    assert {request["model"] for request in server.requests} == {"qwen3-embedding:4b"}
    embedded = {text for request in server.requests for text in request["input"]}
    # The second stage is embedded only if the agent, on these random vectors, gets that far.
    assert embedded - {'"Go to token 2."'} == {'"go to 1, then go to 2"'}


def test_another_embedder_runs_only_when_it_is_named(radzoo_cli, tiny_embedder):
    play = ["play", "go to 1", "--model", "ppo-qwen3-v1"]
    assert "ollama pull qwen3-embedding:4b" in radzoo_cli(*play, "--live", fails=True)
    radzoo_cli(*play, "--embedder", tiny_embedder)


def test_the_text_config_embeds_a_set_that_has_only_instructions(radzoo_cli, tiny_embedder):
    short = radzoo.TaskSet([Row(t, t.describe()) for t in ReachSampler(max_stages=1).sample(20, 0)])
    short.write("pairs.jsonl")
    options = ["--data.train=pairs.jsonl", "--model.total_steps=1", "--model.epochs=1"]
    radzoo_cli("fit", "--config=ppo-qwen3", "--model.head.embedder", tiny_embedder, *options)
    radzoo_cli("export", "runs", "--to=agent")
    agent = radzoo.load("agent")
    assert agent.head.fitted
    assert agent.act(np.zeros((1, 11, 7, 7)), ["Words that it has never seen."]).shape == (1,)
