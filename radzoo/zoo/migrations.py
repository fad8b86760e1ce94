"""Brings the class paths in earlier releases' configs and checkpoints up to date."""

import re

REVISION = 2
"""The revision of the training state in a checkpoint. Up to 0.2.0, none was recorded."""

MOVED = {
    "radzoo.datamodules.instructions": "radzoo.formalizer.data",
    "radzoo.datamodules.missions": "radzoo.cerlla.data",
    "radzoo.modules.formalizer": "radzoo.formalizer.module",
    "radzoo.modules.missions": "radzoo.cerlla.module",
    "radzoo.modules.parser_learning": "radzoo.cerlla.parser_learning",
    "radzoo.modules.q_learning": "radzoo.cerlla.q_learning",
    "radzoo.modules.run_folder": "radzoo.modules.launcher.run_folder",
    "radzoo.nn.babyai.cerlla": "radzoo.cerlla.agent",
    "radzoo.nn.babyai.mission_dqn": "radzoo.cerlla.mission_dqn",
    "radzoo.nn.babyai.world_values": "radzoo.cerlla.world_values",
    "radzoo.nn.formalizer": "radzoo.formalizer.model",
}
"""Where each module or class that a config can name has moved to."""

_OLD_PATH = re.compile(rf"(?<![\w./-])({'|'.join(map(re.escape, MOVED))})(?=\.[A-Z]|\s|$)")


def migrate_paths(text: str) -> str:
    """Returns a config, an argument or a setting with today's path for each class that it names."""
    return _OLD_PATH.sub(lambda match: MOVED[match[0]], text)
