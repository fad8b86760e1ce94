"""The exact optimum: whether an episode can be won, and in how few steps."""

import numpy as np

from radzoo.envs.grid import Grids
from radzoo.envs.product import Product
from radzoo.kernels import kernel
from radzoo.tasks.automata import Outcomes, Table
from radzoo.tasks.batch import Indices


def fewest_steps(product: Product) -> Indices | None:
    """For each copy, the fewest steps that achieve its task in the time left, or -1 if none do.

    Returns None for a world that is not a grid, whose dynamics cannot be searched.
    """
    grids, batch = product.copies, product.batch
    if not isinstance(grids, Grids):
        return None
    owners = batch.owners[product.states]
    steps = _search(
        grids.world.moves,
        grids.cells,
        grids.positions,
        batch.tables,
        batch.outcomes,
        batch.starts[owners],
        batch.sizes[owners],
        product.states,
    )
    return np.where(steps + product.steps <= product.world.max_steps, steps, -1)


@kernel
def _search(
    moves: Indices,
    cells: Indices,
    positions: Indices,
    tables: Table,
    outcomes: Outcomes,
    offsets: Indices,
    sizes: Indices,
    states: Indices,
) -> Indices:
    """Breadth-first search over pairs of a task state and a cell."""
    n_cells, result = len(moves), np.full(len(states), -1)
    for copy, offset in enumerate(offsets):
        steps, queue = np.full(sizes[copy] * n_cells, -1), np.empty(sizes[copy] * n_cells, np.int64)
        queue[0] = (states[copy] - offset) * n_cells + positions[copy]
        steps[queue[0]], done, found = 0, 0, 1
        while done < found:
            state, position = divmod(queue[done], n_cells)
            if outcomes[offset + state] > 0:
                result[copy] = steps[queue[done]]
                break
            for cell in moves[position]:
                pair = tables[offset + state, cells[copy, cell]] * n_cells + cell
                if steps[pair] < 0:
                    steps[pair], queue[found] = steps[queue[done]] + 1, pair
                    found += 1
            done += 1
    return result
