import ast
import os
import re
import shlex
import subprocess
import sys
import tarfile
import tomllib
import zipfile
from importlib import metadata
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import radzoo
from radzoo import extras

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
FEATURES = ("compare", "hub", "language", "mujoco", "onnx", "sb3", "study")


def build(target, source, folder):
    command = [sys.executable, "-m", "hatchling", "build", "-t", target, "-d", folder / target]
    subprocess.run(command, cwd=source, check=True, capture_output=True)
    (built,) = (folder / target).iterdir()
    return built


def files_in(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)) for path in files if "__pycache__" not in path.parts}


def names(requirements):
    return {canonicalize_name(Requirement(text).name) for text in requirements} - {"radzoo"}


OPTIONAL = names(text for name in FEATURES for text in PROJECT["optional-dependencies"][name])


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A folder that holds the unpacked wheel, built from the sdist."""
    pytest.importorskip("hatchling", reason="needs the dev extra")
    folder = tmp_path_factory.mktemp("build")
    with tarfile.open(build("sdist", ROOT, folder)) as sdist:
        sdist.extractall(folder, filter="data")
    with zipfile.ZipFile(build("wheel", folder / f"radzoo-{radzoo.__version__}", folder)) as wheel:
        wheel.extractall(folder / "site")
    return folder / "site"


def test_the_wheel_holds_the_package_its_models_and_its_configs_and_no_more(installed):
    assert {path.name for path in installed.iterdir()} == {
        "radzoo",
        f"radzoo-{radzoo.__version__}.dist-info",
    }
    models = [f"checkpoints/{name}" for name in radzoo.list_models()]
    bundled = [
        f"{model}/{file}" for model in models for file in ("card.json", "weights.safetensors")
    ]
    bundled += [f"configs/{path.name}" for path in (ROOT / "configs").glob("*.yaml")]
    bundled += [f"examples/office/{name}" for name in files_in(ROOT / "examples" / "office")]
    expected = files_in(ROOT / "radzoo") | {f"_bundled/{name}" for name in bundled}
    assert files_in(installed / "radzoo") == expected


@pytest.fixture
def without_extras(tmp_path_factory):
    """A folder of links to every installed package but radzoo and those of its extras."""
    left_out = {
        file.parts[0]
        for package in metadata.distributions()
        if canonicalize_name(package.name) in OPTIONAL | {"radzoo"}
        for file in package.files
    }
    folder = tmp_path_factory.mktemp("packages")
    homes = [Path(home) for home in sys.path if home.endswith("-packages")]
    paths = {path.name: path for home in reversed(homes) for path in home.glob("*")}
    for name in paths.keys() - left_out:
        (folder / name).symlink_to(paths[name])
    return folder


AS_A_NEW_USER = """
import radzoo
from radzoo.bundled import CONFIGS
from radzoo.cli.main import main

for name in radzoo.list_models():
    radzoo.load(name)
tiny = "--model.total_steps=64 --model.n_envs=4 --model.rollout_steps=16 --data.pool_size=8"
assert main(["play", "Go to token 3."]) == 0
assert main(["fit", "--config", "ppo-rad", *tiny.split()]) == 0
assert main(["export", "runs/ppo-rad", "--to", "mine"]) == 0
assert main(["play", "Kindly toddle off to 3"]) == 1
print(CONFIGS)
"""


def test_the_wheel_works_in_an_empty_folder_with_no_extra(installed, without_extras, tmp_path):
    path = f"{installed}{os.pathsep}{without_extras}"
    done = subprocess.run(
        [sys.executable, "-S", "-c", AS_A_NEW_USER],
        cwd=tmp_path,
        # Compiling Numba's kernels for this copy would take longer than all the rest.
        env=os.environ | {"PYTHONPATH": path, "NUMBA_DISABLE_JIT": "1", "HF_HUB_OFFLINE": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert "Achieved in" in done.stdout
    assert Path(done.stdout.splitlines()[-1]).is_relative_to(installed)
    assert 'this needs transformers: run pip install ".[language]"' in done.stderr


@pytest.mark.parametrize("extra", FEATURES)
def test_a_missing_extra_can_be_installed_without_a_clone(extra, installed, monkeypatch):
    monkeypatch.syspath_prepend(installed)
    with pytest.raises(extras.MissingExtraError) as raised:
        extras.require("no_such_package", extra)
    advised = set(map(Requirement, shlex.split(str(raised.value).rpartition("pip install")[2])))
    declared = set(map(Requirement, PROJECT["optional-dependencies"][extra]))
    assert advised >= {wanted for wanted in declared if wanted.name != "radzoo"}
    assert "radzoo" not in {wanted.name for wanted in advised}


def test_every_import_is_declared_and_every_dependency_imported():
    modules = set()
    for path in (ROOT / "radzoo").rglob("*.py"):
        source = path.read_text("utf-8")
        modules.update(re.findall(r'\brequire\("(\w+)', source))
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                modules.update(alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                modules.add(node.module.partition(".")[0])
    homes = metadata.packages_distributions()
    outside = modules - sys.stdlib_module_names
    declared = names(PROJECT["dependencies"]) | OPTIONAL
    # A module may be spread over several distributions, of which one is declared.
    sources = [names(homes.get(module, [module])) for module in outside - {"radzoo"}]
    assert [source for source in sources if not source & declared] == []
    assert declared - set().union(*sources) == {"tensorboard"}  # which Lightning imports for us


def ranges_of(*extras):
    texts = [text for extra in extras for text in PROJECT["optional-dependencies"][extra]]
    requirements = map(Requirement, PROJECT["dependencies"] + texts)
    return {wanted.name: wanted.specifier for wanted in requirements if wanted.name != "radzoo"}


@pytest.mark.parametrize(
    ("name", "version"),
    [
        ("rich", "14.3.0"),  # lightning[pytorch-extra] needs one below 15
        ("omegaconf", "2.3.0"),  # and, through Hydra, one below 2.4
        ("pillow", "11.3.0"),  # moviepy 2 needs one below 12
        ("filelock", "3.18.0"),
        ("gymnasium", "1.1.1"),
        ("lark", "1.2.2"),
        ("networkx", "3.4.2"),
        ("numba", "0.61.2"),
        ("numpy", "2.1.3"),
        ("platformdirs", "4.3.8"),
    ],
)
def test_the_ranges_admit_what_other_packages_need(name, version):
    assert version in ranges_of()[name]


def test_the_workflow_tests_every_lower_bound():
    script = ROOT / ".ci" / "lowest.py"
    if not script.exists():
        pytest.skip("the source distribution has no workflow")
    printed = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    pins = dict(line.split("==") for line in printed.stdout.split())
    ranges = ranges_of(*FEATURES)
    assert pins == {
        name: bound.version for name in ranges for bound in ranges[name] if bound.operator == ">="
    }
    workflow = yaml.safe_load((ROOT / ".github/workflows/ci.yml").read_text("utf-8"))["jobs"][
        "check"
    ]
    assert workflow["strategy"]["matrix"]["versions"] == ["newest", "lowest"]
    assert workflow["steps"][-1]["run"] == ".ci/run ${{ matrix.versions }}"
