"""Folders include one another in one direction only, and the two solvers share nothing.

The rule holds among the folders of each parent, at every depth. A folder's own files and those of
its subfolders are one part, and may include each other.
"""

import functools
import graphlib
import itertools
import os
import re
import unittest
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CODE_FOLDERS = ("bench", "examples", "lib", "python", "reference", "reports", "validation")
# Where an #include is looked for after the includer's own folder and those above it.
SEARCHED = ("lib/include", "lib/src", "lib/tests", "reference", "reports", "validation")
SELF_CONTAINED = ("lib", "reference")

Sources = dict[Path, str]


def read_sources() -> Sources:
    """A template counts as the file that is made from it."""
    return {
        Path(str(path.relative_to(ROOT)).removesuffix(".in")): path.read_text(encoding="utf-8")
        for folder in CODE_FOLDERS
        for path in (ROOT / folder).rglob("*")
        if re.search(r"\.[ch](pp)?(\.in)?$", path.name) and "node_modules" not in path.parts
    }


@functools.cache
def places(folder: Path, name: str) -> list[Path]:
    folders = [folder, *folder.parents, *SEARCHED]
    return [Path(os.path.normpath(f"{searched}/{name}")) for searched in folders]


def includes(sources: Sources) -> Iterator[tuple[Path, str, Path | None]]:
    """Each file, a name that it includes, and the project's file of that name."""
    for file, text in sources.items():
        for mark, name in re.findall(r'^\s*#\s*include\s*(["<])([^">]+)', text, re.M):
            found = next((place for place in places(file.parent, name) if place in sources), None)
            if found or mark == '"':
                yield file, name, found


def problems(sources: Sources) -> list[str]:
    found = []
    reasons: dict[Path, dict[Path, str]] = defaultdict(dict)
    for file, name, header in includes(sources):
        if header is None:
            found.append(f"{file} includes {name}, which is nowhere")
            continue
        if file.parts[0] in SELF_CONTAINED and header.parts[0] != file.parts[0]:
            found.append(f"{file} includes {header}, which is outside {file.parts[0]}/")
        for user, used in zip(reversed(file.parents), reversed(header.parents)):
            if user != used:
                reasons[user].setdefault(used, f"{file} includes {header}")
                break
    try:
        graphlib.TopologicalSorter(reasons).prepare()
    except graphlib.CycleError as error:
        steps = (reasons[user][used] for used, user in itertools.pairwise(error.args[1]))
        found.append("a cycle of folders: " + "; ".join(sorted(steps)))
    return found


class Layers(unittest.TestCase):
    def test_the_tree_keeps_to_them(self) -> None:
        self.assertEqual("\n".join(problems(read_sources())), "")

    def test_a_wrong_include_is_found(self) -> None:
        sources = read_sources()
        for file, name, cause in [
            ("lib/src/arithmetic/new.cpp", '"world/state.hpp"', "a cycle of folders"),
            ("lib/src/arithmetic/lanes/new.cpp", '"../../world/state.hpp"', "a cycle of folders"),
            ("validation/scene/new.cpp", "<cases/suite.hpp>", "a cycle of folders"),
            ("reports/new.cpp", '"scene/scene.hpp"', "a cycle of folders"),
            ("reference/laws/new.cpp", "<hooke/fix128.hpp>", "outside reference/"),
            ("lib/src/world/new.cpp", '"model/model.hpp"', "outside lib/"),
            ("bench/new.cpp", '"absent.hpp"', "which is nowhere"),
        ]:
            with self.subTest(file):
                said = "\n".join(problems(sources | {Path(file): f"#include {name}\n"}))
                self.assertIn(cause, said)
                self.assertIn(f"{file} includes", said)


if __name__ == "__main__":
    unittest.main()
