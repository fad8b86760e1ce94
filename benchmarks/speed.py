"""Times radzoo beside the authors' JAX packages, one after the other, and prints a table.

Usage: python benchmarks/speed.py PEER_PYTHON PAPER_DATA. docs/speed.md says how to set up the peer.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import radzoo
from radzoo.tasks import RADSampler

PEER = Path(__file__).with_name("peer.py")
FIRST_EMBEDDING = (
    "import radzoo; radzoo.load('rad-encoder-v1')(radzoo.Task.from_table([[1] * 10] * 2, [1]))"
)


def timed(*command):
    """The output of a command, and the seconds from its start to its exit."""
    environment = os.environ | {"XLA_FLAGS": "--xla_cpu_use_thunk_runtime=false"}
    start = time.perf_counter()
    done = subprocess.run(list(map(str, command)), env=environment, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout, time.perf_counter() - start


def fit(folder, device, *arguments):
    """The seconds of a whole `radzoo fit` process: imports, validation and checkpoints too."""
    place = [f"--trainer.default_root_dir={folder}", f"--trainer.accelerator={device}"]
    return timed(sys.executable, "-m", "radzoo", "fit", *arguments, *place)[1]


def encode(tasks, at_once, device):
    """Tasks a second through `encoder(tasks)`, at best of three passes."""
    encoder, times = radzoo.load("rad-encoder-v1", device), []
    for _ in range(3):
        start = time.perf_counter()
        for first in range(0, len(tasks), at_once):
            encoder(tasks[first : first + at_once]).cpu()
        times.append(time.perf_counter() - start)
    return len(tasks) / min(times)


def main():
    """Prints the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer_python", help="the Python of the authors' environment")
    parser.add_argument("paper_data", type=Path, help="the folder of the paper's task sets")
    parser.add_argument("--device", default="cpu", help="cuda needs a peer with JAX for CUDA")
    args = parser.parse_args()

    def peer(*work):
        return float(timed(args.peer_python, PEER, *work)[0].split()[-1])

    def ppo(steps, override):
        budget = f"--model.total_steps={steps}"
        return steps // 2048 * 2048 / fit(folder, args.device, "--config=ppo-rad", budget, override)

    def rates(work, ours, theirs):
        print(f"| {work} | {ours:,.0f} | {theirs:,.0f} | {ours / theirs:.1f} |", flush=True)

    def times(work, ours, theirs):
        print(f"| {work} | {ours:,.1f} | {theirs:,.1f} | {theirs / ours:.1f} |", flush=True)

    print("| Work | radzoo | The authors' | Ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        ra_400, sampled = args.paper_data / "reach-avoid-400.jsonl", Path(folder) / "tasks.jsonl"
        tasks = list(dict.fromkeys(RADSampler().sample(10_000, seed=0)))
        radzoo.TaskSet.of(tasks[:256]).write(sampled)
        ppo(2048, "--model.world.map_seed=null")  # Numba compiles once for each installation
        ours = ppo(1_000_000, f"--data.train={ra_400}")
        rates("PPO on RA-400, steps/s", ours, peer("ppo", ra_400))
        rates("The same, with their vectors looked up", ours, peer("ppo-look-up", ra_400))
        ours = ppo(200_000, "--model.world.map_seed=null")
        rates("PPO on sampled RAD tasks and new maps, steps/s", ours, peer("ppo-sampled"))
        ours = encode(tasks, len(tasks), args.device)
        rates("Encoding in batches, DFAs/s", ours, peer("encode-many", sampled))
        ours = encode(tasks[:256], 1, args.device)
        rates("Encoding one at a time, DFAs/s", ours, peer("encode-one", sampled))
        ours = timed(sys.executable, "-c", FIRST_EMBEDDING)[1]
        theirs = timed(args.peer_python, PEER, "first-embedding")[1]
        times("Process start to first embedding, s", ours, theirs)
        ours = fit(folder, args.device, "--config=encoder")
        times("Training the encoder, s", ours, 1_000_000 / peer("encoder-training"))


if __name__ == "__main__":
    main()
