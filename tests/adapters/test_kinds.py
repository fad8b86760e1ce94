"""Sets of propositions, endless tasks and reward machines in the wrapper."""

import numpy as np
import pytest
from dial import ALPHABET, NOTHING, QUIT, TASKS, A, B, C, Dial, Summary, label

import radzoo
from radzoo import RewardMachine, Task, TaskWrapper
from radzoo.tasks.compound import AllOf

PATROL = Task.from_formula("G F a & G F b & G !c", ALPHABET)
COFFEE = """0
[2]
(0,1,'a',ConstantRewardFunction(0.5))
(0,0,'!a',ConstantRewardFunction(0))
(1,2,'b',Clock())
(1,1,'!b',ConstantRewardFunction(-0.1))
"""


def steps(task, actions, labeller=label, **settings):
    env = TaskWrapper(Dial(), labeller, [task], Summary(), **settings)
    env.reset()
    return [env.step(action) for action in actions]


def column(taken, key):
    return [step[key] if isinstance(key, int) else step[4][key] for step in taken]


def test_an_endless_task_pays_for_visits_until_it_is_violated():
    taken = steps(PATROL, [A, B, A, B, A, B, C], visit_reward=0.25, failed_reward=-2)
    visits = column(taken, "visits")
    assert visits[-1] in (2, 3)  # a round may end on either symbol
    assert column(taken, 1) == [*(0.25 * np.diff([0, *visits[:-1]])), -2]
    assert column(taken, 2) == column(taken, "violation") == [False] * 6 + [True]
    assert not any(column(taken, "success"))


def test_an_ending_by_the_environment_is_neither_success_nor_violation():
    *_, terminated, _, info = steps(TASKS[0], [QUIT])[0]
    assert (terminated, info["success"], info["violation"]) == (True, False, False)


@pytest.mark.parametrize("compound", [False, True])
def test_steps_carry_sets(compound):
    task = Task.from_formula("F (a & b)", propositions=ALPHABET)
    if compound:
        task = AllOf(task, Task.from_formula("F (a & !b)", propositions=ALPHABET))
    labels = iter([{"a"}, set(), "b", None, frozenset("abc")])
    taken = steps(task, [A] * 5, lambda *_: next(labels))
    assert column(taken, "success") == [False] * 4 + [True]


def test_two_names_at_once_need_propositions():
    with pytest.raises(ValueError, match="propositions="):
        steps(TASKS[0], [A], lambda *_: {"a", "b"})


def test_a_reward_machine_pays_its_own_rewards(tmp_path):
    (tmp_path / "coffee.txt").write_text(COFFEE)
    computed = {"Clock": lambda observation, info: info["clock"]["time"]}
    machine = RewardMachine.read(tmp_path / "coffee.txt", ALPHABET, rewards=computed)
    taken = steps(machine, [B, A, NOTHING, B], achieved_reward=9)
    assert column(taken, 1) == [0, 0.5, -0.1, 4]
    assert column(taken, 2) == [False, False, False, True]


@pytest.mark.parametrize("last", [C, QUIT])
def test_shaping_rewards_progress_and_leaves_the_return_as_it_was(last):
    def discounted(actions, **settings):
        rewards = column(steps(TASKS[0], actions, discount=0.9, **settings), 1)
        return rewards, sum(reward * 0.9**time for time, reward in enumerate(rewards))

    plain, plain_return = discounted([A, NOTHING, last])
    shaped, shaped_return = discounted([A, NOTHING, last], shaping=3)
    assert plain[0] == 0 < shaped[0]
    assert shaped_return == pytest.approx(plain_return - 1)  # the first state's potential, 3 / 3


def test_the_default_encoder_suits_the_tasks():
    for tasks, name in [(TASKS, "symbol"), ([*TASKS, PATROL], "guard")]:
        observation, _ = TaskWrapper(Dial(), label, tasks).reset(options={"task": TASKS[0]})
        expected = radzoo.load(f"rad-{name}-encoder-v1")(TASKS[0]).flatten().numpy()
        assert observation["task"] == pytest.approx(expected, abs=1e-5)


def test_an_encoder_of_tables_refuses_other_kinds_at_once():
    with pytest.raises(ValueError, match="rad-guard-encoder-v1"):
        TaskWrapper(Dial(), label, [*TASKS, PATROL], "rad-symbol-encoder-v1")
