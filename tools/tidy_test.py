"""clang-tidy must report a finding at its true place, wherever in a unity build it is."""

import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CLEAN = {
    "meson.build": "project('toy', 'cpp', default_options: ['unity=on'])\n"
    "static_library('toy', 'src/first.cpp', 'src/inner/second.cpp')\n",
    "src/first.cpp": "int first() {\n  return 1;\n}",
    "src/inner/second.cpp": '#include "beside.hpp"\n',
    "src/inner/beside.hpp": "#pragma once\n",
    "src/unbuilt.cpp": "\n",
}
FINDINGS = {
    "src/first.cpp": (4, "modernize-use-nullptr", "\nint* none() { return 0; }"),
    "src/inner/second.cpp": (2, "readability-simplify-b", "bool f(bool b) { return b == true; }"),
    "src/inner/beside.hpp": (2, "misc-definitions-in-headers", "int defined_here;"),
    "src/unbuilt.cpp": (2, "modernize-use-using", "typedef int Number;"),
}


class Findings(unittest.TestCase):
    def test_each_is_reported_and_fails(self) -> None:
        root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (root / "src/inner").mkdir(parents=True)
        for name, text in CLEAN.items():
            (root / name).write_text(text, encoding="utf-8")
        subprocess.run(["meson", "setup", "build"], cwd=root, check=True, stdout=subprocess.DEVNULL)
        sources = [name for name in CLEAN if name.endswith(".cpp")]

        def tidy() -> tuple[int, str]:
            command = [sys.executable, str(Path(__file__).with_name("tidy.py")), "build", *sources]
            done = subprocess.run(command, cwd=root, stdout=subprocess.PIPE, encoding="utf-8")
            return done.returncode, done.stdout

        self.assertEqual(tidy(), (0, ""))
        for name, (line, check, text) in FINDINGS.items():
            with self.subTest(name):
                (root / name).write_text(CLEAN[name] + text, encoding="utf-8")
                status, said = tidy()
                (root / name).write_text(CLEAN[name], encoding="utf-8")
                self.assertEqual(status, 1)
                self.assertRegex(said, rf"{name}:{line}:\d+: error: .*\[{check}")


if __name__ == "__main__":
    if not shutil.which("clang-tidy"):
        print("skipped: clang-tidy is not installed; ./run lint installs it")
        sys.exit(77)
    unittest.main()
