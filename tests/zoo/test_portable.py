import numpy as np
import pytest
import torch

import radzoo
from radzoo import envs, nn
from radzoo.tasks import ReachAvoidSampler


def never(observation, info):
    return None


def cart_pole():
    return envs.GymWorld("CartPole-v1", never, ["a", "b", "c"])


CASES = [
    (nn.ConvPolicy, envs.TokenWorld),
    (nn.SymbolGridPolicy, envs.LetterWorld),
    (nn.GeneralPolicy, cart_pole),
    (nn.GeneralPolicy, envs.TokenWorld),
    (nn.ZonesPolicy, envs.ZonesWorld),
    (nn.FlatWorldPolicy, envs.FlatWorld),
    (nn.WarehousePolicy, envs.WarehouseWorld),
]


def new_agent(policy, world):
    torch.manual_seed(0)
    head = nn.OneStepHead(len(world.alphabet) if policy is nn.ConvPolicy else None)
    return nn.Agent(head, policy(world, head.dim))


def observed(world, count):
    """Observations after a few random steps, so that the robots are moving."""
    world.action_space.seed(0)
    with world.start(32) as copies:
        copies.reset(np.arange(32), np.random.default_rng(0))
        for _ in range(2):
            actions = [world.action_space.sample() for _ in range(32)]
            hybrid = isinstance(actions[0], tuple | dict)
            copies.step(np.fromiter(actions, object) if hybrid else np.array(actions))
        return copies.observe()[np.arange(count) % 32]


@pytest.mark.parametrize(("policy", "world"), CASES, ids=lambda part: part.__name__)
def test_an_onnx_policy_matches_torch_at_batches_of_1_and_512(policy, world, tmp_path):
    runtime = pytest.importorskip("onnxruntime")
    runtime.disable_telemetry_events()
    agent = new_agent(policy, world())
    radzoo.to_onnx(agent, tmp_path / "policy.onnx")
    assert [path.name for path in tmp_path.iterdir()] == ["policy.onnx"]
    assert b"portable.py" not in (tmp_path / "policy.onnx").read_bytes()
    session = runtime.InferenceSession(tmp_path / "policy.onnx")
    tasks = ReachAvoidSampler(agent.world.alphabet, max_stages=2).sample(7, seed=0)
    baked = radzoo.bake(tasks, agent)
    for count in (1, 512):
        chosen = np.arange(count) % len(tasks)
        observations = observed(agent.world, count)
        inputs = {
            "observations": observations,
            "vectors": baked["vectors"][baked["starts"][chosen]],
        }
        expected = agent(observations, [tasks[place] for place in chosen])
        for found, wanted in zip(session.run(["logits", "values"], inputs), expected, strict=True):
            np.testing.assert_allclose(found, wanted.detach(), rtol=1e-4, atol=1e-5)


def test_a_saved_program_takes_any_batch_over_other_names(tmp_path):
    agent = new_agent(nn.ZonesPolicy, envs.ZonesWorld())
    torch.export.save(radzoo.to_program(agent, n_names=6), tmp_path / "policy.pt2")
    program = torch.export.load(tmp_path / "policy.pt2").module()
    assert all(weights.requires_grad for weights in agent.parameters())
    for count in (1, 512):
        tasks = ReachAvoidSampler(6, max_stages=1).sample(count, seed=0)
        observations = torch.rand(count, 5 + 16 * 6)
        found = program(observations, agent.head(tasks))
        torch.testing.assert_close(found, agent(observations, tasks))


def test_what_cannot_be_exported_is_named():
    with pytest.raises(ValueError, match="PlanningPolicy runs compiled code"):
        radzoo.to_program(radzoo.load("grid-agent-v1"))
    with pytest.raises(ValueError, match="not a OneStepHead"):
        radzoo.to_program(nn.OneStepHead())
    with pytest.raises(ValueError, match="reads 3 names, not 4"):
        radzoo.to_program(new_agent(nn.GeneralPolicy, cart_pole()), n_names=4)
