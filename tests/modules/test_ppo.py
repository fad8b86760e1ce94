from functools import partial

import numpy as np
import pytest
import torch
from lightning import Trainer, seed_everything
from torchrl.collectors import Collector
from torchrl.objectives import A2CLoss, ClipPPOLoss, KLPENPPOLoss
from torchrl.objectives.value import GAE
from walking import ACTIONS, NAMES, Line, Sizes

import radzoo
from radzoo import RewardMachine, Task
from radzoo.datamodules import TaskData
from radzoo.envs import TokenWorld
from radzoo.envs.torchrl_env import ProductEnv
from radzoo.modules import PPO
from radzoo.nn import Agent, GeneralPolicy
from radzoo.rl.evaluation import run_episodes
from radzoo.rl.objective import ClippedLoss
from radzoo.tasks import AllOf, RADSampler

SMALL = {"n_envs": 16, "rollout_steps": 8, "epochs": 2, "minibatches": 2, "evaluation_episodes": 50}
POLICY = partial(GeneralPolicy, per_symbol=False, hidden=16)


def task(formula):
    return Task.from_formula(formula, propositions=NAMES)


# A random walk fails the first of these two times in three, and the second one time in two.
BOTH_WAYS = [task("!left U far"), task("!near U left")]


def fit(tasks=BOTH_WAYS, iterations=1, world=None, precision="32-true", ckpt=None, **settings):
    seed_everything(0, verbose=False)
    settings = SMALL | {"policy": POLICY, "learning_rate": 0.01, "gamma": 0.9} | settings
    module = PPO(Sizes(), world or Line(), **settings)
    off = dict.fromkeys(["logger", "enable_checkpointing", "enable_progress_bar"], False)
    trainer = Trainer(
        accelerator="cpu",
        max_epochs=iterations,
        precision=precision,
        limit_val_batches=0,
        enable_model_summary=False,
        **off,
    )
    data = tasks if isinstance(tasks, TaskData) else TaskData(train=tasks)
    trainer.fit(module, datamodule=data, ckpt_path=ckpt)
    return module


def logged(module, name):
    return module.trainer.callback_metrics[name].item()


@pytest.mark.parametrize("actions", ACTIONS)
def test_it_learns_with_every_kind_of_action(actions):
    assert logged(fit(world=Line(actions)), "train/success") < 0.6
    assert logged(fit(world=Line(actions), iterations=25), "train/success") > 0.9


@pytest.mark.parametrize(
    "loss", [ClipPPOLoss, "torchrl.objectives.KLPENPPOLoss", partial(A2CLoss, functional=False)]
)
def test_it_learns_with_torchrls_own_losses(loss):
    module = fit(iterations=20, loss=loss)
    assert logged(module, "train/success") > 0.9
    assert not isinstance(module.loss, ClippedLoss)
    assert all(key.startswith("model.") for key in module.state_dict())


def test_it_learns_with_no_decay_of_advantages():
    assert logged(fit(iterations=20, gae_lambda=0.0), "train/success") > 0.9


def test_it_learns_a_compound():
    both = AllOf(task("!left U far"), task("F (near & X far)"))
    assert logged(fit([both]), "train/success") < 0.6
    assert logged(fit([both], iterations=25), "train/success") > 0.9


def test_it_learns_an_endless_task_and_is_paid_for_each_visit():
    assert logged(fit([task("G F far")]), "train/visits") < 3
    module = fit([task("G F far")], iterations=15, visit_reward=0.25)
    assert logged(module, "train/visits") > 6.5  # 7 is the most
    assert logged(module, "train/return") == pytest.approx(logged(module, "train/visits") / 4)
    assert "train/success" not in module.trainer.callback_metrics


def test_it_learns_a_reward_machines_own_rewards(tmp_path):
    path = tmp_path / "machine.txt"
    edges = [(1, "left", 0.25), (1, "far", 0.75), (0, "True", 0)]
    lines = [f"(0,{to},'{guard}',ConstantRewardFunction({pay}))" for to, guard, pay in edges]
    path.write_text("\n".join(["0", "[1]", *lines]))
    machine = RewardMachine.read(path, propositions=NAMES)
    assert logged(fit([machine]), "train/return") < 0.55
    assert 0.7 < logged(fit([machine], iterations=20), "train/return") <= 0.75


def test_shaping_is_off_unless_asked_for_and_pays_for_progress():
    def halfway_rewards(**settings):
        rollout = fit([task("F (near & X F wall)")], **settings).collector.collect(8)
        return rollout["next", "reward"]

    assert not halfway_rewards().any()
    assert halfway_rewards(shaping=1.0).max() > 0.1


@pytest.mark.parametrize("actions", ["discrete", "tuple"])
def test_the_default_loss_is_torchrls_with_the_authors_settings(actions):
    module = fit(world=Line(actions), value_coeff=0.7, entropy_coeff=0.05, clip=0.1)
    rollout = module.collector.collect(8)
    module.estimate_advantages(rollout)
    steps = rollout.reshape(-1)
    for key in ("action_log_prob", "state_value"):  # so that some are clipped on each side
        steps[key] = steps[key] + 0.2 * torch.randn_like(steps[key])
    stock = ClipPPOLoss(
        module.loss.actor_network,
        module.loss.critic_network,
        clip_epsilon=0.1,
        clip_value=True,
        entropy_coeff=0.05,
        critic_coeff=0.7 / 2,
        loss_critic_type="l2",
        normalize_advantage=True,
    )
    ours, theirs = module.loss(steps), stock(steps)
    assert 0.3 < ours["clip_fraction"] < 0.9
    torch.testing.assert_close(ours.to_dict(), theirs.select(*module.loss.out_keys).to_dict())
    for key in ("loss_objective", "loss_critic", "loss_entropy"):
        gradients = [
            torch.autograd.grad(
                terms[key], [*module.parameters()], retain_graph=True, materialize_grads=True
            )
            for terms in (ours, theirs)
        ]
        torch.testing.assert_close(*gradients)


def test_advantages_bootstrap_at_time_outs_only():
    module = fit(world=Line(max_steps=3), gae_lambda=0.8)
    module.model.policy.actor[-1].weight.data.zero_()
    rollout = module.collector.collect(20)
    module.estimate_advantages(rollout)
    after = rollout["next"]
    assert after["truncated"].any()
    assert after["terminated"].any()
    errors = after["reward"] + 0.9 * after["state_value"] * ~after["terminated"]
    errors -= rollout["state_value"]
    carried = 0
    for t in reversed(range(20)):
        carried = errors[:, t] + 0.9 * 0.8 * carried * ~after["done"][:, t]
        torch.testing.assert_close(rollout["advantage"][:, t], carried)
    torch.testing.assert_close(
        rollout["value_target"], rollout["advantage"] + rollout["state_value"]
    )


@pytest.mark.parametrize("precision", ["64-true", "bf16-true", "bf16-mixed"])
def test_hybrid_actions_and_a_stock_loss_learn_at_every_precision(precision):
    module = fit(world=Line("tuple"), iterations=25, precision=precision, loss=ClipPPOLoss)
    assert logged(module, "train/success") > 0.85


def test_resuming_is_exact_within_a_kept_pool_and_with_a_loss_that_adapts(tmp_path):
    def run(iterations, ckpt=None):
        seed_everything(0, verbose=False)
        data = TaskData(pool_size=8, pool_iterations=3)
        policy = partial(POLICY, normalize=True)
        settings = {"policy": policy, "loss": KLPENPPOLoss, "action_repeat": 2}
        return fit(data, iterations, TokenWorld(), ckpt=ckpt, **settings)

    whole = run(7)
    for first in (1, 4):
        run(first).trainer.save_checkpoint(tmp_path / "first.ckpt")
        second = run(7, tmp_path / "first.ckpt")
        torch.testing.assert_close(second.state_dict(), whole.state_dict(), atol=0, rtol=0)
        assert second.statistics.means == whole.statistics.means
        assert second.steps_done == 7 * 16 * 8 * 2


def test_training_alone_cuts_episodes_off_early():
    module = fit([task("G F far")], world=Line(max_steps=7), episode_steps=3)
    assert logged(module, "train/steps") == 3
    assert set(run_episodes(module.model, [task("G F far")], 10).steps) == {7}
    with pytest.raises(ValueError, match="episode_steps must be positive"):
        fit(episode_steps=0)


def test_a_config_replaces_the_loss(radzoo_cli):
    small = [f"--model.{name}={value}" for name, value in SMALL.items()]
    loss = ["--model.loss={class_path: torchrl.objectives.KLPENPPOLoss, init_args: {beta: 3.0}}"]
    radzoo_cli("fit", "--config=ppo-rad", "--model.total_steps=128", *small, *loss)
    radzoo_cli("export", "runs/ppo-rad", "--to", "agent")
    saved = torch.load("runs/ppo-rad/version_0/checkpoints/last.ckpt")
    assert saved["radzoo"]["ranks"][0]["progress"]["loss"]["beta"].item() in {
        3 * 2.0**n for n in range(-4, 5)
    }
    message = radzoo_cli("fit", "--config=ppo-rad", "--model.clip=0.1", *loss, fails=True)
    assert "clip is a setting of the default loss" in message


@pytest.mark.parametrize(
    ("loss", "cause"),
    [
        ("torchrl.objectives.Nothing", "cannot import the loss"),
        ("torch.nn.MSELoss", "not a TorchRL LossModule"),
        ({"init_args": {}}, "a class_path with init_args"),
        ({"class_path": "torchrl.objectives.ClipPPOLoss", "init_args": {"clip": 1}}, "'clip'"),
    ],
)
def test_a_misnamed_loss_or_argument_is_refused(loss, cause):
    with pytest.raises(ValueError, match=cause):
        PPO(Sizes(), Line(), POLICY, loss=loss)


def test_named_sets_are_scored_apart_and_overlap_with_training_is_reported():
    sets = {"seen": BOTH_WAYS[:1], "impossible": [task("F wall")]}
    data = TaskData(train=BOTH_WAYS, val=sets)
    module = fit(data, iterations=20)
    module.trainer.limit_val_batches = 1
    (scores,) = module.trainer.validate(module, datamodule=data, verbose=False)
    assert scores["val/seen/success"] > 0.9
    assert scores["val/impossible/success"] == 0
    assert scores["val/success"] == pytest.approx(scores["val/seen/success"] / 2)
    with pytest.warns(UserWarning, match="1 of the 2 test tasks are also training tasks"):
        (scores,) = module.trainer.test(module, datamodule=data, verbose=False)
    assert scores["test/seen_in_training"] == 0.5


def collected(agent, tasks, frames):
    env = ProductEnv(agent.world, tasks, n_envs=16, encoder=agent, seed=0)
    policy = agent.tensordict_module()
    settings = {"frames_per_batch": frames, "auto_register_policy_transforms": False}
    return policy, next(iter(Collector(env, policy, **settings)))


def test_a_released_agent_succeeds_in_torchrls_collector():
    _, steps = collected(radzoo.load("token-agent-v1"), RADSampler(max_stages=3), 640)
    assert steps["next", "done"].sum() > 40
    assert steps["next", "reward"][steps["next", "done"]].mean() > 0.8


@pytest.mark.parametrize("actions", ACTIONS)
def test_torchrls_collector_advantages_and_loss_train_an_agent_by_themselves(actions):
    torch.manual_seed(0)
    agent = Agent(Sizes(), POLICY(Line(actions), Sizes.dim))
    policy, steps = collected(agent, BOTH_WAYS, 128)
    with torch.no_grad():
        GAE(gamma=0.9, lmbda=0.9, value_network=policy.critic)(steps)
    terms = ClipPPOLoss(policy.actor, policy.critic)(steps.reshape(-1))
    assert terms["kl_approx"].abs() < 1e-6  # the log-probabilities are those of the raw actions
    (terms["loss_objective"] + terms["loss_critic"]).backward()
    assert all(np.any(weights.grad.numpy()) for weights in agent.policy.actor[-1].parameters())
