import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from radzoo.zoo.runs import find_checkpoint, read_checkpoint

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it names Linux's loopback")

# Each process makes 64 steps an iteration.
FIT = """-m radzoo fit --config=token-agent --model.n_envs=4 --model.rollout_steps=16
--model.minibatches=2 --data.pool_size=8 --model.total_steps=512 --model.evaluation_episodes=8
--trainer.num_nodes=2 --trainer.strategy=ddp --trainer.callbacks+=witness.Witness"""


def run_two_nodes(folder, *options, doomed=""):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    torchrun = f"-m torch.distributed.run --nnodes=2 --master-addr=127.0.0.1 --master-port={port}"
    tests = Path(__file__).parents[1]
    path = os.pathsep.join([str(tests), str(tests.parent)])
    variables = os.environ | {"GLOO_SOCKET_IFNAME": "lo", "PYTHONPATH": path, "DOOMED": doomed}
    nodes = [
        subprocess.Popen(
            [sys.executable, *torchrun.split(), f"--node-rank={rank}", *FIT.split(), *options],
            cwd=folder,
            env=variables,
        )
        for rank in range(2)
    ]
    try:
        return [node.wait(300) for node in nodes]
    finally:
        for node in nodes:
            node.terminate()


def test_two_nodes_learn_together_and_resume_after_one_is_killed(tmp_path):
    assert all(run_two_nodes(tmp_path, doomed="1"))
    checkpoint = find_checkpoint(tmp_path)
    assert read_checkpoint(checkpoint)["radzoo"]["steps"] == 256
    assert run_two_nodes(tmp_path, f"--ckpt_path={checkpoint}") == [0, 0]

    ranks = [
        list(map(json.loads, (tmp_path / f"rank{rank}.jsonl").read_text().splitlines()))
        for rank in range(2)
    ]
    for records in ranks:
        assert [steps for steps, *_ in records] == [128, 256, 384, 384, 512]
        assert len({weights for _, weights, _ in records}) == 4
        assert records[2] == records[3]  # the lost iteration is made again, bit for bit
    for (_, weights, episodes), (_, other_weights, other_episodes) in zip(*ranks, strict=True):
        assert weights == other_weights
        assert episodes != other_episodes
    assert read_checkpoint(find_checkpoint(tmp_path))["radzoo"]["steps"] == 512
