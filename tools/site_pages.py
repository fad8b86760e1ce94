"""MkDocs hooks that bring the README, the tutorials and other files outside docs/ into the site."""

import re
from pathlib import Path
from typing import Any

from mkdocs.structure.files import File, Files
from nbconvert import MarkdownExporter

ROOT = Path(__file__).parents[1]
AS_THEY_ARE = ("README.md", "CHANGELOG.md", "CITATION.cff", "LICENSE", "examples/*.*")


def on_files(files: Files, config: Any) -> None:
    """Adds the files, and each notebook as a page with its stored pictures."""
    contents: dict[str, str | bytes] = {
        path.relative_to(ROOT).as_posix(): path.read_bytes()
        for pattern in AS_THEY_ARE
        for path in ROOT.glob(pattern)
    }
    for path in ROOT.glob("tutorials/*.ipynb"):
        text, resources = MarkdownExporter().from_filename(str(path), {"unique_key": path.stem})
        made = {f"{path.stem}.md": text, **resources["outputs"]}
        contents |= {f"tutorials/{name}": content for name, content in made.items()}
    for name, content in contents.items():
        files.append(File.generated(config, name, content=content))


def on_page_markdown(markdown: str, **_: Any) -> str:
    """Mends links, since in the site docs/ and the repository's root are one folder."""
    markdown = re.sub(r"\]\(\.\./(?!docs/)", "](", markdown)
    markdown = re.sub(r'(\]\(|\]\(\.\./|src=")docs/', r"\1", markdown)
    return markdown.replace(".ipynb)", ".md)")
