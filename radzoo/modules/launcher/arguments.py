"""Smooths the edges of a LightningCLI command line."""

import re
from itertools import pairwise
from pathlib import Path

from radzoo.bundled import CONFIGS
from radzoo.modules.launcher.configs import SECTIONS, as_text, is_config_file, read_config
from radzoo.storage import read_lines
from radzoo.zoo.migrations import migrate_paths

# jsonargparse turns a nested null into the text "None"; an interpolation passes through whole.
_NULL = "${oc.decode:null}"


def prepare_arguments(arguments: list[str]) -> list[str]:
    """Finds bundled configs by name, and puts configs first, so that any override counts."""
    configs = []
    others: list[str] = []
    words = map(migrate_paths, arguments)
    for word in words:
        option, joined, value = word.partition("=")
        if option in ("--config", "-c"):
            configs += ["--config", str(find_config(value if joined else next(words, "")))]
        elif option.startswith("--") and option[2:] in SECTIONS:
            section = value if joined else next(words, "")
            if is_config_file(section, Path()):
                section = as_text(read_config(Path(section)))
            others += [option, section]
        elif re.fullmatch(r"--(model|data)\.\w+\..+=null", word):
            others.append(f"{option}={_NULL}")
        elif word == "null" and others and re.fullmatch(r"--(model|data)\.\w+\.[^=]+", others[-1]):
            others.append(_NULL)
        else:
            others.append(word)
    if not configs and not any(word.startswith(("--model", "--help", "-h")) for word in others):
        raise ValueError(f"give --config with a file, or one of {', '.join(_bundled())}")
    return configs + others


def find_config(name: str) -> Path:
    """Returns a config file, or the bundled config of that name."""
    if (path := Path(name).expanduser()).is_file():
        read_config(path)  # jsonargparse would bury the message of a fault
        return path
    if name not in _bundled():
        raise ValueError(f"--config {name!r} is no file, and not one of {', '.join(_bundled())}")
    return _bundled()[name]


def innermost_cause(message: str) -> str:
    """One line from jsonargparse's account of every type that a value failed to be."""
    keys = ".".join(dict.fromkeys(re.findall(r'Parser key "(.+?)"', message)))
    framing = r"Parser key|Does not validate|Subtypes:|Errors:|Problem with|Given value|.*NoneType"
    framing += r"|Expected a <class 'list'>$|full_key:|object_type="
    lines = (line.strip().removeprefix("- ") for line in message.splitlines())
    causes = dict.fromkeys(line for line in lines if line and not re.match(framing, line))
    if not causes:
        return " ".join(message.split())
    cause = "; ".join(causes)
    return f"{keys}: {cause}" if keys else cause


def place_of(cause: str, arguments: list[str]) -> str:
    """The config and the line of an option that `cause` rejects, as the start of a message."""
    rejected = re.search(r"Option '(\w+)[\w.]*' is not accepted", cause)
    if rejected and not any(re.match(rf"--(\S*\.)?{rejected[1]}\b", word) for word in arguments):
        for path in [value for option, value in pairwise(arguments) if option == "--config"]:
            hits = [n for n, line in read_lines(path) if re.search(rf"\b{rejected[1]} *:", line)]
            if len(hits) == 1:
                return f"{path}, line {hits[0]}: "
    return ""


def _bundled() -> dict[str, Path]:
    return {path.stem: path for path in sorted(CONFIGS.glob("*.yaml"))}
