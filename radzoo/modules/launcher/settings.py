"""The settings that a checkpoint records, and to which it holds a run that goes on from it."""

from collections.abc import Iterator
from typing import Any

Settings = dict[str, Any]

# What a resumed run may change, because it leaves what has been learned so far as it is.
_FREE_NAMES = ("total_steps", "max_visits", "evaluation_episodes", "server", "reasoning_tokens")
_FREE_PLACES = ("data.val", "data.test", "data.vectors", "model.world.vectorization_mode")
# Left open, these take the checkpoint's value. So a fine-tuned run need not name its origin again.
_INHERITED = ("init_from", "embedder", "quoted")
_ORIGIN = "model.init_from"


def shaping_settings(config: dict[str, Any]) -> Settings:
    """Every setting of a config that shapes what is learned, by its dotted name."""
    shaping = {key: config.get(key) for key in ("seed_everything", "model", "data")}
    return {name: value for name, value in _flat(shaping) if not _is_free(name)}


class OtherSettingsError(ValueError):
    """A run was resumed with another setting than it had. The argument names the difference."""

    def __str__(self) -> str:
        return (
            f"the checkpoint was trained with {self.args[0]}. Pass the run's own config.yaml to "
            "--config; or, to go on with other settings, export it and use --model.init_from "
            "without --ckpt_path"
        )


def resumed_settings(saved: Settings, given: Settings, command: str) -> Settings:
    """The settings to go on with. Raises on one that the checkpoint would overrule or not fit."""
    left_open = [name for name in saved if given.get(name) is None]
    given = given | {name: saved[name] for name in left_open if name.split(".")[-1] in _INHERITED}
    # Over the saved names alone, so that a setting added by a later release does not block a run.
    for name, value in saved.items():
        now = given.get(name, "something else")
        if now != value and (command == "fit" or name.startswith("model.")):
            raise OtherSettingsError(f"{name} = {value!r}, not {now!r}")
    return {name: value for name, value in given.items() if name != _ORIGIN or name in saved}


def _is_free(name: str) -> bool:
    in_free_place = any(f"{name}.".startswith(f"{place}.") for place in _FREE_PLACES)
    return in_free_place or name.split(".")[-1] in _FREE_NAMES


def _flat(config: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    if not isinstance(config, dict | list):
        yield name.lstrip("."), config
        return
    if isinstance(config, list):
        yield f"{name.lstrip('.')}.length", len(config)
    for key, value in config.items() if isinstance(config, dict) else enumerate(config):
        yield from _flat(value, name if key == "init_args" else f"{name}.{key}")
