"""A policy for grids of any size, which learns what to pay for each name and plans with that."""

from functools import cache

import numpy as np
import torch
from gymnasium import spaces
from torch import Tensor, nn
from torch.nn.functional import pad

from radzoo.envs.grid import LetterWorld
from radzoo.envs.walled_grid import WalledGridWorld, neighbours
from radzoo.envs.world import World
from radzoo.nn.binding import Gates
from radzoo.nn.guard_encoder import READINGS, GuardEncoder
from radzoo.nn.policy import Policy, mlp, orthogonal
from radzoo.nn.routes import cheapest_routes, read_planes
from radzoo.tasks.automata.roles import Roles

_neighbours = cache(neighbours)
# A name has three gates: a small toll for crossing it, its being no goal, and its doing harm.
_FIRST_LOGITS = (-3.0, 1.0, -4.0)
_LOGIT_SCALE = 4.0  # so that a gate can saturate within a short run
_FAINT_HARM = 0.1
_LARGEST_LOG_WEIGHT = 6.0
# Putting a step off to a later stage gains a little, which breaks ties towards the nearer goal.
_LOG_STAGE_DISCOUNT = -0.1


class PlanningPolicy(Policy):
    """Prices each name from its vector, and prefers the moves that begin the cheapest routes.

    For each of the next few stages, a name gets a price for crossing its cells and one for making
    them the stage's goal. A search finds the cheapest route after each move, as in a value
    iteration network (Tamar et al., NeurIPS 2016). A route's cost is a sum of prices, through which
    the gradient flows. Only the prices are learned, so no weight depends on the map or the names.

    A later stage sways the next move too seldom for rewards to teach its prices. So one network
    prices every stage, from that stage's share of the `READINGS`, and the head must be a
    `GuardEncoder`. The prices are mild while it learns, and decisive when the agent acts.

    An observation is `[height, width, planes]`: one for each name, one for walls unless there are
    none, and one for the agent.

    Args:
        world: The grid to act in.
        task_dim: The length of the task head's vector for one name.
        stages: How many stages a route looks ahead. The readings tell of four.
        width: The width of the hidden layers.
    """

    per_symbol = True
    any_names = True
    traceable = False
    head_type = GuardEncoder

    picks: Tensor

    def __init__(self, world: World, task_dim: int, stages: int = 4, width: int = 32) -> None:
        super().__init__(world, task_dim)
        if not isinstance(world, WalledGridWorld | LetterWorld):
            raise ValueError(f"PlanningPolicy cannot read a {type(world).__name__}")
        if task_dim < len(READINGS):
            raise ValueError(
                f"PlanningPolicy needs a GuardEncoder as its head, with at least {len(READINGS)} "
                f"numbers for each name, not {task_dim}"
            )
        self.stages = stages
        self.width = width
        self.register_buffer("picks", _readings_by_stage(stages), persistent=False)
        self.gates = Gates(self.picks.shape[1], len(_FIRST_LOGITS), width)
        orthogonal(self.gates.output, 0.1)
        self.gates.output.bias.data = torch.tensor(_FIRST_LOGITS) / _LOGIT_SCALE
        # What a step in a stage counts for. One under a deadline must outweigh many others.
        self.log_weight = orthogonal(nn.Linear(width, 1), 0.1)
        sharpness = nn.Linear(1, 1, bias=False)
        nn.init.constant_(sharpness.weight, -1.0)
        self.actor = nn.Sequential(nn.Unflatten(1, (-1, 1)), sharpness, nn.Flatten())
        self.critic = mlp([width + 2 * stages, width, 1], last_gain=1.0)

    def space_for(self, shape: tuple[int, ...], n_names: int) -> spaces.Box:
        """A grid of any height and width, with or without the plane of walls."""
        sides = shape[:2] if len(shape) == 3 else self.world.observation_space.shape[:2]
        n_planes = n_names + (1 if shape[-1:] == (n_names + 1,) else 2)
        return spaces.Box(0, 1, (*sides, n_planes), np.uint8)

    def see(self, observations: Tensor) -> Tensor:
        """The planes as they are, since what they mean depends on the task's number of names."""
        return observations

    def read(self, vectors: Tensor) -> Tensor:
        """The first stage's summary, each stage's log weight, and each name's logits by stage."""
        readings = torch.einsum("bnr,sfr->bsnf", vectors[..., : len(READINGS)], self.picks)
        logits, summaries = self.gates(readings.flatten(0, 1))
        weights = self.log_weight(summaries).clamp(-_LARGEST_LOG_WEIGHT, _LARGEST_LOG_WEIGHT)
        by_task = [part.unflatten(0, (-1, self.stages)).flatten(1) for part in (weights, logits)]
        return torch.cat([summaries[:: self.stages], *by_task], dim=1)

    def join(self, seen: Tensor, read: Tensor) -> tuple[Tensor, Tensor]:
        """How much dearer each move is than the best, and what the best route costs by stage."""
        return self._plan(seen, read, decisive=not self.training)

    def logits(self, seen: Tensor, read: Tensor) -> Tensor:
        """The logits for acting, which has decisive prices in either mode."""
        return self.actor(self._plan(seen, read, decisive=True)[0])

    def _plan(self, seen: Tensor, read: Tensor, decisive: bool) -> tuple[Tensor, Tensor]:
        count, height, width, n_planes = seen.shape
        prices = self._prices(read[:, self.width :].float(), height * width, decisive)
        planes = seen.to(torch.uint8).numpy(force=True).reshape(count, -1, n_planes)
        cells, agents = read_planes(planes, prices.shape[-1] - 1)
        moves = _neighbours(height, width)
        routes = cheapest_routes(cells, agents, moves, prices.numpy(force=True))
        paid = torch.from_numpy(routes).to(prices.device)
        best = torch.einsum("bask,bsk->ba", paid.flatten(3), prices.flatten(2)).argmin(1)
        of_best = paid[torch.arange(count), best]
        # What two routes share cancels before it is priced, so a large price hides no small one.
        regrets = ((paid - of_best[:, None]) * prices[:, None]).sum((2, 3, 4)).relu()
        route = torch.cat([of_best.sum((2, 3)), (of_best * prices.detach()).sum((2, 3))], dim=1)
        for_critic = torch.cat([read[:, : self.width], route.log1p().to(read.dtype) / 2], dim=1)
        return (3 * regrets.log1p()).to(read.dtype), for_critic

    def _prices(self, read: Tensor, area: int, decisive: bool) -> Tensor:
        """`[B, stages, 2, names + 1]`: for crossing and for stopping, with no name last."""
        later = torch.arange(self.stages, device=read.device)
        weights = (read[:, : self.stages] + _LOG_STAGE_DISCOUNT * later).exp()
        logits = read[:, self.stages :].unflatten(1, (self.stages, -1, len(_FIRST_LOGITS)))
        toll, no_goal, harm = (_LOGIT_SCALE * logits).sigmoid().unbind(3)
        if decisive:
            # To outweigh the longest detour, a gate is magnified, and so must first lose its noise.
            detour = area
            no_goal, harm = no_goal.round(), 2 * (harm - _FAINT_HARM).relu()
        else:
            # A gate learns only while some route still takes the wrong way. Worth no more than a
            # common detour, it is pressed all the way to 0 or 1.
            detour = area**0.5
        crossing = pad(toll + detour * harm, (0, 1), value=0)
        stopping = pad(detour * (no_goal + harm), (0, 1), value=detour)
        return weights[..., None, None] * (1 + torch.stack([crossing, stopping], dim=2))


def _readings_by_stage(stages: int) -> Tensor:
    """`[stages, features, READINGS]`: picks like features for each stage, or 0 if there is none."""
    features = [
        [(feature, stage) for feature in (*Roles._fields, "urgency", "slow_urgency")]
        + [("slow_urgency", stage + 1), ("length", 1), ("endless", 1)]
        for stage in range(1, stages + 1)
    ]
    return torch.tensor([[[one == r for r in READINGS] for one in row] for row in features]).float()
