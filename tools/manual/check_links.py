"""Usage: check_links.py ROOT

Fails unless every relative link and anchor of the README and of docs/ resolves, the README links to
every page, and every page that another file names exists.
"""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from pages import read_page

SKIPPED = {"node_modules", "recorded"}


def broken_links(root: Path) -> Iterator[str]:
    readme = root / "README.md"
    pages = {path: read_page(path) for path in [readme, *sorted(root.glob("docs/**/*.md"))]}
    indexed = {readme}
    for path, page in pages.items():
        for link in page.links:
            url = urlsplit(link)
            if url.scheme:
                continue
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            anchors = pages[target].anchors if target in pages else set()
            if not target.is_relative_to(root) or not target.exists():
                yield f"{path.relative_to(root)}: {link}: there is no such file"
            elif url.fragment and unquote(url.fragment) not in anchors:
                yield f"{path.relative_to(root)}: {link}: there is no such heading"
            if path == readme:
                indexed.add(target)
    for path in sorted(pages.keys() - indexed):
        yield f"README.md: it has no link to {path.relative_to(root)}"


def sources(root: Path) -> Iterator[Path]:
    """Every file but those of builds, reports, hidden folders and tests, which make up names, and
    those that an earlier release wrote, which name its pages."""
    for folder, folders, files in os.walk(root):
        if "build.ninja" in files or "report.html" in files:
            folders.clear()
            continue
        folders[:] = [name for name in folders if name[0] != "." and name not in SKIPPED]
        yield from (Path(folder, name) for name in files if "_test." not in name)


def broken_mentions(root: Path) -> Iterator[str]:
    for path in sources(root):
        for name in re.findall(rb"(?<![\w/])docs/[\w/-]+\.md", path.read_bytes()):
            if not (root / name.decode()).is_file():
                yield f"{path.relative_to(root)}: {name.decode()}: there is no such page"


def problems(root: Path) -> list[str]:
    return [*broken_links(root), *broken_mentions(root)]


if __name__ == "__main__":
    sys.exit("\n".join(problems(Path(sys.argv[1]).resolve())) or 0)
