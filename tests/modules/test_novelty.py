import pytest
import torch
from tensordict import TensorDict

from radzoo.modules.launcher import launch

TINY = [
    "--config=office",
    "--model.n_envs=4",
    "--model.rollout_steps=8",
    "--trainer.limit_val_batches=0",
    "--trainer.enable_progress_bar=false",
]


def fit(steps, *arguments):
    return launch("fit", [*TINY, f"--model.total_steps={steps}", *arguments]).model


def test_the_bonus_falls_with_the_counts_and_they_outlast_a_resume(radzoo_cli):
    whole = fit(96, "--trainer.default_root_dir=whole")
    fit(32, "--trainer.default_root_dir=first")
    resumed = fit(96, "--trainer.default_root_dir=rest", "--ckpt_path=first")
    assert whole.counts.total() == 96
    assert resumed.counts == whole.counts
    torch.testing.assert_close(resumed.state_dict(), whole.state_dict(), atol=0, rtol=0)

    # Four steps at the far corner in one task's first state, and one there in another task's.
    zeros, ended = torch.zeros(5, 1, 1), torch.ones(5, 1, 1, dtype=torch.bool)
    after = {"reward": zeros, "state_value": zeros, "done": ended, "terminated": ended}
    steps = {
        "observation": torch.eye(108)[[107] * 5, None],
        "task_state": torch.tensor(whole.product.batch.starts[[0, 0, 0, 0, 1]])[:, None],
        "state_value": zeros,
        "next": after,
    }
    whole.estimate_advantages(rollout := TensorDict(steps, [5, 1]))
    assert rollout["advantage"].flatten().tolist() == pytest.approx([0.05] * 4 + [0.1])
