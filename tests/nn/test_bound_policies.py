"""What the policies that bind vectors to names promise beyond the contract of `Policy`."""

import numpy as np
import pytest
import torch

import radzoo
from radzoo import Task
from radzoo.envs import FlatWorld, LetterWorld, WalledGridWorld, WarehouseWorld, ZonesWorld
from radzoo.envs.pictures import WALL
from radzoo.envs.walled_grid import neighbours
from radzoo.nn import Agent, BoundPolicy, GuardEncoder, OneStepHead, PlanningPolicy, ZonesPolicy
from radzoo.nn.binding import bind
from radzoo.nn.flatworld_policy import FlatWorldPolicy
from radzoo.nn.routes import cheapest_routes
from radzoo.nn.warehouse_policy import WarehousePolicy
from radzoo.nn.zones_policy import RingLayer
from radzoo.rl.evaluation import run_episodes


def started(world, count=8, steps=0):
    copies, rng = world.start(count), np.random.default_rng(0)
    copies.reset(np.arange(count), rng)
    world.action_space.seed(0)
    for _ in range(steps):
        actions = [world.action_space.sample() for _ in range(count)]
        copies.step(actions if isinstance(world, WarehouseWorld) else np.array(actions))
    return copies


def agent_of(policy, world):
    torch.manual_seed(0)
    return Agent(OneStepHead(), policy(world, OneStepHead().dim))


def test_lidars_follow_their_names_however_many_are_idle():
    agent, names = agent_of(ZonesPolicy, ZonesWorld()), list(ZonesWorld().alphabet)
    observations = started(ZonesWorld(), steps=3).observe()
    task = Task.from_formula("!red U (green & F yellow)", names)
    own, lidars = observations[:, :5], observations[:, 5:].reshape(8, 4, 16)
    wider = np.concatenate([lidars[:, ::-1], np.zeros((8, 28, 16), np.float32)], axis=1)
    renamed = task.over([*names[::-1], *(f"absent{n}" for n in range(28))])
    expected = agent(observations, [task] * 8)
    torch.testing.assert_close(
        agent(np.hstack([own, wider.reshape(8, -1)]), [renamed] * 8), expected
    )
    assert not torch.allclose(agent(observations, [task.over(names[::-1])] * 8)[1], expected[1])
    with pytest.raises(ValueError, match="expected observations of shape"):
        agent.act(observations, [renamed] * 8)


def test_an_observation_that_does_not_split_among_the_names_is_refused():
    with pytest.raises(ValueError, match="equal share"):
        BoundPolicy(ZonesWorld(), 3, n_own=4)


def test_the_zones_policy_recovers_the_velocity_in_the_robot_s_frame():
    copies = started(ZonesWorld(), steps=5)
    copies.step(np.tile([0.7, -0.4], (8, 1)))
    (east, north), heading = copies.records["velocity"].T, copies.records["pose"][:, 2]
    ahead = np.cos(heading) * east + np.sin(heading) * north
    left = np.cos(heading) * north - np.sin(heading) * east
    features = ZonesPolicy(ZonesWorld(), 3).own_features(torch.from_numpy(copies.observe()))
    np.testing.assert_allclose(features, np.column_stack([ahead, left, [0.7] * 8]), atol=1e-5)


def test_a_ring_layer_is_a_circular_convolution():
    torch.manual_seed(0)
    layer, rings = RingLayer(3, 2), torch.rand(5, 3, 16)
    torch.nn.init.normal_(layer.bias)
    wrapped = torch.cat([rings, rings[..., :-1]], dim=2)
    expected = torch.conv1d(wrapped, layer.weight.transpose(0, 1), layer.bias[:, 0])
    torch.testing.assert_close(layer(rings.flatten(1)), expected.flatten(1))


def test_the_warehouse_policy_knows_what_holds_and_chooses_no_idle_handling():
    world = WarehouseWorld()
    copies, agent = started(world, 200), agent_of(WarehousePolicy, world)
    copies.records["pose"][:, :2] = np.random.default_rng(1).uniform(0, 6.6, (200, 2))
    copies.records["carried"][::2, 0] = 0
    labels = copies.step([((0.0, 0.0), 0)] * 200)
    seen = agent.policy.see(torch.from_numpy(copies.observe()))
    assert (seen[:, 25:30].numpy() == labels).all() and labels.any(0)[:4].all()
    task = Task.from_formula("F door", propositions=world.alphabet)
    allowed = agent(copies.observe(), [task] * 200)[0][:, -5:] > -1000
    assert (allowed[:, 3].numpy() == labels[:, 3]).all() and not allowed[:, 4].any()
    assert not allowed[::2, 1].any() and 0 < allowed[:, 2].sum() < 40


def test_the_flatworld_policy_sees_which_piece_each_move_enters():
    world = FlatWorld()
    copies, policy = started(world, 300), FlatWorldPolicy(world, 3)
    copies.records["position"] = np.random.default_rng(1).uniform(-1.9, 1.9, (300, 2))
    readings = policy.see(torch.from_numpy(copies.observe()))[:, 11:].unflatten(1, (12, -1))
    labels = copies.step(np.full(300, 4))
    assert ((readings[:, :, 4] @ policy.members).numpy() == labels).all() and labels.sum() > 50


def test_routes_are_the_cheapest():
    rng, moves = np.random.default_rng(0), neighbours(6, 7)
    copies = started(WalledGridWorld(3, 6, 7, wall_share=0.4, border_chance=0.3), 30)
    costs = np.exp(rng.normal(0, 2, (30, 3, 2, 4))).astype(np.float32)
    paid = cheapest_routes(copies.cells, copies.positions, moves, costs)
    for row, cells in enumerate(copies.cells):
        graph, later = copies.position_graph(row), np.zeros(len(cells))
        for crossing, stopping in costs[row, ::-1]:
            entering = stopping[graph.labels] + later
            for _ in cells:
                to_go = entering[graph.moves].min(1)
                entering = np.minimum(entering, crossing[graph.labels] + to_go)
            later = entering[graph.moves].min(1)
        found = (paid[row] * costs[row]).sum((1, 2, 3))
        np.testing.assert_allclose(found, entering[graph.moves[graph.start]], rtol=1e-4)


def test_the_planner_takes_any_grid_and_refuses_a_wrong_one():
    with pytest.raises(ValueError, match="needs a GuardEncoder as its head, with at least"):
        agent_of(PlanningPolicy, WalledGridWorld())
    with pytest.raises(ValueError, match="needs a GuardEncoder as its head, not a OneStepHead"):
        Agent(OneStepHead(), PlanningPolicy(WalledGridWorld(), 48))
    agent = Agent(GuardEncoder(), PlanningPolicy(WalledGridWorld(), GuardEncoder().dim))
    for world in (WalledGridWorld(30, 25, 19), WalledGridWorld(3, 5), LetterWorld()):
        observations = started(world).observe()
        tasks = [Task.from_formula(f"F {world.alphabet[1]}", world.alphabet)] * 8
        assert set(agent.act(observations, tasks)) <= {0, 1, 2, 3}
    observations[0, ..., -1] = 0
    with pytest.raises(ValueError, match="exactly one agent"):
        agent.act(observations, tasks)


def test_the_planner_looks_ahead_to_a_deadline_in_either_mode():
    agent, world = radzoo.load("grid-agent-v1"), WalledGridWorld(3, 13, max_steps=60)
    task = Task.from_formula('F ("1" & F[0,4] "2")', world.alphabet)
    scores = [
        run_episodes(agent.train(mode), [task], 60, 0, world).scores() for mode in (True, False)
    ]
    assert scores[0] == scores[1]
    assert scores[0]["success_when_solvable"] > 0.9 and scores[0]["steps_ratio"] < 1.1


def test_a_walled_grid_is_connected_and_its_walls_stop_the_agent():
    world = WalledGridWorld(5, 12, 9)
    copies = started(world, 50)
    planes = copies.observe()
    assert (planes[..., :5].sum((1, 2)) == 2).all() and (planes[..., 6].sum((1, 2)) == 1).all()
    assert planes[:, [0, -1], :, 5].all() and planes[:, :, [0, -1], 5].all()
    assert planes[:, 1:-1, 1:-1, 5].mean() > 0.1
    for row, cells in enumerate(copies.cells):
        graph = copies.position_graph(row)
        reached = {graph.start}
        for _ in range(60):
            reached |= set(graph.moves[list(reached)].ravel())
        assert reached == set(np.flatnonzero(cells != WALL))
    for action, offset in [(0, -9), (2, -1), (1, 9), (3, 1)]:
        copies = started(world, 50)
        before = copies.positions.copy()
        blocked = copies.cells[np.arange(50), before + offset] == WALL
        copies.step(np.full(50, action))
        assert (copies.positions == np.where(blocked, before, before + offset)).all()
        assert 0 < blocked.sum() < 50
    with pytest.raises(ValueError, match="do not fit"):
        started(WalledGridWorld(12, 5))


def test_binding_has_the_values_and_the_gradients_of_a_plain_maximum():
    torch.manual_seed(0)
    inputs = [torch.rand(9, 4, 3, requires_grad=True), torch.rand(9, 4, 5, requires_grad=True)]
    plain = (inputs[0][..., None] * inputs[1][:, :, None]).max(1).values
    assert torch.equal(bind(*inputs), plain)
    assert torch.equal(bind(*(each.detach() for each in inputs)), plain)
    weights = torch.randn_like(plain)
    torch.testing.assert_close(
        torch.autograd.grad(bind(*inputs), inputs, weights),
        torch.autograd.grad(plain, inputs, weights),
    )
