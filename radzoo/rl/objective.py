"""Advantages and the clipped PPO loss, both from TorchRL."""

import warnings
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from tensordict import TensorDict
from tensordict.nn import TensorDictModule
from torch import Tensor
from torch.distributions import Distribution
from torch.fx.experimental.proxy_tensor import make_fx
from torchrl.modules import ProbabilisticActor
from torchrl.objectives import ClipPPOLoss
from torchrl.objectives.value.functional import vec_generalized_advantage_estimate

from radzoo.rl.rollout import Rollout

REPORTED = ("loss_objective", "loss_critic", "entropy", "kl_approx", "clip_fraction")


class Targets(NamedTuple):
    """What the loss needs to know of each step, as the policy that collected it saw it."""

    action: Tensor
    action_log_prob: Tensor
    state_value: Tensor
    advantage: Tensor
    value_target: Tensor


def make_targets(
    rollout: Rollout,
    law: Distribution,
    values: Tensor,
    next_values: Tensor,
    gamma: float,
    lam: float,
    failed_reward: float = -1.0,
) -> Targets:
    """Generalised advantage estimates for a flattened rollout. Time-outs bootstrap."""

    def by_time(flat: object) -> Tensor:
        return torch.as_tensor(flat, device=values.device).view(*rollout.rewards.shape, 1)

    advantages, value_targets = vec_generalized_advantage_estimate(
        values.new_tensor(gamma),
        values.new_tensor(lam),
        by_time(values),
        by_time(next_values),
        by_time(np.where(rollout.rewards < 0, failed_reward, rollout.rewards)).float(),
        done=by_time(rollout.terminated | rollout.truncated),
        terminated=by_time(rollout.terminated),
        time_dim=0,
    )
    actions = torch.as_tensor(rollout.actions, device=values.device).flatten(0, 1)
    log_probs = law.log_prob(actions)
    return Targets(
        actions, log_probs, values, advantages.reshape(-1, 1), value_targets.reshape(-1, 1)
    )


class ClippedObjective:
    """The gradient of `ClipPPOLoss` with respect to a network's outputs.

    As in the authors' code, values are clipped, advantages are normalised in each minibatch, and
    the squared error is halved before its coefficient applies.

    The loss module spends far longer on bookkeeping than on arithmetic, so its forward and backward
    passes are traced once into a flat list of tensor operations. That needs no compiler.
    """

    def __init__(
        self,
        law: Callable[..., Distribution],
        clip: float,
        entropy_coeff: float,
        value_coeff: float,
    ) -> None:
        actor = ProbabilisticActor(
            TensorDictModule(torch.nn.Identity(), ["actor_output"], ["logits"]),
            in_keys=["logits"],
            distribution_class=law,
            return_log_prob=True,
        )
        self.loss = ClipPPOLoss(
            actor,
            TensorDictModule(torch.nn.Identity(), ["critic_output"], ["state_value"]),
            clip_epsilon=clip,
            clip_value=True,
            entropy_coeff=entropy_coeff,
            critic_coeff=value_coeff / 2,
            loss_critic_type="l2",
            normalize_advantage=True,
            functional=False,
        )
        self._traces: dict[torch.Size, Callable[..., tuple[Tensor, ...]]] = {}

    def __call__(self, logits: Tensor, values: Tensor, targets: Targets) -> tuple[Tensor, ...]:
        """The gradients for `logits` and for `values`."""
        inputs = (logits.detach(), values.detach(), *targets)
        if logits.shape not in self._traces:
            self._traces[logits.shape] = self._trace(inputs)
        with torch.inference_mode():
            return self._traces[logits.shape](*inputs)

    def terms(self, logits: Tensor, values: Tensor, targets: Targets) -> TensorDict:
        """The loss module's own outputs."""
        data = {"actor_output": logits, "critic_output": values, **targets._asdict()}
        return self.loss(TensorDict(data, [len(logits)]))

    def _trace(self, inputs: tuple[Tensor, ...]) -> Callable[..., tuple[Tensor, ...]]:
        self.loss.to(inputs[0].device)
        # The only branches on data are on settings, and on whether the entropy is finite.
        graph = make_fx(self._gradients, _error_on_data_dependent_ops=False)(*inputs)
        graph.graph.eliminate_dead_code()
        graph.recompile()
        with warnings.catch_warnings(action="ignore"):
            # Deprecated, but the one way to run the list outside Python without a C++ compiler.
            traced = torch.jit.trace(graph, inputs, check_trace=False)
        for _ in range(3):  # it optimises itself over its first calls, which resuming must not see
            with torch.inference_mode():
                traced(*inputs)
        return traced.forward

    def _gradients(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        outputs = [output.detach().requires_grad_() for output in inputs[:2]]
        terms = self.terms(outputs[0], outputs[1], Targets(*inputs[2:]))
        total = terms["loss_objective"] + terms["loss_entropy"] + terms["loss_critic"]
        return torch.autograd.grad(total, outputs)
