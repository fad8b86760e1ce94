"""An agent's actor and critic as TensorDict modules, for TorchRL's collectors and losses."""

from typing import cast

import torch
from gymnasium import spaces
from tensordict import TensorDictBase
from tensordict.nn import (
    InteractionType,
    ProbabilisticTensorDictModule,
    ProbabilisticTensorDictSequential,
    TensorDictModuleBase,
)
from torch import Tensor, nn

from radzoo.nn.actions import ActionDistribution, at_least_float32
from radzoo.nn.agent import Agent
from radzoo.nn.policy import Policy


class Trunk(nn.Module):
    """The layers that the actor and the critic share, from "observation" and the vector "task"."""

    def __init__(self, policy: Policy) -> None:
        super().__init__()
        self.policy = policy
        self.in_keys: list[str | tuple[str]] = ["observation", "task"]

    def forward(self, steps: TensorDictBase) -> tuple[Tensor, Tensor]:
        """The inputs of the policy's `actor` and `critic`, for steps with one batch axis."""
        policy = self.policy
        seen = policy.see(policy.tensor(steps["observation"]))
        read = policy.read(policy.tensor(steps["task"]))
        return policy.join(seen, read)


class _Output(TensorDictModuleBase):
    """A trunk and one of the two networks on it, over any number of batch axes."""

    def __init__(self, trunk: Trunk, out_key: str) -> None:
        super().__init__()
        self.trunk = trunk
        self.in_keys = trunk.in_keys
        self.out_keys = [out_key]

    def top(self, for_actor: Tensor, for_critic: Tensor) -> Tensor:
        """The `[B, ...]` output, from the trunk's."""
        raise NotImplementedError

    def forward(self, steps: TensorDictBase) -> TensorDictBase:
        """Adds the output to the steps."""
        output = self.top(*self.trunk(steps.select(*self.in_keys).reshape(-1)))
        return steps.set(self.out_keys[0], output.view(*steps.batch_size, -1))


class Critic(_Output):
    """Writes "state_value", `[..., 1]`."""

    def __init__(self, trunk: Trunk) -> None:
        super().__init__(trunk, "state_value")

    def top(self, for_actor: Tensor, for_critic: Tensor) -> Tensor:
        """`[B, 1]` values, from the trunk's output."""
        return at_least_float32(self.trunk.policy.critic(for_critic))


class _Logits(_Output):
    def top(self, for_actor: Tensor, for_critic: Tensor) -> Tensor:
        return at_least_float32(self.trunk.policy.actor(for_actor))


class Actor(ProbabilisticTensorDictSequential):
    """Writes "logits", a raw action and its log-probability.

    Args:
        trunk: The layers that it shares with the critic.
        action_key: Where the raw action goes. Its log-probability has "_log_prob" added.
        greedy: Whether it takes the best action where TorchRL sets no exploration type.
    """

    def __init__(self, trunk: Trunk, action_key: str = "action", greedy: bool = False) -> None:
        default = InteractionType.DETERMINISTIC if greedy else InteractionType.RANDOM
        sampler = ProbabilisticTensorDictModule(
            "logits",
            action_key,
            distribution_class=cast(type, trunk.policy.distribution),  # any callable will do
            default_interaction_type=default,
            return_log_prob=True,
        )
        super().__init__(_Logits(trunk, "logits"), sampler)

    @property
    def trunk(self) -> Trunk:
        """The layers that it shares with the critic."""
        return cast(_Logits, self.module[0]).trunk

    def top(self, for_actor: Tensor, for_critic: Tensor) -> ActionDistribution:
        """The distribution of raw actions, from the trunk's output."""
        policy = self.trunk.policy
        return policy.distribution(policy.actor(for_actor))


class AgentModule(TensorDictModuleBase):
    """An agent as the policy of a TorchRL collector over `ProductEnv`.

    It writes the "action" that the environment takes. That of a `Box` is scaled and clipped, so the
    sample itself is kept as "raw_action", with "raw_action_log_prob".

    Attributes:
        actor: The actor, on the agent's own weights, for a TorchRL loss.
        critic: The critic, likewise.
    """

    def __init__(self, agent: Agent) -> None:
        super().__init__()
        trunk = Trunk(agent.policy)
        self.actor = Actor(trunk, "raw_action", agent.greedy)
        self.critic = Critic(trunk)
        self.in_keys = trunk.in_keys
        self.out_keys = [*self.actor.out_keys, "action"]

    def forward(self, steps: TensorDictBase) -> TensorDictBase:
        """Adds an action to each step."""
        action = self.actor(steps)["raw_action"].detach()
        world = self.actor.trunk.policy.world
        if isinstance(world.action_space, spaces.Box):
            scaled = world.to_actions(action.reshape(steps.numel(), -1).numpy(force=True))
            action = torch.from_numpy(scaled).view(*steps.batch_size, *world.action_space.shape)
        return steps.set("action", action)
