import numpy as np
import torch
from lightning import Trainer
from torch import nn

from radzoo.datamodules import TaskData
from radzoo.envs.bisimulation_game import BisimulationGame
from radzoo.modules import Bisimulation
from radzoo.nn import RadEncoder, TaskEncoder
from radzoo.tasks import RADSampler, TaskBatch

SAMPLER = RADSampler(4, max_stages=2)


class FirstRow(TaskEncoder):
    """A user's encoder, which declares only what the base class asks for."""

    dim = 8

    def __init__(self):
        super().__init__()
        self.linear = nn.Linear(4, self.dim)

    def embed(self, tasks):
        batch = TaskBatch.of(tasks)
        return self.linear(self.tensor(batch.effects[batch.starts]))


def fit(encoder, iterations):
    module = Bisimulation(encoder, iterations * 64, learning_rate=0.02, batch_size=16, updates=4)
    options = {"logger": False, "enable_checkpointing": False, "enable_progress_bar": False}
    trainer = Trainer(accelerator="cpu", limit_val_batches=0, **options)
    trainer.fit(module, TaskData(sampler=SAMPLER, pool_size=64))


@torch.no_grad()
def errors(encoder):
    """On unseen tasks: the errors of the distance, and of the symbols' effects."""
    first, second = SAMPLER.sample(200, seed=1), SAMPLER.sample(200, seed=2)
    values = BisimulationGame.between(first, second).values(0.3).max(1)
    misfit = np.mean((encoder.distance(first, second).numpy() - 0.6 * values) ** 2)
    losses = Bisimulation(encoder).losses(TaskBatch.of(first), np.random.default_rng(0))
    return np.array([misfit, losses["effect"]])


def test_it_learns_the_games_value_and_the_symbols_effects():
    torch.manual_seed(0)
    encoder = RadEncoder(n_symbols=4, dim=12, width=16, heads=2, attention_width=4)
    before = errors(encoder)
    fit(encoder, 25)
    assert (errors(encoder) < before * [0.9, 0.25]).all()


def test_it_trains_a_users_own_encoder():
    torch.manual_seed(0)
    encoder = FirstRow()
    before = encoder.linear.weight.detach().clone()
    fit(encoder, 2)
    assert not torch.equal(encoder.linear.weight, before)
