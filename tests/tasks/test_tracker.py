from random import Random

import numpy as np
import pytest
from random_machines import NAMES, SETS, SINGLES, built, random_table

from radzoo.tasks import AllOf, AnyOf, RADSampler, RewardMachine, Rewards, Task, TaskBatch
from radzoo.tasks.automata.machine import ComputedReward, Kind
from radzoo.tasks.tracker import Tracker


def flags(labels):
    return np.array([[name in label for name in NAMES] for label in labels])


def one_state(edge):
    return [{label: edge(label) for label in SETS}]


@pytest.mark.parametrize("exclusive", [False, True])
def test_it_steps_every_kind_as_the_specification_does(exclusive):
    rng = Random(0)
    tasks = [built(random_table(rng, kind), kind, exclusive) for kind in [*Kind] * 15]
    finite = [task for task in tasks if task.automaton.kind == Kind.FINITE and not task.trivial]
    tracker = Tracker(NAMES, Rewards(achieved=3, failed=-2, visit=0.5))
    compounds = [AllOf(finite[:3]), AnyOf(finite[3], AllOf(finite[4:6]))]
    states = np.concatenate([tracker.add(TaskBatch.of(tasks)), tracker.add(compounds)])
    tasks += compounds
    for _ in range(12):
        labels = rng.choices(SINGLES if exclusive else SETS, k=len(tasks))
        progress = tracker.step(states, flags(labels))
        for row, (task, label) in enumerate(zip(tasks, labels, strict=True)):
            after = task.advance(label)
            if task.trivial:
                reward = 0
            elif isinstance(task, RewardMachine):
                reward = task.step(label)[0]
            else:
                visit = task.endless and progress.marks[row] > 0
                reward = 3 if after.achieved else -2 if after.failed else 0.5 * visit
            step = tracker.step_one(int(states[row]), label)
            assert step == tuple(array[row] for array in progress)
            assert step[1:4] == (reward, after.trivial, after.achieved)
            assert tracker.remainder(step.states) == after
            tasks[row] = after
        states = progress.states
    assert [tracker.remainder(state) for state in tracker.compact(states)] == tasks


def test_symbols_by_their_places_follow_a_batch_s_table():
    batch, rng = RADSampler().draw(50, np.random.default_rng(0)), np.random.default_rng(1)
    tracker = Tracker(batch.alphabet)
    tracker.add(batch)
    states, symbols = rng.integers(len(tracker), size=999), rng.integers(11, size=999)
    assert (tracker.step(states, symbols).states == batch.successors[states, symbols]).all()


def test_marks_tell_visits_from_breaks_and_from_waiting():
    again = built(one_state(lambda label: (0, 0 if "a" in label else 1)), Kind.ENDLESS)
    stay = built(one_state(lambda label: (0, 2 if "a" in label else 1)), Kind.ENDLESS)
    tracker = Tracker(NAMES)
    marks = [
        tracker.step_one(tracker.start(t), s).marks for t in (again, stay) for s in ("a", None)
    ]
    assert marks == [1, 0, 1, -1]


def test_a_stay_may_pay_less_than_a_round():
    tracker = Tracker(NAMES, Rewards(visit=2, stay=0.1))
    stay = tracker.start(Task.from_formula("F G a", NAMES))
    half_way = tracker.start(Task.from_formula("G F a & G F b", NAMES).advance("a"))
    steps = [(stay, "a"), (stay, None), (half_way, "b")]
    assert [tracker.step_one(*step).rewards for step in steps] == [0.1, 0, 2]


def test_a_wide_conjunction_needs_no_product():
    names = tuple(f"p{number}" for number in range(30))
    tracker = Tracker(names)
    state, rewards = tracker.start(AllOf(Task.from_formula(f"F {n}", names) for n in names)), []
    for name in names:
        state, reward, terminal, success, _ = tracker.step_one(state, name)
        rewards.append(reward)
    assert (rewards, terminal, success) == ([0] * 29 + [1], True, True)


def test_shaping_adds_the_same_to_every_episode_of_a_task():
    task, discount = Task.from_formula("!c U (a & F b)", NAMES), 0.9
    plain, shaped = Tracker(NAMES), Tracker(NAMES, Rewards(shaping=2, discount=discount))
    for word in (["a", "b"], [None, "a", None, None, "b"], ["b", "c"]):
        returns = []
        for tracker in (plain, shaped):
            state, total = tracker.start(task), 0
            for time, label in enumerate(word):
                state, reward, *_ = tracker.step_one(state, label)
                total += discount**time * reward
            returns.append(total)
        assert returns[1] - returns[0] == pytest.approx(-2 / 3)
    assert shaped.step_one(shaped.start(task), "a").rewards > 0


def test_a_computed_reward_is_asked_for_on_every_step():
    speed = ComputedReward("speed", lambda observation, info: observation * info["scale"])
    table = one_state(lambda label: (0, speed if "a" in label else 0.25)) * 2
    tracker = Tracker(NAMES)
    state = tracker.start(built(table, Kind.REWARDS))
    steps = [("a", 2), ("a", 3), ("b", 4)]
    paid = [tracker.step_one(state, s, lambda _, x=x: (x, {"scale": 10})).rewards for s, x in steps]
    assert paid == [20, 30, 0.25]


def test_bad_labels_are_refused_however_often_good_ones_were_seen():
    tracker = Tracker(NAMES)
    state = tracker.start(Task.from_formula("F b", NAMES))
    assert tracker.step_one(state, 1).success and tracker.step_one(state, {"b"}).success
    for label in (True, 1.0, "z", {"b", "z"}):
        with pytest.raises(ValueError, match="unknown symbol"):
            tracker.step_one(state, label)
    with pytest.raises(ValueError, match="propositions="):
        tracker.step_one(state, {"a", "b"})
