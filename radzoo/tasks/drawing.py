"""Pictures of tasks: DOT for Graphviz, and SVG that needs no other program."""

import html
from collections import defaultdict
from itertools import accumulate, pairwise
from statistics import fmean

import networkx as nx

from radzoo.tasks.dfa import Dfa

MAX_DRAWN_STATES = 40
MAX_DRAWN_EDGES = 160

_FILLS = {1: "#c9ecd0", 0: "#eef2f8", -1: "#f8d3d0"}
_MARKS = {1: "✓", -1: "✗"}
_NO_SYMBOL, _OTHERWISE = "∅", "else"
_RADIUS, _CHARACTER, _MARGIN = 17, 7.3, 12

Pair = tuple[int, int]
Place = int | tuple[int, int, int]
"""A state, or `(source, target, column)` where an edge crosses a column."""


def to_dot(task: Dfa) -> str:
    """The automaton in Graphviz's DOT language."""
    lines = [
        "digraph task {",
        "  rankdir=LR;",
        "  node [shape=circle, style=filled];",
        "  start [shape=point];",
        "  start -> 0;",
    ]
    for state, outcome in enumerate(task.outcomes.tolist()):
        shape = ", shape=doublecircle" * (outcome > 0)
        label = _MARKS.get(outcome, state)
        lines.append(f'  {state} [label="{label}", fillcolor="{_FILLS[outcome]}"{shape}];')
    for (source, target), label in _edge_labels(task).items():
        text = label.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
        lines.append(f'  {source} -> {target} [label="{text}"];')
    return "\n".join([*lines, "}", ""])


def to_svg(task: Dfa) -> str | None:
    """The automaton drawn from left to right, or None if it is too large to read."""
    if task.n_states > MAX_DRAWN_STATES or len(labels := _edge_labels(task)) > MAX_DRAWN_EDGES:
        return None
    labels = {pair: text if len(text) <= 40 else text[:39] + "…" for pair, text in labels.items()}
    routes, columns = _layers(task, [pair for pair in labels if pair[0] != pair[1]])
    # An edge's label sits where it first crosses a column, and a loop's above its state.
    captions = {routes[s, t][1] if s != t else s: text for (s, t), text in labels.items()}
    points, halves, width, height = _positions(columns, captions)

    shapes = [_arrow(f"M{points[0][0] - _RADIUS - 24:.0f},{points[0][1]:.0f} h24")]
    for route in routes.values():
        shapes.append(_arrow(_curve([(*points[place], halves[place]) for place in route])))
    for state, outcome in enumerate(task.outcomes.tolist()):
        x, y = points[state]
        if state in captions:
            shapes.append(_arrow(f"M{x - 8:.0f},{y - 15:.0f} c-14,-30 30,-30 16,0"))
        for radius in (_RADIUS, _RADIUS - 3)[: 1 + (outcome > 0)]:
            shapes.append(
                f'<circle cx="{x:.0f}" cy="{y:.0f}" r="{radius}" fill="{_FILLS[outcome]}" '
                'stroke="#333"/>'
            )
        shapes.append(_text(x, y + 4, _MARKS.get(outcome, str(state))))
    for place, text in captions.items():
        x, y = points[place]
        shapes.append(_text(x, y - (43 if isinstance(place, int) else 5), text))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="monospace" font-size="12" '
        'text-anchor="middle"><defs><marker id="radzoo-arrow" markerWidth="8" markerHeight="6" '
        'refX="8" refY="3" orient="auto"><path d="M0,0 L8,3 L0,6 z" fill="#555"/></marker></defs>'
        f'<rect width="{width}" height="{height}" fill="white"/>{"".join(shapes)}</svg>'
    )


def _edge_labels(task: Dfa) -> dict[Pair, str]:
    """A label for each connected pair of states. The sinks' own loops are left out."""
    names = [_printable(name) for name in task.alphabet] + [_NO_SYMBOL] * (not task.waits)
    labels: dict[Pair, str] = {}
    for state, row in enumerate(task.table.tolist()):
        if task.outcomes[state]:
            continue
        groups = defaultdict(list)
        for name, target in zip(names, row, strict=False):
            groups[target].append(name)
        labels |= {(state, target): ", ".join(group) for target, group in groups.items()}
        # "else" covers the step with no symbol too, so it must be the edge which that step takes.
        if len(groups[row[-1]]) > 2:
            labels[state, row[-1]] = _OTHERWISE
    return labels


def _printable(name: str) -> str:
    """A name that cannot be mistaken for a list or a word of ours, and that XML can hold."""
    plain = name.isprintable() and "," not in name and name not in (_NO_SYMBOL, _OTHERWISE)
    return name if plain else repr(name)


def _layers(task: Dfa, pairs: list[Pair]) -> tuple[dict[Pair, list[Place]], list[list[Place]]]:
    """A layered layout: each edge's route, and what each column holds from top to bottom.

    States lie in the even columns. An edge has a place of its own in every column that it
    crosses, so that it passes through no state and no label.
    """
    graph = nx.DiGraph([(0, 0), *pairs])
    column: dict[int, int] = {}
    for state in reversed(list(nx.dfs_postorder_nodes(graph, 0))):
        column[state] = max((column[s] + 2 for s in graph.pred[state] if s in column), default=0)
    columns: list[list[Place]] = [[] for _ in range(max(column.values()) + 1)]
    for state in range(task.n_states):
        columns[column[state]].append(state)
    routes: dict[Pair, list[Place]] = {}
    neighbours = nx.Graph()
    for source, target in pairs:
        step = 1 if column[source] < column[target] else -1
        crossings = [(source, target, c) for c in range(column[source], column[target], step)[1:]]
        for crossing in crossings:
            columns[crossing[2]].append(crossing)
        routes[source, target] = [source, *crossings, target]
        nx.add_path(neighbours, routes[source, target])
    # Sweeps to and fro move each place towards its neighbours, which untangles most crossings.
    for sweep in (columns, columns[::-1]) * 4 + (columns,):
        for before, places in pairwise(sweep):
            rank = {place: index / len(before) for index, place in enumerate(before)}
            pull = {
                place: fmean([rank[n] for n in neighbours[place] if n in rank] or [i / len(places)])
                for i, place in enumerate(places)
            }
            places.sort(key=pull.__getitem__)
    return routes, columns


def _positions(
    columns: list[list[Place]], captions: dict[Place, str]
) -> tuple[dict[Place, tuple[float, float]], dict[Place, float], int, int]:
    """Each place's centre and half-width, then the picture's width and height."""

    def room(place: Place) -> int:
        if isinstance(place, int):
            return 80 if place in captions else 46
        return 26 if place in captions else 14

    height = max(sum(map(room, places)) for places in columns) + 2 * _MARGIN
    points, halves, left = {}, {}, _MARGIN + 24.0
    for places in columns:
        half = max(_RADIUS, *(_CHARACTER * len(captions.get(p, "")) / 2 for p in places))
        top = (height - sum(map(room, places))) / 2
        for place, bottom in zip(places, accumulate(map(room, places)), strict=True):
            is_state = isinstance(place, int)
            points[place] = (left + half, top + bottom - (23 if is_state else 7))
            halves[place] = _RADIUS if is_state else half
        left += 2 * half + 16 + height / 12
    return points, halves, round(left - 16 - height / 12) + _MARGIN, height


def _curve(stops: list[tuple[float, float, float]]) -> str:
    """A path that runs level through each `(x, y, half-width)` and bends between them."""
    way = 1 if stops[-1][0] > stops[0][0] else -1
    # Edges that run backwards meet their states lower down, clear of those that run forwards.
    for end in (0, -1) if way < 0 else ():
        stops[end] = (stops[end][0], stops[end][1] + 10, _RADIUS - 3)
    path = f"M{stops[0][0] + way * stops[0][2]:.0f},{stops[0][1]:.0f}"
    for (x0, y0, half0), (x1, y1, half1) in pairwise(stops):
        begin, end_x = x0 + way * half0, x1 - way * half1
        middle = (begin + end_x) / 2
        path += f" H{begin:.0f} C{middle:.0f},{y0:.0f} {middle:.0f},{y1:.0f} {end_x:.0f},{y1:.0f}"
    return path


def _arrow(path: str) -> str:
    return f'<path d="{path}" fill="none" stroke="#555" marker-end="url(#radzoo-arrow)"/>'


def _text(x: float, y: float, text: str) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" fill="#111">{html.escape(text)}</text>'
