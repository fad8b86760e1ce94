"""Reads config files as users save them, and as earlier releases wrote them."""

import inspect
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, get_args

import jsonargparse
import yaml
from lightning import Trainer
from lightning.pytorch.cli import LightningArgumentParser
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from radzoo.storage import read_text
from radzoo.zoo.migrations import migrate_paths

SECTIONS = ("model", "data", "trainer")


class ConfigParser(LightningArgumentParser):
    """Takes files from `read_config`. jsonargparse would read them in the locale's encoding."""

    def parse_path(self, path: Any, **options: Any) -> jsonargparse.Namespace:
        """Parses a config file."""
        text = as_text(read_config(Path(path)))
        with jsonargparse.Path(path).relative_path_context():
            return self.parse_string(text, **options)


def read_config(path: Path) -> dict[str, Any]:
    """Returns a file's settings, with today's class paths, and those of the files that it names.

    It names the file and line of a fault, as jsonargparse does not, and refuses a repeated key.
    """
    text = migrate_paths(read_text(path))
    try:
        OmegaConf.create(text)
        settings = jsonargparse.get_loader("yaml")(text)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise ValueError(f"{path}, line {line}: not valid YAML: {error.problem}") from None
    except (yaml.YAMLError, OmegaConfBaseException, AssertionError, RecursionError) as error:
        raise ValueError(f"{path} is not a config: {' '.join(str(error).split())}") from None
    if not isinstance(settings, dict) or not settings:
        raise ValueError(f"{path} holds no settings: a config has keys such as model and data")
    _check_structure(settings, f"{path}: ")
    for key in SECTIONS:
        if is_config_file(settings.get(key), path.parent):
            settings[key] = read_config(path.parent / settings[key])
    return settings


def is_config_file(value: Any, folder: Path) -> bool:
    """Whether a section's value names a file that holds the section."""
    named = isinstance(value, str) and value.endswith((".yaml", ".yml", ".json"))
    return named and (folder / value).is_file()


def as_text(settings: dict[str, Any]) -> str:
    """Returns settings as YAML in ASCII."""
    return yaml.safe_dump(settings, sort_keys=False)


def refuse_missing_values(config: dict[str, Any]) -> None:
    """Names an argument that is empty or null but must have a value. jsonargparse passes it on."""
    if config["seed_everything"] is None:
        raise ValueError("seed_everything has no value")
    _check_arguments(Trainer, config["trainer"], "trainer")
    for key in ("model", "data"):
        _check_classes(config.get(key), key)


def _check_structure(value: Any, place: str) -> None:
    """Names an empty key that jsonargparse would stumble over while it finds the classes."""
    if not isinstance(value, dict | list):
        return
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        if item is None and key in ("class_path", "init_args", "trainer"):
            raise ValueError(f"{place}{key} has no value: give one, or leave the key out")
        _check_structure(item, f"{place}{key}.")


def _check_classes(value: Any, place: str) -> None:
    if isinstance(value, list):
        for item in value:
            _check_classes(item, place)
    elif isinstance(value, dict) and "class_path" in value:
        _check_arguments(resolve_name(value["class_path"]), value.get("init_args") or {}, place)


def _check_arguments(build: Any, arguments: dict[str, Any], place: str) -> None:
    parameters = inspect.signature(build).parameters
    for name, value in arguments.items():
        if value is None and name in parameters and not _takes_none(parameters[name]):
            raise ValueError(f"{place}.{name} has no value: give one, or leave the key out")
        if isinstance(value, list) and None in value and build.__module__.startswith("radzoo."):
            raise ValueError(f"{place}.{name} has an item with no value")
        _check_classes(value, f"{place}.{name}")


def _takes_none(parameter: inspect.Parameter) -> bool:
    hint = parameter.annotation
    if isinstance(hint, str):
        named = any(word in hint for word in ("None", "Optional", "Any"))
    else:
        named = hint in (Any, parameter.empty) or type(None) in get_args(hint)
    return named or parameter.default is None
