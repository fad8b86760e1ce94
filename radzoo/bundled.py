"""Where the released models, the configs and the Office tasks are."""

from pathlib import Path

# A wheel holds these folders inside the package; a checkout holds them beside it.
_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent

CHECKPOINTS = _ROOT / "checkpoints"
CONFIGS = _ROOT / "configs"
OFFICE = _ROOT / "examples" / "office"
