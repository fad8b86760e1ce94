import pickle
from random import Random

import pytest
from random_machines import NAMES, SETS, SINGLES, accepts_lasso, built, random_table, run

from radzoo.tasks import Task, TaskBatch, bisimulation_distance
from radzoo.tasks.automata.diagrams import NO, YES, Diagrams
from radzoo.tasks.automata.machine import Kind

SEEDS = range(60)


def words(rng, labels=SETS, count=30):
    return [rng.choices(labels, k=rng.randint(1, 6)) for _ in range(count)]


@pytest.mark.parametrize("exclusive", [False, True])
def test_a_finite_task_accepts_what_its_table_does(exclusive):
    for rng in map(Random, SEEDS):
        table = random_table(rng, Kind.FINITE)
        task = built(table, Kind.FINITE, exclusive)
        assert task.tabular == exclusive
        for word in words(rng, SINGLES if exclusive else SETS):
            assert task.accepts(word) == run(table, Kind.FINITE, word)[1]


@pytest.mark.parametrize("exclusive", [False, True])
def test_an_endless_task_accepts_what_its_table_does(exclusive):
    verdicts = set()
    for rng in map(Random, SEEDS):
        table, labels = random_table(rng, Kind.ENDLESS), SINGLES if exclusive else SETS
        task = built(table, Kind.ENDLESS, exclusive)
        for prefix, cycle in zip(words(rng, labels), words(rng, labels), strict=True):
            expected = accepts_lasso(table, prefix, cycle)
            assert task.accepts(prefix, cycle=cycle) == expected
            assert task.advance(prefix[0]).accepts(prefix[1:], cycle=cycle) == expected
            assert not (task.achieved and not expected) and not (task.failed and expected)
            verdicts.add(expected)
    assert verdicts == {False, True}


def test_a_reward_machine_pays_what_its_table_does():
    for rng in map(Random, SEEDS):
        table = random_table(rng, Kind.REWARDS)
        for word in words(rng, count=5):
            rest, rewards = built(table, Kind.REWARDS), []
            for label in word:
                if not rest.terminal:
                    reward, rest = rest.step(label)
                    rewards.append(reward)
            assert (rewards, rest.terminal) == run(table, Kind.REWARDS, word)


@pytest.mark.parametrize("kind", [Kind.FINITE, Kind.REWARDS])
@pytest.mark.parametrize("exclusive", [False, True])
def test_the_form_is_canonical(kind, exclusive):
    for rng in map(Random, SEEDS):
        table = random_table(rng, kind, 7)
        task = built(table, kind, exclusive)
        assert len(set(task.remainders())) == task.n_states
        for label in SINGLES:
            assert task.advance(label) == built(table, kind, exclusive, table[0][label][0])
        assert (
            task.over(["x", "c", "a", "b"]).over(NAMES) == task == pickle.loads(pickle.dumps(task))
        )


def test_finite_products_and_counterexamples():
    for rng in map(Random, SEEDS):
        first, second = (built(random_table(rng, Kind.FINITE), Kind.FINITE) for _ in "ab")
        both, either = first & second, first | second
        for word in words(rng):
            assert both.accepts(word) == (first.accepts(word) and second.accepts(word))
            assert either.accepts(word) == (first.accepts(word) or second.accepts(word))
        word = first.counterexample(second)
        assert (word is None) == (first == second) == (bisimulation_distance(first, second) == 0)
        assert word is None or first.accepts(word) != second.accepts(word)


@pytest.mark.parametrize("exclusive", [False, True])
def test_endless_counterexamples(exclusive):
    found = 0
    for rng in map(Random, SEEDS):
        tables = [random_table(rng, Kind.ENDLESS, 3) for _ in "ab"]
        first, second = (built(table, Kind.ENDLESS, exclusive) for table in tables)
        assert first.counterexample(first.over(["c", "b", "a"]).over(NAMES)) is None
        if lasso := first.counterexample(second):
            assert first.accepts(*lasso) != second.accepts(*lasso)
            found += 1
        else:
            for cycle in words(rng, SINGLES if exclusive else SETS):
                assert first.accepts([], cycle) == second.accepts([], cycle)
    assert 20 < found < len(SEEDS)


def test_the_distance_over_propositions_is_that_of_tables_where_both_apply():
    for rng in map(Random, range(20)):
        tables = [random_table(rng, Kind.FINITE) for _ in "ab"]
        dense = [built(table, Kind.FINITE, exclusive=True) for table in tables]
        guarded = [Task(task.machine) for task in dense]
        assert bisimulation_distance(*guarded) == pytest.approx(bisimulation_distance(*dense))


@pytest.mark.parametrize("kind", list(Kind))
def test_a_world_s_possible_sets_drop_only_impossible_ways(kind):
    for rng in map(Random, SEEDS):
        table, possible = random_table(rng, kind), rng.sample(SETS, 3)
        narrow = built(table, kind).within(possible)
        machine = narrow.machine
        for state in range(narrow.n_states):
            taken = {machine.step(state, [NAMES.index(n) for n in label]) for label in possible}
            assert taken == set(machine.exits[state])
        for word in words(rng, possible, 10):
            if kind == Kind.FINITE:
                assert narrow.accepts(word) == run(table, kind, word)[1]
            elif kind == Kind.ENDLESS:
                assert narrow.accepts([], word) == accepts_lasso(table, [], word)
        assert built(table, Kind.FINITE).one_at_a_time() == built(table, Kind.FINITE, True)


@pytest.mark.parametrize("exclusive", [False, True])
def test_each_step_satisfies_the_guard_of_its_own_edge_alone(exclusive):
    for rng in map(Random, SEEDS):
        machine = built(random_table(rng, Kind.REWARDS), Kind.REWARDS, exclusive).machine
        for label in SINGLES if exclusive else SETS:
            true = [NAMES.index(name) for name in label]
            taken = [
                edge[1:]
                for edge in machine.edges(0)
                if any(all((v in true) == on for v, on in cube.items()) for cube in edge.guard)
            ]
            assert taken == [machine.step(0, true)]


def test_cubes_have_no_spare_literal():
    diagrams = Diagrams()
    a, b = diagrams.variable(0), diagrams.variable(1)
    assert diagrams.cubes(diagrams.choose(a, YES, b)) == [{0: True}, {1: True}]
    assert diagrams.cubes(diagrams.choose(a, NO, b)) == [{0: False, 1: True}]


def test_a_batch_of_every_kind_survives_a_checkpoint():
    rng = Random(1)
    tasks = [built(random_table(rng, k), k, only) for k in Kind for only in (False, True)]
    assert list(TaskBatch.from_plain(TaskBatch.of(tasks).to_plain())) == tasks
    with pytest.raises(ValueError, match="rad-guard-encoder-v1"):
        _ = TaskBatch.of(tasks).successors


def test_a_task_over_an_alphabet_takes_a_set_of_one_name_or_none():
    task = Task.from_formula("!b U a", ["a", "b"])
    assert task.advance({"a"}).achieved and task.advance(frozenset()) == task
    with pytest.raises(ValueError, match="propositions="):
        task.advance({"a", "b"})
    with pytest.raises(ValueError, match="unknown symbol 'z'"):
        task.advance({"z"})


@pytest.mark.parametrize("exclusive", [False, True])
@pytest.mark.parametrize("kind", [Kind.FINITE, Kind.ENDLESS])
def test_products_with_an_endless_task(kind, exclusive):
    for rng in map(Random, range(25)):
        first = built(random_table(rng, Kind.ENDLESS, 3), Kind.ENDLESS, exclusive)
        second = built(random_table(rng, kind, 3), kind, exclusive)
        both, either, labels = first & second, second | first, SINGLES if exclusive else SETS
        for lasso in zip(words(rng, labels), words(rng, labels), strict=True):
            assert both.accepts(*lasso) == (first.accepts(*lasso) and second.accepts(*lasso))
            assert either.accepts(*lasso) == (first.accepts(*lasso) or second.accepts(*lasso))
