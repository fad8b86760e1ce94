import re
from xml.etree import ElementTree

from radzoo import Task
from radzoo.tasks import RADSampler
from radzoo.tasks.drawing import to_svg

SVG = "{http://www.w3.org/2000/svg}"


def test_dot_gives_every_transition():
    for task in [
        *RADSampler().sample(30, seed=0),
        Task.from_formula("a U (b & X c)", list("abcd")),
    ]:
        edges = re.findall(r'(\d+) -> (\d+) \[label="(.*)"\]', task.to_dot())
        drawn = {(int(s), name): int(t) for s, t, label in edges for name in label.split(", ")}
        for state in range(task.n_states):
            otherwise = drawn.get((state, "else"), state)
            row = [drawn.get((state, name), otherwise) for name in (*task.alphabet, "∅")]
            assert row == task.table[state].tolist()


def test_svg_keeps_every_state_apart_and_in_view():
    tasks = RADSampler().sample(30, seed=0)
    for task in [*tasks, *tasks[0].remainders()]:
        root = ElementTree.fromstring(task._repr_svg_())
        centres = {(int(c.get("cx")), int(c.get("cy"))) for c in root.iter(f"{SVG}circle")}
        assert len(centres) == task.n_states
        width, height = int(root.get("width")), int(root.get("height"))
        assert all(17 < x < width - 17 and 17 < y < height - 17 for x, y in centres)
        assert len(root.findall(f"{SVG}path")) == task.to_dot().count("->")


def test_names_stay_text():
    names = ['<script>"&amp;\\N', "a\0\nb"]
    task = Task.from_table([[1, 2], [1, 1], [2, 2]], [1], alphabet=names)
    texts = [text.text for text in ElementTree.fromstring(to_svg(task)).iter(f"{SVG}text")]
    assert names[0] in texts and repr(names[1]) in texts
    assert r'[label="<script>\"&amp;amp;\\N"];' in task.to_dot()


def test_a_large_task_is_not_drawn():
    assert to_svg(Task.from_formula(" & ".join(f"F {name}" for name in "abcdef"))) is None
