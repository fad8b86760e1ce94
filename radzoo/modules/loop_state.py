"""Reads and adjusts what a checkpoint records of Lightning's loops and optimisers."""

from typing import Any

from lightning import LightningModule
from torch import Tensor
from torch.optim import Optimizer

from radzoo.zoo.runs import SECTION

Checkpoint = dict[str, Any]


def finished_iterations(checkpoint: Checkpoint) -> int:
    """How many epochs had run their last batch, from whichever hook the checkpoint was saved."""
    epochs = checkpoint["loops"]["fit_loop"]["epoch_progress"]["total"]
    return epochs["started"] if _after_last_batch(checkpoint) else epochs["processed"]


def close_iteration(checkpoint: Checkpoint, iterations: int) -> None:
    """Marks a checkpoint from after an epoch's last batch as lying between two epochs.

    Lightning restarts differently from each hook that saves, and from some it skips an epoch or
    that epoch's opening hooks. From between two epochs it goes on as if it had never stopped.
    """
    if not _after_last_batch(checkpoint):
        return
    loop = checkpoint["loops"]["fit_loop"]
    epochs = loop["epoch_progress"]
    batches = loop["epoch_loop.batch_progress"]
    for span in ("total", "current"):
        epochs[span] = dict.fromkeys(epochs[span], iterations)
    batches["total"] = dict.fromkeys(batches["total"], batches["total"]["ready"])
    batches["current"] = dict.fromkeys(batches["current"], 0)
    batches["is_last_batch"] = False


def upgrade_optimizers(checkpoint: Checkpoint, module: LightningModule) -> None:
    """Fits the optimisers in a checkpoint of 0.2.0 or earlier to those of today's modules.

    Those releases had no schedulers, kept PPO's and the encoders' Adam as one flat vector, and
    counted iterations in `global_step`. A user's own module, which has not changed, is left alone.
    """
    schedules = module.trainer.lr_scheduler_configs
    if checkpoint["lr_schedulers"] or not schedules:
        return
    states = checkpoint["optimizer_states"]
    updates = max(int(each.get("step", 0)) for saved in states for each in saved["state"].values())
    for config in schedules:
        schedule: Any = config.scheduler
        per_update = config.interval == "step"
        schedule.last_epoch = updates if per_update else checkpoint[SECTION]["iteration"]
        for group, factor in zip(schedule.optimizer.param_groups, schedule.lr_lambdas, strict=True):
            group["lr"] = group["initial_lr"] * factor(schedule.last_epoch)
    for optimizer, saved in zip(module.trainer.optimizers, states, strict=True):
        groups = optimizer.state_dict()["param_groups"]
        if len(saved["param_groups"][0]["params"]) == 1 < len(groups[0]["params"]):
            saved["state"] = _unflattened(saved["state"][0], optimizer, checkpoint, module)
        saved["param_groups"] = groups
    counts = checkpoint["loops"]["fit_loop"]["epoch_loop.manual_optimization.optim_step_progress"]
    counts["total"] = dict.fromkeys(counts["total"], updates * len(states))


def _unflattened(
    flat: dict[str, Tensor], optimizer: Optimizer, checkpoint: Checkpoint, module: LightningModule
) -> dict[int, dict[str, Tensor]]:
    """Adam's state for each parameter. The vector ran over the trainable ones in stored order."""
    named = dict(module.named_parameters(remove_duplicate=False))
    stored = dict.fromkeys(named[name] for name in checkpoint["state_dict"] if name in named)
    trained = [weights for weights in stored if weights.requires_grad]
    sizes = [weights.numel() for weights in trained]
    if sum(sizes) != len(flat["exp_avg"]):
        raise ValueError("the checkpoint's run trained other parts of the model than this one does")
    places = {weights: i for i, weights in enumerate(optimizer.param_groups[0]["params"])}
    state = {places[weights]: {"step": flat["step"].clone()} for weights in trained}
    for moment in ("exp_avg", "exp_avg_sq"):
        for weights, part in zip(trained, flat[moment].split(sizes), strict=True):
            # Fused Adam needs each moment laid out in memory as its parameter is.
            state[places[weights]][moment] = weights.detach().clone().copy_(part.view_as(weights))
    return state


def _after_last_batch(checkpoint: Checkpoint) -> bool:
    batches = checkpoint["loops"]["fit_loop"]["epoch_loop.batch_progress"]
    counts = batches["current"]
    return batches["is_last_batch"] and counts["processed"] == counts["ready"]
