from contextlib import suppress
from itertools import product
from random import Random

import numpy as np
import pytest
import torch

from radzoo.cerlla.composition import compose
from radzoo.cerlla.expressions import LOGIC, Expression
from radzoo.cerlla.pictures import Pictures
from radzoo.cerlla.world_values import WorldValues
from radzoo.envs.babyai.missions import ATTRIBUTES, GOAL_MASKS, MEANINGS
from radzoo.envs.babyai.rooms import lay_out
from radzoo.envs.babyai.tiles import draw

# A 4x5 world with eight goal cells, which have every mixture of three attributes.
CELLS, MOVES = list(product(range(4), range(5))), [(0, 1), (1, 0), (0, -1), (-1, 0)]
GOAL_CELLS = [0, 2, 4, 6, 13, 15, 17, 19]
HAS = dict(zip("abc", np.array(list(product([False, True], repeat=3))).T, strict=True))


def value_iteration(pays, discount):
    """Q(s, g, a) under the extended reward. The fifth action, on a goal, ends the episode."""
    after = [
        [CELLS.index(to) if (to := (y + dy, x + dx)) in CELLS else s for dy, dx in MOVES] + [s]
        for s, (y, x) in enumerate(CELLS)
    ]
    q = np.zeros((len(CELLS), len(GOAL_CELLS), 5))
    for _ in range(300):
        q = -0.1 + discount * q.max(2)[after].swapaxes(1, 2)
        q[GOAL_CELLS, :, 4] = np.where(np.eye(8), np.where(pays, 2, -0.1), -2)
    return torch.from_numpy(q)


@pytest.mark.parametrize("discount", [0.95, 1.0])
@pytest.mark.parametrize(
    ("text", "truth"),
    [
        ("~a", lambda a, b, c: ~a),
        ("a & b", lambda a, b, c: a & b),
        ("a | b", lambda a, b, c: a | b),
        ("a | ~b & c", lambda a, b, c: a | (~b & c)),
        ("NOT (a or b) and c", lambda a, b, c: ~a & ~b & c),
        ("(a & !b) || (~a && b)", lambda a, b, c: a != b),
        ("~~a & ~a", lambda a, b, c: a != a),
    ],
)
def test_composed_values_equal_those_of_value_iteration(text, truth, discount):
    skills = {name: value_iteration(has, discount) for name, has in HAS.items()}
    bounds = value_iteration(True, discount), value_iteration(False, discount)
    composed = compose(Expression.parse(text, "abc"), skills.get, *bounds)
    torch.testing.assert_close(composed, value_iteration(truth(**HAS), discount))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not a Boolean expression"),
        ("a &", "not a Boolean expression"),
        ("a b", "column 3"),
        ("a & d", "unknown symbol 'd'"),
        ("print('a')", "not a Boolean expression"),
        ("~" * 1500 + "a", "nested at most 50"),
        ("a | " * 1000 + "a", "at most 2000 characters"),
    ],
)
def test_a_bad_expression_is_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        Expression.parse(text, "abc")


def test_random_text_is_refused_or_survives_printing_and_normalising():
    rng, parsed = Random(0), 0
    pieces = [*"abcABC" * 2, *"&|~" * 3, *"()()", "not ", " or ", " and ", "é", "\0", "1", "\n"]
    for _ in range(10_000):
        with suppress(ValueError):
            first = Expression.parse("".join(rng.choices(pieces, k=rng.randint(1, 7))), "abc")
            forms = first, Expression.parse(str(first), "abc"), first.negation_normal()
            assert len({tuple(form.evaluate(HAS.get, LOGIC)) for form in forms}) == 1
            parsed += 1
    assert parsed > 500


@pytest.fixture(scope="module")
def values():
    torch.manual_seed(0)
    return WorldValues(width=32, depth=2).requires_grad_(False)


ROOMS = lay_out(GOAL_MASKS, np.random.default_rng(0))


def test_the_network_gives_the_same_on_tiles_and_on_whole_pictures(values):
    on_pixels = values.bounds(Pictures.of_images(draw(ROOMS)))
    torch.testing.assert_close(values.bounds(Pictures.of_tiles(ROOMS)), on_pixels)
    assert on_pixels.shape == (2, 162, 18, 7)


def test_the_network_reads_pixels_and_not_only_which_tile_they_are(values):
    dimmed = (draw(ROOMS[:1]) * 0.95).astype(np.uint8)
    change = values.world_values(dimmed, "red") - values.world_values(draw(ROOMS[:1]), "red")
    assert 0 < change.abs().max() < 0.1


def test_the_oracles_skills_want_what_the_environment_pays_for(values):
    desired = values.desired_goals()
    claims = [values.parse(mission).evaluate(desired.get, LOGIC) for mission in MEANINGS]
    assert np.array_equal(claims, GOAL_MASKS)
    assert tuple(desired) == ATTRIBUTES


@pytest.mark.parametrize(
    ("images", "tasks", "cause"),
    [
        (draw(ROOMS[:1])[0], ["red"], r"must be uint8 \[B, 56, 56, 3\]"),
        (draw(ROOMS[:1]) / 255, ["red"], "not float64"),
        (np.zeros((1, 7, 7, 3), np.uint8), ["red"], r"\[1, 7, 7, 3\]"),
        (np.zeros((1, 56, 56, 3), np.uint8), ["red"], "does not show one agent"),
        (draw(ROOMS[:2]), ["red"], "2 images for 1 missions"),
        (draw(ROOMS[:3]), "red", "a list of missions"),
        (draw(ROOMS[:1]), [None], "is text"),
        (draw(ROOMS[:1]), ["pick up a banana"], "not one of the 162"),
    ],
)
def test_act_refuses_bad_input(values, images, tasks, cause):
    with pytest.raises(ValueError, match=cause):
        values.act(images, tasks)


def test_act_takes_lists_tensors_and_empty_batches(values):
    images, tasks = draw(ROOMS[:4]), ["red", "key & ~red", "pick up a ball", "red"]
    expected = values.act(images, tasks)
    assert np.array_equal(values.act(list(images), np.array(tasks)), expected)
    assert np.array_equal(values.act(torch.from_numpy(images), tuple(tasks)), expected)
    assert values.act([], []).shape == (0,)
