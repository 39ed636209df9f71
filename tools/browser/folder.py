"""A test that runs the program, which is the script's argument, in a folder of its own."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
HOSTILE = "</script><img src=x onerror=a()>&'\"]]>\u05d0\u05d1\u202e\x1b"


class InFolder(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name: str, text: str) -> str:
        (self.folder / name).write_text(text, encoding="utf-8")
        return name

    def hooke(self, *arguments: str | Path, status: int = 0) -> str:
        done = subprocess.run([Path(sys.argv[1]).resolve(), *arguments],
            cwd=self.folder, capture_output=True, encoding="utf-8", check=False)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr


def main() -> None:
    unittest.main(argv=[sys.argv[0], *sys.argv[2:]])
