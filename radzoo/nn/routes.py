"""The cheapest routes across a grid that visit one goal after another."""

import heapq

import numpy as np
from numpy.typing import NDArray

from radzoo.envs.pictures import WALL
from radzoo.kernels import kernel
from radzoo.tasks.batch import Indices

Floats = NDArray[np.float32]


@kernel
def read_planes(planes: NDArray[np.uint8], n_names: int) -> tuple[Indices, Indices]:
    """From `[B, cells, planes]` observations: each cell's label or `WALL`, and the agent's cell.

    A label is a name's place, or `n_names` for none. The plane of walls may be absent.
    """
    count, n_cells, n_planes = planes.shape
    cells = np.full((count, n_cells), n_names)
    agents = np.empty(count, np.int64)
    for row in range(count):
        n_agents = 0
        for cell in range(n_cells):
            for plane in range(n_planes - 1):
                if planes[row, cell, plane]:
                    if cells[row, cell] != n_names:
                        raise ValueError("a cell of the grid may hold one name or a wall, not two")
                    cells[row, cell] = plane if plane < n_names else WALL
            if planes[row, cell, -1]:
                agents[row] = cell
                n_agents += 1
        if n_agents != 1 or cells[row, agents[row]] == WALL:
            raise ValueError("the last plane must show exactly one agent, who is not in a wall")
    return cells, agents


@kernel
def cheapest_routes(cells: Indices, agents: Indices, neighbours: Indices, costs: Floats) -> Floats:
    """What the cheapest route is made of, after each first move.

    A route has one leg for each stage. Entering a cell costs either the price of crossing its
    label, or the price of stopping there, which ends the leg.

    Args:
        cells: `[B, cells]` labels.
        agents: `[B]`: where the routes begin.
        neighbours: `[cells, actions]`: the cell that each action heads for.
        costs: `[B, stages, 2, labels]`: the positive prices of crossing and of stopping.

    Returns:
        `[B, actions, stages, 2, labels]`: how often the route pays each price.
    """
    count, n_stages, _, n_labels = costs.shape
    paid = np.zeros((count, neighbours.shape[1], n_stages, 2, n_labels), np.float32)
    onward = np.empty((n_stages, cells.shape[1]), np.int64)
    stops = np.empty((n_stages, cells.shape[1]), np.bool_)
    for row in range(count):
        labels = cells[row]
        later = np.zeros(len(labels))
        for stage in range(n_stages - 1, -1, -1):
            later = _search(
                labels, neighbours, costs[row, stage], later, onward[stage], stops[stage]
            )
        for action, cell in enumerate(neighbours[agents[row]]):
            if labels[cell] == WALL:
                cell = agents[row]
            stage = 0
            while stage < n_stages:
                stopping = int(stops[stage, cell])
                paid[row, action, stage, stopping, labels[cell]] += 1
                stage += stopping
                if stage < n_stages:
                    cell = onward[stage, cell]
    return paid


@kernel
def _search(
    labels: Indices,
    neighbours: Indices,
    costs: Floats,
    later: NDArray[np.float64],
    onward: Indices,
    stops: NDArray[np.bool_],
) -> NDArray[np.float64]:
    """Dijkstra's algorithm for one leg, backwards from every cell at which it could stop.

    It fills in the cell to go to from each cell, and whether to stop on entering each. It returns
    the cost to go from each cell, given `later`, that of the next leg.
    """
    to_go = np.zeros(len(labels))
    onward[:] = -1
    stops[:] = True
    entering = [
        (costs[1, labels[c]] + later[c], c) for c in range(len(labels)) if labels[c] != WALL
    ]
    heapq.heapify(entering)
    unsettled = len(entering)
    while unsettled:
        cost, cell = heapq.heappop(entering)
        for source in neighbours[cell]:
            if labels[source] == WALL:  # walking into a wall enters one's own cell again
                source = cell
            if onward[source] < 0:
                onward[source], to_go[source] = cell, cost
                unsettled -= 1
                crossing = costs[0, labels[source]] + cost
                if crossing < costs[1, labels[source]] + later[source]:
                    stops[source] = False
                    heapq.heappush(entering, (crossing, source))
    return to_go
