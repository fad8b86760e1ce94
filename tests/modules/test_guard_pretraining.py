import numpy as np
import torch
from lightning import Trainer

from radzoo import Task
from radzoo.datamodules import TaskData
from radzoo.modules import GuardPretraining
from radzoo.nn import GuardEncoder
from radzoo.nn.guard_encoder import READINGS
from radzoo.tasks import GuardSampler, MixedSampler, RADSampler, TaskBatch

SAMPLER = MixedSampler([GuardSampler(propositions=4, max_stages=3), RADSampler(4, max_stages=3)])


def test_a_lesson_holds_each_stages_roles():
    task = Task.from_formula("F (a & F (b & F c))", propositions=list("abc"))
    module = GuardPretraining(GuardEncoder(), twin_share=0)
    lesson = module.lesson(TaskBatch.of([task]), np.random.default_rng(0))
    readings = lesson.readings[lesson.graph.nodes_at(np.array([0]))[0]]
    wanted = readings[:, [READINGS.index(("wanted", stage)) for stage in (1, 2, 3)]]
    assert torch.equal(wanted, torch.eye(3))


def test_it_learns_the_readings_of_unseen_tasks():
    torch.manual_seed(0)
    encoder = GuardEncoder(width=32, move_width=8, rounds=2, horizon=3)
    module = GuardPretraining(encoder, 160, learning_rate=0.01, batch_size=16, batches=2, passes=8)
    rng = np.random.default_rng(1)
    unseen = module.lesson(SAMPLER.draw(40, rng), rng)
    options = {"logger": False, "enable_checkpointing": False, "enable_progress_bar": False}
    trainer = Trainer(accelerator="cpu", limit_val_batches=0, **options)
    trainer.fit(module, TaskData(sampler=SAMPLER, pool_size=32))
    # The best constant answer leaves all the variance.
    assert module.losses(unseen)["readings"] < 0.5 * unseen.readings.var(0).sum()
