"""The contract of `Policy`, over every subclass in radzoo and each sample world that it accepts."""

import importlib
import inspect
import pkgutil
from copy import deepcopy
from functools import partial

import numpy as np
import pytest
import torch
from gymnasium import spaces
from torch.distributions import kl_divergence
from walking import ACTIONS, Line

import radzoo.envs
import radzoo.nn
from radzoo.envs import TokenWorld, World
from radzoo.envs.actions import to_actions
from radzoo.nn import GeneralPolicy, Policy, SymbolGridPolicy
from radzoo.nn.actions import action_distribution, n_outputs
from radzoo.zoo.architectures import build, to_spec

TASK_DIM = 40


def subclasses(base, package):
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        importlib.import_module(module.name)
    found = [base]
    for cls in found:
        found += cls.__subclasses__()
    return sorted({c for c in found[1:] if c.__module__.startswith("radzoo.")}, key=str)


def sample_worlds():
    """Every world that can be made with no arguments, and some with other kinds of action."""
    for cls in subclasses(World, radzoo.envs):
        parameters = inspect.signature(cls).parameters.values()
        if not inspect.isabstract(cls) and all(p.default is not p.empty for p in parameters):
            yield cls()
    yield from map(Line, ACTIONS)


@pytest.fixture(params=subclasses(Policy, radzoo.nn), ids=lambda cls: cls.__name__)
def cases(request):
    """The policy in each world that it does not refuse, with six observations and task vectors."""
    torch.manual_seed(0)
    found = []
    for world in sample_worlds():
        try:
            policy = request.param(world, TASK_DIM)
        except ValueError:
            continue
        copies = world.start(6)
        copies.reset(np.arange(6), np.random.default_rng(0))
        shape = (6, len(world.alphabet), TASK_DIM) if policy.per_symbol else (6, TASK_DIM)
        found.append((policy, copies.observe(), torch.randn(shape)))
    assert found, "no sample world suits this policy"
    return found


def outputs(policy, observations, vectors):
    return policy(policy.see(policy.tensor(observations)), policy.read(policy.tensor(vectors)))


def test_each_row_depends_on_its_own_inputs_alone(cases):
    for policy, observations, vectors in cases:
        logits, values = outputs(policy, observations, vectors)
        assert logits.shape == (6, policy.n_outputs)
        assert values.shape == (6, 1)
        torch.testing.assert_close(
            outputs(policy, observations[4:5], vectors[4:5]),
            (logits[4:5], values[4:5]),
            atol=1e-4,
            rtol=1e-4,
        )
        assert not torch.equal(values, outputs(policy, observations, vectors.flip(0))[1])


def test_joining_leaves_the_features_as_they_were(cases):
    for policy, observations, vectors in cases:
        policy.eval()
        with torch.no_grad():
            features = (policy.see(policy.tensor(observations)), policy.read(vectors))
            before = deepcopy(features)
            assert torch.equal(policy.logits(*features), policy(*features)[0])
        torch.testing.assert_close(features, before, atol=0, rtol=0)


def test_it_runs_under_vmap_as_torchrls_advantages_need(cases):
    if not cases[0][0].traceable:
        pytest.skip("it runs a compiled search, so TorchRL needs deactivate_vmap=True")
    for policy, observations, vectors in cases:
        pairs = [policy.tensor(each).unflatten(0, (2, 3)) for each in (observations, vectors)]
        values = torch.vmap(partial(outputs, policy))(*pairs)[1].flatten(0, 1)
        expected = outputs(policy, observations, vectors)[1]
        torch.testing.assert_close(values, expected, atol=1e-4, rtol=1e-4)


def test_every_weight_gets_a_finite_gradient(cases):
    for policy, observations, vectors in cases:
        logits, values = outputs(policy, observations, vectors)
        distribution = policy.distribution(logits)
        (distribution.log_prob(distribution.sample()).sum() + values.sum()).backward()
        assert all(weights.grad.isfinite().all() for weights in policy.parameters())


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64, torch.bfloat16])
def test_it_chooses_actions_of_its_world_at_any_precision(cases, dtype):
    for policy, observations, vectors in cases:
        expected = outputs(policy, observations, vectors)[1]
        logits, values = outputs(policy.to(dtype), observations, vectors)
        assert values.dtype == dtype
        torch.testing.assert_close(values.float(), expected, atol=0.1, rtol=0.1)
        world = policy.world
        for rng in (None, np.random.default_rng(0)):
            actions = world.to_actions(policy.distribution(logits).draw(rng))
            assert len(actions) == 6
            assert all(map(world.action_space.contains, actions))


def test_it_is_rebuilt_from_plain_data_and_takes_its_own_worlds_observations(cases):
    for policy, observations, vectors in cases:
        twin = build(to_spec(policy), trust=[type(policy), type(policy.world)])
        twin.load_state_dict(policy.state_dict())
        both = [outputs(each, observations, vectors) for each in (policy, twin)]
        torch.testing.assert_close(*both, atol=0, rtol=0)
        space = policy.space_for(observations.shape[1:], len(policy.world.alphabet))
        assert space.contains(observations[0])


def test_no_float64_goes_to_the_device():
    policy = GeneralPolicy(Line(), TASK_DIM).to("meta")
    assert policy.tensor(np.zeros((2, 1))).dtype == torch.float32
    assert torch.float64 not in {buffer.dtype for buffer in policy.buffers()}


def test_half_precision_tells_hundreds_of_symbols_apart():
    world = TokenWorld(n_tokens=300, size=18, copies=1)
    copies = world.start(1)
    copies.reset(np.arange(1), np.random.default_rng(0))
    policy = SymbolGridPolicy(world, TASK_DIM).bfloat16()
    with torch.autocast("cpu"):
        assert policy.see(policy.tensor(copies.observe())).unique().tolist() == [*range(301)]


def test_running_statistics_are_those_of_all_that_was_seen_and_are_saved():
    policy = GeneralPolicy(Line(), TASK_DIM, normalize=True)
    seen = 100 + 7 * torch.randn(50, 1, generator=torch.Generator().manual_seed(0))
    for part in seen.split([5, 30, 15]):
        policy.update_statistics(part)
    twin = build(to_spec(policy), trust=[Line])
    twin.load_state_dict(policy.state_dict())
    expected = policy.from_observation((seen - seen.mean()) / seen.std(correction=0))
    torch.testing.assert_close(twin.see(seen), expected, atol=1e-4, rtol=1e-4)


def test_a_hybrid_action_is_its_parts_side_by_side():
    space = spaces.Dict({"a": spaces.Discrete(3, start=1), "b": spaces.Box(0, 10, (2,))})
    torch.manual_seed(0)
    first, second = torch.randn(2, 5, n_outputs(space))

    def parts(logits):
        normal = torch.distributions.Normal(logits[:, 3:5], 0.02 + logits[:, 5:].sigmoid())
        return torch.distributions.Categorical(logits=logits[:, :3]), normal

    hybrid = action_distribution(first, space)
    choice, normal = parts(first)
    raw = hybrid.sample()
    expected = choice.log_prob(raw[:, 0]) + normal.log_prob(raw[:, 1:]).sum(1)
    torch.testing.assert_close(hybrid.log_prob(raw), expected)
    torch.testing.assert_close(hybrid.entropy(), choice.entropy() + normal.entropy().sum(1))
    divergences = list(map(kl_divergence, parts(first), parts(second)))
    torch.testing.assert_close(
        kl_divergence(hybrid, action_distribution(second, space)),
        divergences[0] + divergences[1].sum(1),
    )
    np.testing.assert_array_equal(hybrid.draw(None), hybrid.mode)
    (action,) = to_actions(space, np.array([[2, 0, 7]], np.float32))
    assert action["a"] == 3
    assert action["b"].tolist() == [5, 10]


def test_an_action_that_is_ruled_out_leaves_the_gradient_finite():
    logits = torch.tensor([[0.0, 1.0, -torch.inf]], requires_grad=True)
    entropy = action_distribution(logits, spaces.Discrete(3)).entropy()
    assert entropy.item() == pytest.approx(0.5822, abs=1e-4)
    assert torch.autograd.grad(0.01 * entropy.sum(), logits)[0].isfinite().all()


def test_other_action_spaces_are_refused():
    with pytest.raises(ValueError, match="actions must be Discrete, a Box"):
        n_outputs(spaces.Tuple([spaces.Discrete(2), spaces.Text(3)]))
