"""Prints pip constraints that hold each dependency of the library at its lower bound."""

import re
import tomllib
from pathlib import Path

# The other extras are tools, of which radzoo imports nothing.
EXTRAS = ("language", "mujoco", "onnx", "sb3", "study")

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))[
    "project"
]
extras = [text for extra in EXTRAS for text in project["optional-dependencies"][extra]]
for requirement in project["dependencies"] + extras:
    if not requirement.startswith("radzoo["):
        bound = re.match(r"([\w.-]+)(?:\[.*\])?>=([\d.]+)", requirement)
        if bound is None:
            raise SystemExit(f"{requirement} needs a lower bound")
        print(f"{bound[1]}=={bound[2]}")
