import os
import subprocess
import sys
from pathlib import Path

import pytest

from radzoo import storage
from radzoo.storage import atomically, read_lines, read_text

KILLED_WRITER = """
import os, sys
from radzoo.storage import atomically
with atomically(sys.argv[1]) as scratch:
    scratch.write_text("half")
    os._exit(9)
"""


def test_a_kill_leaves_the_old_contents(tmp_path):
    (path := tmp_path / "file").write_text("old")
    assert subprocess.run([sys.executable, "-c", KILLED_WRITER, path]).returncode == 9
    assert path.read_text() == "old"


def test_a_link_leads_to_the_new_contents(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "file")
    with atomically(tmp_path / "link") as scratch:
        scratch.write_text("new")
    assert (tmp_path / "file").read_text() == "new"


def test_a_folder_takes_the_place_of_an_empty_one_as_on_windows(tmp_path, monkeypatch):
    def replace_as_windows_does(source, destination):
        if Path(destination).is_dir():
            raise PermissionError(13, "Access is denied")
        Path(source).rename(destination)

    monkeypatch.setattr(os, "replace", replace_as_windows_does)
    (folder := tmp_path / "model").mkdir()
    with atomically(folder) as scratch:
        scratch.mkdir()
        (scratch / "card").write_text("new")
    with pytest.raises(OSError, match="model"), atomically(folder) as scratch:
        scratch.mkdir()
    assert (folder / "card").read_text() == "new"


def test_lines_of_files_that_were_joined(tmp_path):
    (path := tmp_path / "file").write_bytes("\ufeffa\u2028é\r\n \r\ufeffb".encode())
    assert list(read_lines(path)) == [(1, "a\u2028é"), (3, "b")]


@pytest.mark.parametrize("read", [read_text, lambda path: list(read_lines(path))])
def test_other_encodings_and_oversized_text_are_refused(tmp_path, monkeypatch, read):
    (path := tmp_path / "file").write_bytes("a\r\n\r\ncafé".encode("cp1252"))
    with pytest.raises(ValueError, match="file, line 3: this is not UTF-8"):
        read(path)
    monkeypatch.setattr(storage, "MAX_CHARACTERS", 10)
    path.write_text("x" * 11)
    with pytest.raises(ValueError, match="over the limit of 10 characters"):
        read(path)
