import pytest
import torch
from dial import NOTHING, TASKS, A, B, C, Summary, dial, label
from torchrl.envs import GymWrapper, SerialEnv, TransformedEnv
from torchrl.envs.utils import check_env_specs

from radzoo.adapters.torchrl import TaskTransform


def single():
    return GymWrapper(dial(), categorical_action_encoding=True)


def transformed(base, tasks=TASKS, encoder=None, labeller=label, **options):
    return TransformedEnv(base, TaskTransform(labeller, tasks, encoder or Summary(), **options))


@pytest.mark.parametrize(
    "make",
    [
        lambda: transformed(single()),
        lambda: transformed(SerialEnv(2, single)),
        lambda: SerialEnv(2, lambda: transformed(single())),
    ],
)
def test_passes_the_checker(make):
    env = make()
    check_env_specs(env)
    assert env.rollout(12, break_when_any_done=False)["task"].shape == (*env.batch_size, 12, 4)


def test_partial_resets_and_truncation():
    encoder = Summary().requires_grad_(False)
    env = transformed(SerialEnv(3, single), [TASKS[0]], encoder)
    script = iter(torch.tensor([[A, B, A], [C, A, NOTHING], [A, A, NOTHING], [A, C, NOTHING]]))
    rollout = env.rollout(4, lambda td: td.set("action", next(script)), break_when_any_done=False)
    after = rollout["next"]
    assert after["reward"][..., 0].tolist() == [[0, 1, 0, 0], [-1, 0, 0, 1], [0, 0, 0, 0]]
    assert torch.equal(after["terminated"], after["reward"] != 0)
    assert after["truncated"][..., 0].nonzero().tolist() == [[2, 3]]
    assert torch.equal(after["done"], after["terminated"] | after["truncated"])
    vectors = encoder([TASKS[0], TASKS[0].advance("a")])
    stages = torch.tensor([[0, 1, 0, 1], [0, 0, 1, 1], [0, 1, 1, 1]])
    torch.testing.assert_close(rollout["task"], vectors[stages])
    assert rollout["observation"][..., 1].tolist() == [[0, 1, 0, 1], [0, 0, 1, 2], [0, 1, 2, 3]]


def test_tasks_follow_the_seed_or_else_torchs():
    def drawn(torch_seed, seed=None):
        env = transformed(single(), encoder=encoder, seed=seed)
        torch.manual_seed(torch_seed)
        return [env.reset()["task"].tolist() for _ in range(12)]

    encoder = Summary()
    assert drawn(0) == drawn(0) != drawn(1)
    assert drawn(0, seed=3) == drawn(1, seed=3) != drawn(0, seed=4)


def test_mistakes_are_named():
    with pytest.raises(ValueError, match="unknown symbol 'z'"):
        transformed(single(), labeller=lambda *_: "z").rollout(2)
    with pytest.raises(ValueError, match="observation_key"):
        check_env_specs(transformed(single(), observation_key="pixels"))
