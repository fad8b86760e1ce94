import os
from pathlib import Path

import pytest

# Tests run side by side, and small tensors gain nothing from threads.
os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture(scope="session")
def paper_data():
    """The folder of the paper's task sets, which are not part of radzoo."""
    beside_checkout = Path(__file__).parents[2] / "shared" / "data" / "paper"
    folder = Path(os.environ.get("RADZOO_PAPER_DATA", beside_checkout))
    if not (folder / "reach-avoid-400.jsonl").is_file():
        pytest.skip("the paper's task sets are absent: set RADZOO_PAPER_DATA to their folder")
    return folder


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("RADZOO_CACHE", str(tmp_path / "radzoo-cache"))
