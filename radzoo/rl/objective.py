"""PPO's default loss, and others by name."""

import inspect
from collections.abc import Callable
from functools import partial
from pkgutil import resolve_name
from typing import Any

import torch
from tensordict import TensorDict, TensorDictBase
from torchrl.objectives import LossModule

from radzoo.nn.tensordict_modules import Actor, Critic

LossBuilder = Callable[[Actor, Critic], LossModule]


class ClippedLoss(LossModule):
    """The loss of PPO (Schulman et al. 2017, https://arxiv.org/abs/1707.06347, Equation 9).

    With r the ratio of an action's probability now to that at collection, A its advantage
    normalised over the minibatch, R the value target, and V' the value V held within `clip` of that
    at collection, the terms are the means of:

        loss_objective = -min(r A, clamp(r, 1 - clip, 1 + clip) A)
        loss_critic = value_coeff / 2 * max((V - R)^2, (V' - R)^2)
        loss_entropy = -entropy_coeff * entropy

    TorchRL's `ClipPPOLoss` can be set to give the same. This one runs the layers that the actor and
    the critic share once, and keeps fewer statistics, which matters for a small network.

    Args:
        actor_network: The actor.
        critic_network: The critic, on the same trunk.
        clip: How far the probability ratio and the value may move before clipping.
        entropy_coeff: The weight of the entropy bonus.
        value_coeff: The weight of the value loss.
    """

    def __init__(
        self,
        actor_network: Actor,
        critic_network: Critic,
        clip: float = 0.2,
        entropy_coeff: float = 0.01,
        value_coeff: float = 0.5,
    ) -> None:
        super().__init__()
        if critic_network.trunk is not actor_network.trunk:
            raise ValueError("ClippedLoss needs an actor and a critic on one trunk")
        self.actor_network = actor_network
        self.critic_network = critic_network
        self.clip = clip
        self.entropy_coeff = entropy_coeff
        self.value_coeff = value_coeff
        self.action_key = actor_network.dist_sample_keys[0]
        self.log_prob_key = actor_network.log_prob_keys[0]
        targets = ["state_value", "advantage", "value_target"]
        self.in_keys = [*actor_network.in_keys, self.action_key, self.log_prob_key, *targets]
        terms = ["loss_objective", "loss_critic", "loss_entropy"]
        self.out_keys = [*terms, "entropy", "kl_approx", "clip_fraction"]

    def forward(self, steps: TensorDictBase) -> TensorDictBase:
        """The three terms and three statistics, as scalars, for steps with one batch axis."""
        shared = self.critic_network.trunk(steps)
        distribution = self.actor_network.top(*shared)
        value = self.critic_network.top(*shared)

        advantage = steps["advantage"].squeeze(-1)
        spread, mean = torch.std_mean(advantage)
        advantage = (advantage - mean) / spread.clamp_min(1e-6)
        log_ratio = distribution.log_prob(steps[self.action_key]) - steps[self.log_prob_key]
        ratio = log_ratio.exp()
        clipped_ratio = ratio.detach().clamp(1 - self.clip, 1 + self.clip)
        # Where a clipped term differs, it is a constant. So only the other needs a gradient.
        gain = ratio * advantage
        clipped_gain = clipped_ratio * advantage
        gain = torch.where(clipped_gain < gain, clipped_gain, gain)

        old_value = steps["state_value"]
        target = steps["value_target"]
        clipped_value = value.detach().clamp(old_value - self.clip, old_value + self.clip)
        worse = (clipped_value - target).abs() > (value.detach() - target).abs()
        error = torch.nn.functional.mse_loss(torch.where(worse, clipped_value, value), target)

        entropy = distribution.entropy().mean()
        terms = {
            "loss_objective": -gain.mean(),
            "loss_critic": self.value_coeff / 2 * error,
            "loss_entropy": -self.entropy_coeff * entropy,
            "entropy": entropy.detach(),
            "kl_approx": -log_ratio.detach().mean(),
            "clip_fraction": (clipped_ratio != ratio).float().mean(),
        }
        return TensorDict(terms)


def loss_builder(loss: str | dict[str, Any] | LossBuilder) -> LossBuilder:
    """A builder as it is, or from its dotted name, or from a `class_path` with `init_args`.

    LightningCLI cannot build TorchRL's losses itself, as their defaults do not fit their types.
    """
    if callable(loss):
        return loss
    config = {"class_path": loss} if isinstance(loss, str) else loss
    arguments = config.get("init_args") or {}
    if config.keys() - {"init_args"} != {"class_path"} or not isinstance(arguments, dict):
        raise ValueError(f"loss must be a dotted name, or a class_path with init_args, not {loss}")
    name = str(config["class_path"])
    try:
        builder = resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise ValueError(f"cannot import the loss {name}: {error}") from None
    if not (isinstance(builder, type) and issubclass(builder, LossModule)):
        raise ValueError(f"{name} is not a TorchRL LossModule")
    # TorchRL's losses take any keyword, and ignore those that they do not know.
    classes: tuple[type[Any], ...] = builder.__mro__
    known = {key for cls in classes for key in inspect.signature(cls.__init__).parameters}
    if unknown := arguments.keys() - known:
        raise ValueError(f"{name} has no argument {min(unknown)!r}")
    return partial(builder, **arguments)
