import networkx as nx
import numpy as np

from radzoo.envs import OfficeWorld
from radzoo.rl.optimum import exact_optima
from radzoo.tasks.sources import load_tasks

# Written from the description of the Office, and not from the world's own tables.
DRAWING = """
#################
#...#...#...#...#
#.b...n...n...c.#
#...#f..#...#...#
##.###.###.###.##
#...#...#...#...#
#.n.#.g.#.e.#.n.#
#...#...#...#...#
##.###########.##
#...#...#..f#...#
#.a@..n...n...d.#
#...#...#...#...#
#################
"""


def office():
    copies = OfficeWorld().start(1)
    copies.reset(np.array([0]), np.random.default_rng(0))
    return copies


def test_the_map_is_the_published_one():
    drawn = office().render_text(0).plain.replace("[.]", "@").replace(" ", "")
    assert drawn.split() == DRAWING.split()


def test_doors_are_the_only_ways_between_rooms():
    moves = office().position_graph(0).moves
    ways = nx.Graph((cell, target) for cell, row in enumerate(moves) for target in row)
    ways.remove_edges_from(list(nx.selfloop_edges(ways)))
    assert ways.number_of_edges() == 12 * 12 + 12  # twelve inside each room, and twelve doors


def test_a_walk_past_a_wall_and_onto_a_plant():
    copies, seen = office(), []
    for action in [0, 1, 2, 1, 1]:  # up, right into a wall, down, and right through a door
        label = copies.step(np.array([action]))[0]
        seen.append((*copies.observe()[0].tolist(), [*OfficeWorld.alphabet, None][label]))
    assert seen == [(2, 2, None), (2, 2, None), (2, 1, None), (3, 1, None), (4, 1, "n")]


def test_the_four_tasks_have_their_shortest_ways():
    rows = load_tasks("office", OfficeWorld.alphabet)
    optima = exact_optima([office().position_graph(0)] * 4, rows.playable(), np.arange(4), 1000)
    steps = dict(zip((row.title for row in rows), optima.steps.tolist(), strict=True))
    assert steps == {"coffee": 15, "mail": 29, "coffee-and-mail": 29, "patrol": 30}
    assert optima.returns.tolist() == [1, 1, 1, 1]
