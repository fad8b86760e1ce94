import numpy as np
import torch

from radzoo.envs import Product, TokenWorld
from radzoo.modules.flat_adam import FlatAdam
from radzoo.nn import ConvPolicy
from radzoo.nn.actions import Categorical
from radzoo.rl.objective import ClippedObjective, Targets, make_targets
from radzoo.rl.rollout import collect
from radzoo.tasks import RADSampler, TaskBatch


def short_rollout():
    world, tasks = TokenWorld(max_steps=6), TaskBatch.of(RADSampler(max_stages=2).sample(9, 0))
    read = torch.zeros(len(tasks.outcomes), 128)
    return collect(
        Product(world, tasks, 8, 0), ConvPolicy(world, 32), read, 40, np.random.default_rng(0)
    )


def test_a_time_out_keeps_the_observation_that_it_stopped_at():
    rollout = short_rollout()
    assert rollout.truncated.any()
    assert len(rollout.observations.unique(dim=0)) == len(rollout.observations)
    for t, n in zip(*np.nonzero(~rollout.terminated), strict=True):
        before, after = rollout.observations[[rollout.views[t, n], rollout.next_views[t, n]], 1:]
        down, right = TokenWorld.directions[rollout.actions[t, n]]
        assert torch.equal(after, before.roll((-down, -right), (1, 2)))


def test_advantages_bootstrap_at_time_outs_only():
    torch.manual_seed(0)
    rollout, (values, next_values) = short_rollout(), torch.randn(2, 320, 1)
    targets = make_targets(rollout, Categorical(torch.zeros(320, 5)), values, next_values, 0.9, 0.8)
    now, after = values.view(40, 8).numpy(), next_values.view(40, 8).numpy()
    expected, carried = np.zeros((40, 8)), 0
    for t in reversed(range(40)):
        error = rollout.rewards[t] + 0.9 * after[t] * ~rollout.terminated[t] - now[t]
        ended = rollout.terminated[t] | rollout.truncated[t]
        expected[t] = carried = error + 0.9 * 0.8 * carried * ~ended
    np.testing.assert_allclose(targets.advantage.view(40, 8), expected, atol=1e-5)
    np.testing.assert_allclose(targets.value_target.view(40, 8), expected + now, atol=1e-5)


def test_the_traced_loss_has_the_gradient_of_the_papers_formula():
    torch.manual_seed(0)
    objective = ClippedObjective(Categorical, clip=0.2, entropy_coeff=0.01, value_coeff=0.5)
    for _ in range(3):  # later calls reuse the first one's trace
        logits, values = (
            torch.randn(64, 5, requires_grad=True),
            torch.randn(64, 1, requires_grad=True),
        )
        old = Targets(torch.randint(5, (64,)), -2 * torch.rand(64), *torch.randn(3, 64, 1))
        law = torch.distributions.Categorical(logits=logits)
        ratio = (law.log_prob(old.action) - old.action_log_prob).exp()
        advantage = ((old.advantage - old.advantage.mean()) / old.advantage.std())[:, 0]
        gain = torch.minimum(ratio * advantage, ratio.clamp(0.8, 1.2) * advantage)
        clipped = old.state_value + (values - old.state_value).clamp(-0.2, 0.2)
        error = torch.maximum((values - old.value_target) ** 2, (clipped - old.value_target) ** 2)
        loss = -gain.mean() + 0.5 * 0.5 * error.mean() - 0.01 * law.entropy().mean()
        expected = torch.autograd.grad(loss, (logits, values))
        torch.testing.assert_close(objective(logits, values, old), expected)


def test_flat_adam_is_adam_with_clipping():
    networks = []
    for _ in range(2):
        torch.manual_seed(0)
        networks.append(torch.nn.Sequential(torch.nn.Linear(4, 8), torch.nn.Linear(8, 1)))
    flat = FlatAdam(networks[0].parameters(), 0.01, eps=1e-2)
    plain = torch.optim.Adam(networks[1].parameters(), 0.01, eps=1e-2)
    for scale in (10, 0.01, 3):
        inputs = torch.randn(5, 4)
        flat.descend([scale * networks[0](inputs).square().mean()], None, 0.5, lambda g: g)
        plain.zero_grad()
        (scale * networks[1](inputs).square().mean()).backward()
        torch.nn.utils.clip_grad_norm_(networks[1].parameters(), 0.5)
        plain.step()
    torch.testing.assert_close(*(network.state_dict() for network in networks))
