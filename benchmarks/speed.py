"""Times radzoo beside the authors' JAX packages, and prints a table.

Usage: python benchmarks/speed.py [PEER_PYTHON [PAPER_DATA]] [--rows NAME ...] [--device cuda]

The two sides take turns, may use every core, and count wall time, so run it on an idle machine.
With --one-thread they run at the same time, on one thread each, and count processor time.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from radzoo.tasks import RADSampler, ReachAvoidSampler, TaskSet

HERE = Path(__file__).parent


class Row(NamedTuple):
    """A line of the table. A title that ends in "/s" is a rate, and any other a time."""

    title: str
    has_peer: bool = True


ROWS = {
    "ppo": Row("PPO on one map and 400 reach-avoid tasks, steps/s"),
    "ppo-look-up": Row("The same, with the authors' vectors looked up, steps/s"),
    "ppo-sampled": Row("PPO on new maps and sampled tasks, steps/s"),
    "token-agent": Row("`token-agent`, steps/s", has_peer=False),
    "zones-agent": Row("`zones-agent`, steps/s", has_peer=False),
    "encode-many": Row("Encoding in batches, tasks/s"),
    "encode-one": Row("Encoding one at a time, tasks/s"),
    "first-embedding": Row("Process start to first embedding, s"),
    "encoder-training": Row("Training the encoder, s"),
}


@contextmanager
def running(command, one_thread):
    """A process that prints a figure last."""
    environment = os.environ | {"XLA_FLAGS": "--xla_cpu_use_thunk_runtime=false"}
    if one_thread:
        environment |= {"OMP_NUM_THREADS": "1", "PJRT_NPROC": "1"}  # torch's threads, and XLA's
    else:
        environment["WALL_CLOCK_FROM"] = str(time.time())
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(list(map(str, command)), env=environment, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def figure_of(process):
    """Tells a process to finish, and returns its figure."""
    output = process.communicate()[0]
    if process.returncode:
        sys.exit(f"{' '.join(process.args)} failed")
    return float(output.split()[-1])


def measure(name, tasks, peer_python, device, one_thread):
    """Our figure for a row, and the authors' or None."""

    def ours():
        command = [sys.executable, HERE / "speed_work.py", name, tasks, device]
        with running(command, one_thread) as process:
            return figure_of(process)

    if peer_python is None or not ROWS[name].has_peer:
        return ours(), None
    with running([peer_python, HERE / "peer.py", name, tasks], one_thread) as peer:
        if not one_thread:
            theirs = figure_of(peer)
            return ours(), theirs
        if name != "first-embedding":
            peer.stdout.readline()  # it has compiled, and repeats its work until it is told to stop
        return ours(), figure_of(peer)


def main():
    """Prints the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer_python", nargs="?", help="the Python of the authors' environment")
    data = "the folder of the paper's task sets; without it, 400 tasks are sampled"
    parser.add_argument("paper_data", nargs="?", type=Path, help=data)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    parser.add_argument("--device", default="cpu", help="with cuda, a peer needs JAX for CUDA")
    parser.add_argument("--one-thread", action="store_true", help="compare processor times")
    args = parser.parse_args()

    print("| Work | radzoo | The authors' | Ratio |\n|---|---|---|---|", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        for name in args.rows:
            tasks = Path(folder) / "tasks.jsonl"
            if name.startswith("encode-"):
                distinct = dict.fromkeys(RADSampler().sample(10_000, seed=0))
                TaskSet.of(list(distinct)).write(tasks)
            elif args.paper_data is None:
                TaskSet.of(ReachAvoidSampler(max_stages=3).sample(400, seed=0)).write(tasks)
            else:
                tasks = args.paper_data / "reach-avoid-400.jsonl"
            ours, theirs = measure(name, tasks, args.peer_python, args.device, args.one_thread)
            title = ROWS[name].title
            is_rate = title.endswith("/s")
            digits = 0 if is_rate else 1
            cells = [title, f"{ours:,.{digits}f}", "", ""]
            if theirs is not None:
                ratio = ours / theirs if is_rate else theirs / ours
                cells[2:] = f"{theirs:,.{digits}f}", f"{ratio:.1f}"
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
