"""An agent's policy as a `torch.export` program or an ONNX file, which run without radzoo."""

from copy import deepcopy

import torch
from torch import Tensor, nn
from torch.export import Dim, ExportedProgram

from radzoo.extras import require
from radzoo.nn.agent import Agent
from radzoo.nn.policy import Policy
from radzoo.storage import PathLike, atomically

_EXAMPLE_ROWS = 2  # an axis of length 0 or 1 would be taken for a constant
_BATCH_AXES = {"observations": {0: Dim("batch")}, "vectors": {0: Dim("batch")}}


def to_program(agent: Agent | Policy, n_names: int | None = None) -> ExportedProgram:
    """The policy as a program for batches of any size, on the CPU.

    The program maps `observations`, as the world gives them, and `vectors`, from
    `radzoo.bake(tasks, agent)`, to the `[B, outputs]` logits and the `[B]` values that calling the
    agent gives. `torch.export.save` writes it to a file.

    Args:
        agent: An agent, or its policy.
        n_names: For a policy that takes any names, how many the tasks will have. By default, as
            many as its world has.
    """
    module, examples = _prepared(agent, n_names)
    return torch.export.export(module, examples, dynamic_shapes=_BATCH_AXES)


def to_onnx(agent: Agent | Policy, path: PathLike, n_names: int | None = None) -> None:
    """Writes what `to_program` gives as one ONNX file, whose outputs are `logits` and `values`."""
    require("onnxscript", "onnx")
    program = torch.onnx.export(
        to_program(agent, n_names),
        output_names=["logits", "values"],
        dynamic_shapes=_BATCH_AXES,
        verbose=False,
    )
    assert program is not None
    for node in program.model.graph.all_nodes():
        node.metadata_props.clear()  # stack traces, with the paths of this machine
    with atomically(path) as scratch:
        program.save(scratch, external_data=False)


class _WholePolicy(nn.Module):
    def __init__(self, policy: Policy) -> None:
        super().__init__()
        self.policy = policy

    def forward(self, observations: Tensor, vectors: Tensor) -> tuple[Tensor, Tensor]:
        policy = self.policy
        seen = policy.see(policy.tensor(observations))
        logits, values = policy(seen, policy.read(policy.tensor(vectors)))
        return logits, values.squeeze(-1)


def _prepared(
    agent: Agent | Policy, n_names: int | None
) -> tuple[nn.Module, tuple[Tensor, Tensor]]:
    """A copy of the policy as one function, and examples of its inputs."""
    policy = agent.policy if isinstance(agent, Agent) else agent
    name = type(policy).__name__
    if not isinstance(policy, Policy):
        raise ValueError(f"only an agent's policy can be exported, not a {name}: see radzoo.bake")
    if not policy.traceable:
        raise ValueError(f"{name} runs compiled code outside torch, so it cannot be exported")
    world = policy.world
    count = len(world.alphabet) if n_names is None else n_names
    if count < 1 or (count != len(world.alphabet) and not policy.any_names):
        raise ValueError(f"this {name} reads {len(world.alphabet)} names, not {count}")
    space = policy.space_for(world.observation_space.shape, count)
    observation = torch.from_numpy(space.low.clip(0, None)).expand(_EXAMPLE_ROWS, *space.shape)
    shape = (count, policy.task_dim) if policy.per_symbol else (policy.task_dim,)
    copy = deepcopy(policy, memo={id(world): world}).cpu().requires_grad_(False)
    return _WholePolicy(copy).eval(), (observation.clone(), torch.zeros(_EXAMPLE_ROWS, *shape))
