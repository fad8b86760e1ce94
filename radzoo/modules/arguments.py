"""Smooths the edges of a LightningCLI command line."""

import re
from pathlib import Path

from radzoo.bundled import CONFIGS

# jsonargparse turns a nested null into the text "None"; an interpolation passes through whole.
_NULL = "${oc.decode:null}"


def prepare_arguments(arguments: list[str]) -> list[str]:
    """Finds bundled configs by name, and puts configs first, so that any override counts."""
    configs, others = [], []
    words = iter(arguments)
    for word in words:
        option, joined, value = word.partition("=")
        if option in ("--config", "-c"):
            configs += ["--config", _config_path(value if joined else next(words, ""))]
        elif re.fullmatch(r"--(model|data)\.\w+\..+=null", word):
            others.append(f"{option}={_NULL}")
        elif word == "null" and others and re.fullmatch(r"--(model|data)\.\w+\.[^=]+", others[-1]):
            others.append(_NULL)
        else:
            others.append(word)
    if not configs and not any(word.startswith(("--model", "--help", "-h")) for word in others):
        raise ValueError(f"give --config with a file, or one of {', '.join(_bundled())}")
    return configs + others


def innermost_cause(message: str) -> str:
    """One line from jsonargparse's account of every type that a value failed to be."""
    keys = ".".join(dict.fromkeys(re.findall(r'Parser key "(.+?)"', message)))
    framing = r"Parser key|Does not validate|Subtypes:|Errors:|Problem with|Given value|.*NoneType"
    lines = (line.strip().removeprefix("- ") for line in message.splitlines())
    causes = dict.fromkeys(line for line in lines if line and not re.match(framing, line))
    return f"{keys}: " * bool(keys) + "; ".join(causes) if causes else message


def _bundled() -> dict[str, str]:
    return {path.stem: str(path) for path in sorted(CONFIGS.glob("*.yaml"))}


def _config_path(name: str) -> str:
    if Path(name).is_file():
        return name
    if name not in _bundled():
        raise ValueError(f"--config {name!r} is no file, and not one of {', '.join(_bundled())}")
    return _bundled()[name]
