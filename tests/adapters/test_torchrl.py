import gymnasium as gym
import pytest
import torch
from dial import ALPHABET, NOTHING, QUIT, TASKS, A, B, C, Changes, Summary, dial, label
from torchrl.envs import GymWrapper, SerialEnv, StepCounter, TransformedEnv
from torchrl.envs.utils import check_env_specs

from radzoo import Task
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


class NoInfo(gym.Wrapper):
    """TorchRL cannot read a vector environment's nested info."""

    def step(self, action):
        return *self.env.step(action)[:4], {}

    def reset(self, **settings):
        return self.env.reset(**settings)[0], {}


def vector(mode):
    envs = gym.vector.SyncVectorEnv([lambda: NoInfo(dial())] * 3, autoreset_mode=mode)
    return GymWrapper(envs, categorical_action_encoding=True)


def scripted(env, actions):
    script = iter(torch.tensor(actions))
    return env.rollout(
        len(actions), lambda td: td.set("action", next(script)), break_when_any_done=False
    )


@pytest.mark.parametrize("mode", [None, "SameStep", "Disabled"])
def test_partial_resets_and_truncation(mode):
    encoder = Summary().requires_grad_(False)
    base = vector(mode) if mode else SerialEnv(3, single)
    env = base.append_transform(StepCounter()).append_transform(
        TaskTransform(label, [TASKS[0]], encoder)
    )
    rollout = scripted(env, [[A, B, A], [C, A, NOTHING], [A, A, NOTHING], [A, C, NOTHING]])
    after = rollout["next"]
    assert after["reward"][..., 0].tolist() == [[0, 1, 0, 0], [-1, 0, 0, 1], [0, 0, 0, 0]]
    assert torch.equal(after["terminated"], after["reward"] != 0)
    assert after["truncated"][..., 0].nonzero().tolist() == [[2, 3]]
    assert torch.equal(after["done"], after["terminated"] | after["truncated"])
    vectors = encoder([TASKS[0], TASKS[0].advance("a")])
    stages = torch.tensor([[0, 1, 0, 1], [0, 0, 1, 1], [0, 1, 1, 1]])
    torch.testing.assert_close(rollout["task"], vectors[stages])
    assert rollout["observation"][..., 1].tolist() == [[0, 1, 0, 1], [0, 0, 1, 2], [0, 1, 2, 3]]
    assert torch.equal(rollout["step_count"][..., 0], rollout["observation"][..., 1].long())
    assert torch.equal(after["success"], after["reward"] > 0)
    assert torch.equal(after["violation"], after["reward"] < 0)


@pytest.mark.parametrize("nested", [False, True])
def test_a_task_and_a_same_step_environment_end_episodes_together(nested):
    transform = TaskTransform(label, [TASKS[1]], Summary())
    env = TransformedEnv(vector("SameStep"), transform, auto_unwrap=not nested)
    rollout = scripted(env, [[A, A, A], [B, QUIT, A], [A, B, A], [A, A, B]])
    assert rollout["observation"][..., 1].tolist() == [[0, 1, 0, 1], [0, 1, 0, 0], [0, 1, 2, 3]]
    after = rollout["next"]
    assert after["observation"][..., 1].tolist() == [[1, 2, 1, 2], [1, 2, 1, 1], [1, 2, 3, 4]]
    assert after["reward"][..., 0].tolist() == [[0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]


def test_endless_tasks_count_visits_and_each_member_has_its_own_labeller():
    patrol = Task.from_formula("G F a", ALPHABET)
    env = transformed(SerialEnv(2, single), [patrol], labeller=Changes(), visit_reward=0.5)
    after = scripted(env, [[A, A], [A, B], [A, A], [A, A], [A, B]])["next"]
    assert after["visits"][..., 0].tolist() == [[1, 1, 1, 1, 1], [1, 1, 2, 2, 0]]
    assert after["reward"][0, :, 0].tolist() == [0.5, 0, 0, 0, 0.5]


def test_a_labeller_may_take_the_environment():
    def late(observation, info, env):
        return "b" if env.unwrapped.time == 2 else None

    env = transformed(single(), [TASKS[1]], labeller=late)
    assert scripted(env, [A, A])["next", "reward"].flatten().tolist() == [0, 1]
    with pytest.raises(ValueError, match="members of a batch"):
        transformed(SerialEnv(2, single), labeller=late).reset()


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
