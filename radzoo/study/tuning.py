"""Fine-tunes a task encoder on a user's own automata, and finds out whether that helped."""

from copy import deepcopy
from typing import Any

import numpy as np
import torch
from lightning import Trainer

from radzoo.datamodules import TaskData
from radzoo.modules import Bisimulation, GuardPretraining
from radzoo.modules.launcher.process_state import training_state
from radzoo.nn import GuardEncoder, TaskEncoder
from radzoo.storage import PathLike
from radzoo.study.tuning_report import Exam, TuningReport
from radzoo.tasks import TaskBatch, TaskSet
from radzoo.tasks.specification import Specification
from radzoo.zoo.loading import load

FEWEST_HELD_OUT = 10
MOST_HELD_OUT = 200


def fine_tune(
    encoder: TaskEncoder | PathLike,
    tasks: Any,
    total_steps: int = 10_000,
    learning_rate: float = 1e-3,
    held_out: float = 0.25,
    seed: int = 0,
) -> tuple[TaskEncoder, TuningReport]:
    """Goes on with an encoder's pretraining on some tasks, and examines it on the others.

    Args:
        encoder: An encoder, which is left as it is, or a name for `radzoo.load`.
        tasks: A list or a `TaskSet`, of the kinds that the encoder reads.
        total_steps: How many tasks to train on, counting repeats.
        learning_rate: Adam's step size, which falls to 2% by the end.
        held_out: The share of the tasks that is kept for the report, up to 200 of them. No
            training task can become one of those.
        seed: Fixes the split, the training and the report.

    Returns:
        The fine-tuned copy, frozen, and the report that compares it with the original.
    """
    original = encoder if isinstance(encoder, torch.nn.Module) else load(encoder)
    if not isinstance(original, TaskEncoder) or not list(original.parameters()):
        raise ValueError(f"a {type(original).__name__} is not a task encoder with weights to tune")
    rng = np.random.default_rng(seed)
    training, kept = _split(
        tasks if isinstance(tasks, TaskSet) else TaskSet.of(tasks), held_out, rng
    )
    tuned = deepcopy(original).requires_grad_()
    with training_state():
        torch.manual_seed(seed)
        module = _pretraining(tuned, total_steps, learning_rate)
        exam = Exam(training, kept, module.discount, rng)
        before = exam.errors(tuned.eval())
        trainer = Trainer(
            accelerator=original.device.type,
            devices=1,
            limit_val_batches=0,
            logger=False,
            enable_checkpointing=False,
            enable_progress_bar=False,
            enable_model_summary=False,
        )
        trainer.fit(module.train(), TaskData(train=training))
    if not all(weights.isfinite().all() for weights in tuned.parameters()):
        raise ValueError("fine-tuning diverged: lower the learning rate")
    tuned.to(original.device).requires_grad_(False).eval()
    return tuned, TuningReport.of(before, exam.errors(tuned), len(training))


def _pretraining(
    encoder: TaskEncoder, total_steps: int, learning_rate: float
) -> Bisimulation | GuardPretraining:
    """The module that trains this kind of encoder."""
    schedule: dict[str, Any] = {"learning_rate": learning_rate, "anneal_steps": total_steps}
    if isinstance(encoder, GuardEncoder):
        return GuardPretraining(encoder, total_steps, **schedule)
    # The warm-up lasts ten iterations, so these are short.
    return Bisimulation(encoder, total_steps, batch_size=32, updates=2, **schedule)


def _split(
    tasks: TaskSet, share: float, rng: np.random.Generator
) -> tuple[list[Specification], list[Specification]]:
    """The distinct tasks to train on, and those to hold out, which remain of no other."""
    if not 0 < share < 1:
        raise ValueError(f"held_out is a share above 0 and below 1, not {share}")
    given = TaskBatch.of(tasks.tasks)
    distinct = [task for task in dict.fromkeys(given) if not task.trivial]
    remaining = {rest for task in distinct for rest in task.remainders() if rest != task}
    free = [task for task in distinct if task not in remaining]
    count = min(int(share * len(distinct)), len(free), MOST_HELD_OUT)
    if count < FEWEST_HELD_OUT:
        raise ValueError(
            f"a report needs {FEWEST_HELD_OUT} held-out tasks that no other task can become, and "
            f"these {len(distinct)} distinct ones give {count}: add tasks, or raise held_out"
        )
    kept = [free[place] for place in rng.permutation(len(free))[:count]]
    banned = set(kept)
    return [task for task in distinct if task not in banned], kept
