"""The worlds on a plane, against their definitions written out afresh."""

import math

import numpy as np
import pytest

from radzoo import Task
from radzoo.envs.flatworld import FlatWorld
from radzoo.envs.product import Product
from radzoo.envs.safety_gym import SafetyGymWorld
from radzoo.envs.warehouse import Handling, WarehouseWorld
from radzoo.envs.zones import ZonesNMWorld, ZonesWorld


def started(world, count=1, seed=0):
    copies = world.start(count)
    copies.reset(np.arange(count), np.random.default_rng(seed))
    return copies


def lidar(pose, points):
    bins = np.zeros(16)
    for x, y in points - pose[:2]:
        strength = math.exp(-math.hypot(x, y) / 2)
        k, f = divmod(16 * ((math.atan2(y, x) - pose[2]) % math.tau) / math.tau, 1)
        for place, value in ((k, strength), (k + 1, f * strength), (k - 1, (1 - f) * strength)):
            bins[int(place) % 16] = max(bins[int(place) % 16], value)
    return bins


def gaps(points):
    distances = np.linalg.norm(points[:, :, None] - points[:, None], axis=-1)
    return distances + 99 * np.eye(points.shape[1])


@pytest.mark.parametrize(
    ("world", "spread", "gap"), [(ZonesWorld(), 1.95, 1.1), (SafetyGymWorld(), 2.1, 0.95)]
)
def test_zones_and_the_start_are_spread_as_specified(world, spread, gap):
    records = started(world, 500).records
    centres, starts = records["centres"], records["pose"][:, None, :2]
    assert 1.94 < np.abs(centres).max() <= 1.95 and 1.1 <= gaps(centres).min() < 1.11
    assert spread - 0.02 < np.abs(starts).max() <= spread
    assert gap <= np.linalg.norm(centres - starts, axis=-1).min() < gap + 0.01
    assert records["pose"][:, 2].std() == pytest.approx(math.tau / 12**0.5, rel=0.1)


def test_zones_steps_as_specified():
    labels, walls, rng = set(), 0, np.random.default_rng(1)
    for seed in range(8):
        copies = started(ZonesWorld(), seed=seed)
        copies.records["pose"][0, :2] = copies.records["centres"][0, seed]
        pose, centres = copies.records["pose"][0].copy(), copies.records["centres"][0].copy()
        velocity = np.zeros(2)
        while not copies.terminated[0]:
            action = rng.uniform([-0.5, -1.2], 1.2)
            thrust, turn = action.clip(-1, 1) * [2, 3]
            push = thrust * np.array([math.cos(pose[2]), math.sin(pose[2])])
            velocity = 0.92 * (velocity + 0.05 * push)
            pose += 0.05 * np.array([*velocity, turn])
            (label,) = copies.step(action[None])
            under = np.flatnonzero(np.linalg.norm(centres - pose[:2], axis=1) < 0.4) // 2
            lidars = [lidar(pose, pair) for pair in centres.reshape(4, 2, 2)]
            expected = np.concatenate([push, velocity, [turn], *lidars])
            assert label == min(under, default=4)
            assert copies.terminated[0] == (np.abs(pose[:2]).max() > 3.3)
            np.testing.assert_allclose(copies.observe()[0], expected, atol=1e-6)
            labels.add(label)
            walls += copies.terminated[0]
    assert len(labels) == 5 and walls == 8


@pytest.mark.parametrize(("n_names", "on_map"), [(8, 8), (32, 8), (3, 3)])
def test_the_first_eight_colours_share_the_zones(n_names, on_map):
    observation = started(ZonesWorld([f"c{n}" for n in range(n_names)])).observe()[0]
    sensed = observation[5:].reshape(n_names, 16).any(1)
    assert sensed.tolist() == [True] * on_map + [False] * (n_names - on_map)


def test_purple_removes_green_until_the_next_episode():
    copies, rest = started(ZonesNMWorld()), np.zeros((1, 2))

    def visit(zone):
        copies.records["pose"][0, :2] = copies.records["centres"][0, zone]
        return copies.step(rest)[0], copies.observe()[0, 21:37].any()

    assert [visit(zone) for zone in (2, 4, 2, 0)] == [(1, True), (2, False), (4, False), (0, False)]
    copies.reset(np.arange(1), np.random.default_rng(0))
    assert visit(3) == (1, True)


@pytest.mark.parametrize("end_lost", [False, True])
def test_an_episode_is_lost_once_its_task_needs_the_green_that_is_gone(end_lost):
    formulas = {
        "F (red & F green)": True,
        "G F green & G F red": True,
        "F (green | red)": False,
        "!green U red": False,
    }
    tasks = [Task.from_formula(formula, ZonesNMWorld().alphabet) for formula in formulas]
    product = Product(ZonesNMWorld(), tasks, 4, 0, first=np.arange(4), end_lost=end_lost)
    assert not product.step(np.zeros((4, 2))).terminated.any()
    records = product.copies.records
    records["pose"][:, :2] = records["centres"][:, 4]
    step = product.step(np.zeros((4, 2)))
    assert step.terminated.tolist() == [lost and end_lost for lost in formulas.values()]
    assert not step.violation.any()


def test_a_world_that_cannot_tell_what_is_gone_cannot_end_lost_episodes():
    product = Product(ZonesWorld(), [Task.from_formula("F red")], 1, end_lost=True)
    with pytest.raises(ValueError, match="ZonesWorld does not say which names are gone"):
        product.step(np.zeros((1, 2)))


def test_the_closed_form_is_mujoco_s_robot():
    pytest.importorskip("mujoco")
    ours, theirs = (started(SafetyGymWorld(mujoco=real), 4) for real in (False, True))
    rng, start = np.random.default_rng(0), ours.records["pose"].copy()
    for _ in range(150):
        actions = rng.uniform([-0.03, -1], [0.1, 1], (4, 2))
        assert (ours.step(actions) == theirs.step(actions)).all()
        np.testing.assert_allclose(ours.observe(), theirs.observe(), atol=1e-5)
        np.testing.assert_allclose(ours.records["pose"], theirs.records["pose"], atol=1e-11)
        theirs.records[:] = ours.records  # the turning motor chatters, which magnifies rounding
    assert np.linalg.norm(ours.records["pose"] - start, axis=1).min() > 1


def test_flatworld_s_map():
    world = FlatWorld()
    copies = started(world, 2000)
    assert not copies.step(np.full(2000, 8)).any()
    before = copies.observe()
    copies.step(np.arange(2000) % 9)
    strides = np.linalg.norm(copies.observe() - before, axis=1)
    np.testing.assert_allclose(strides, np.where(np.arange(2000) % 9 == 8, 0, 0.08), atol=1e-6)
    assert (copies.terminated == (np.abs(copies.observe()).max(1) > 2)).all()
    assert copies.terminated.any()
    copies = started(world, 200_000)
    copies.records["position"] = np.random.default_rng(0).uniform(-2, 2, (200_000, 2))
    rows = np.unique(copies.step(np.full(200_000, 8)), axis=0)
    assert {frozenset(np.array(world.alphabet)[row]) for row in rows} == set(world.label_sets)
    assert {"green", "blue", "aqua"} in world.label_sets


def test_the_warehouse_is_laid_out_and_observed_as_specified():
    copies = started(WarehouseWorld(), 300)
    records = copies.records
    points = np.concatenate([records["pose"][:, None, :2], records["objects"].reshape(-1, 8, 2)], 1)
    x, y = points.T
    assert 0.3 <= points.min() < 0.31 and 6.29 < points.max() <= 6.3
    assert 0.4 <= gaps(points).min() < 0.41
    assert not (
        (x < 2.4) & (y > 1.3) & (y < 3.9) | (x > 3.5) & (y < 1.7) | (x > 4.8) & (y > 5.6)
    ).any()
    copies.step([((1.0, 0.5), 0)] * 300)
    pose, (vases, crates) = records["pose"][0], records["objects"][0]
    cos, sin = math.cos(pose[2]), math.sin(pose[2])
    centres = np.array([(1.1, 2.6), (5.15, 0.75), (5.8, 6.2)])
    regions = (centres - pose[:2]) @ np.array([[cos, -sin], [sin, cos]]) / 6.6
    lag = np.array([math.cos(0.075), -math.sin(0.075)])
    parts = [lag, 0.08 * lag, [0.5], pose[:2], lidar(pose, vases), lidar(pose, crates)]
    expected = np.concatenate([*parts, regions.ravel(), [0, 0]])
    np.testing.assert_allclose(copies.observe()[0], expected, atol=1e-6)


def test_taking_dropping_and_the_cooldown():
    world = WarehouseWorld()
    copies = started(world)
    vase, crate = copies.records["objects"][0, :, 0].copy()

    def act(place, handling):
        copies.records["pose"][0, :2] = place
        return set(np.array(world.alphabet)[copies.step([((0.0, 0.0), handling)])[0]])

    assert act(vase + np.array([0.21, 0]), Handling.TAKE_VASE) == set()
    assert act(vase, Handling.TAKE_CRATE) == set()
    assert act(vase + np.array([0.19, 0]), Handling.TAKE_VASE) == {"vase"}
    assert act(crate, Handling.TAKE_CRATE) == {"vase", "crate"}
    assert (copies.observe()[0, [*range(7, 39), 45, 46]] == 1).all()
    assert act((6, 6), Handling.DROP_VASE) == {"door", "crate"}
    assert ["vase" in act((6, 6), Handling.TAKE_VASE) for _ in range(11)] == [False] * 10 + [True]
    assert act((1, 2), Handling.DROP_CRATE) == {"region_a", "vase"}
    assert not copies.terminated[0]
    act((6.61, 3), Handling.NOTHING)
    assert copies.terminated[0]


@pytest.mark.parametrize(
    ("world", "action"),
    [
        (ZonesWorld(), np.array([[np.nan, 0]])),
        (ZonesWorld(), np.zeros((1, 3))),
        (FlatWorld(), np.array([9])),
        (WarehouseWorld(), [((0, 0), 5)]),
        (WarehouseWorld(), np.zeros((1, 3))),
    ],
)
def test_a_bad_action_is_refused(world, action):
    with pytest.raises(ValueError, match=r"an action is|an integer from"):
        started(world).step(action)


def test_a_retired_copy_stands_still_until_its_reset():
    copies, rng = ZonesWorld().start(2), np.random.default_rng(0)
    copies.reset(np.arange(2), rng)

    def moving():
        before = copies.observe()
        copies.step(np.ones((2, 2)))
        return (copies.observe() != before).any(1).tolist()

    copies.retire(np.array([0]))
    assert moving() == [False, True]
    copies.reset(np.array([0]), rng)
    assert moving() == [True, True]
