import hashlib
from itertools import combinations

import pytest

from radzoo.tasks.english import read
from radzoo.tasks.pair_sets import NAMES, pair_set


@pytest.fixture(scope="module")
def sets():
    return {name: pair_set(name) for name in NAMES}


@pytest.mark.parametrize("name", NAMES)
def test_rows_are_distinct_closed_exact_and_labelled(sets, name):
    tasks = set(sets[name].tasks)
    assert len(tasks) == len(sets[name])
    assert max(task.n_states for task in tasks) == (9 if name.startswith("reach/") else 10)
    assert tasks == {rest for task in tasks for rest in task.remainders() if not rest.trivial}
    for row in sets[name]:
        assert read(row.instruction) == row.task
        assert "generated" in row.extras


def test_no_task_is_in_two_splits_of_any_class(sets):
    splits = [
        {task for name in NAMES if name.endswith(split) for task in sets[name].tasks}
        for split in ("/train", "/validation", "/test")
    ]
    for first, second in combinations(splits, 2):
        assert first
        assert second
        assert first.isdisjoint(second)


def test_the_small_training_sets_are_nested(sets):
    small, medium, full = (set(sets[f"reach-avoid{n}/train"].tasks) for n in ("-100", "-400", ""))
    assert (len(small), len(medium)) == (100, 400)
    assert small < medium < full


def test_the_sets_do_not_drift(sets):
    text = "\n".join(row.to_line() for name in NAMES for row in sets[name])
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "657af33368d34fb2"


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(ValueError, match="rad/test"):
        pair_set("rad")
