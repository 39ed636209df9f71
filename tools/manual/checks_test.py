"""Usage: checks_test.py BUILD

The manual's checks must fail on a page that is wrong.
"""

import sys
import tempfile
import unittest
from pathlib import Path

import check_commands
import check_links

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(sys.argv[1]).resolve()


class Scratch(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name).resolve()

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path


class Commands(Scratch):
    def said(self, text: str, root: Path = ROOT) -> str:
        return "\n".join(check_commands.problems(self.write("page.md", text), root, BUILD))

    def test_a_true_page_passes(self) -> None:
        page = "```console\n$ head -3 examples/spring.csv\nt,…\n…\n$ ./run fly # exits with 2\n```"
        self.assertEqual(self.said(page), "")

    def test_a_wrong_page_fails(self) -> None:
        head = "```console\n$ head -2 examples/spring.csv\n"
        for page, cause in [
            (head + "t,bob.x\n0,0.100000002\n```", "prints something else"),
            (head + "t,bob.x\n```", "prints something else"),
            (head + "…\n0,0.1\n```", "prints something else"),
            ("```sh\nhooke --version # exits with 1\n```", "exits with 0"),
            ("In a sentence, `./run validate --fast`.", "exits with 2"),
            ("| a |\n|---|\n| `hooke fly` |", "exits with 2"),
            ("```sh\nmake\n```", "does not know"),
            ("```sh\n./run baseline\n```", "does not know"),
            ("```sh\n./run determinism vax\n```", "does not know"),
            ("```console\n$ ./run test\n1 passed\n```", "cannot be quoted"),
            ("```\n./run validate\n```", "neither commands nor"),
            ("    ./run validate", "neither commands nor"),
            ("Words.", "shows no command"),
        ]:
            with self.subTest(page):
                self.assertIn(cause, self.said(page))

    def test_a_command_that_ci_drops_fails(self) -> None:
        for name in ("run", "tools/none", "examples/none"):
            self.write("root/" + name, "")
        self.write("root/.ci/run", "# stage ./run determinism\n")
        self.assertIn("no stage", self.said("`./run determinism`", self.folder / "root"))

    def test_renewing_mends_figures_and_not_words(self) -> None:
        text = "# A\n\n```console\n$ head -3 examples/spring.csv\n{}\n0,{}\n…\n```\n"
        page = self.write("page.md", text.format("t,bob.x", "2e-3"))
        self.assertEqual(check_commands.problems(page, ROOT, BUILD, renew=True), [])
        self.assertEqual(page.read_text(encoding="utf-8"), text.format("t,bob.x", "0.100000001"))
        page = self.write("page.md", text.format("t,bob.y", "2e-3"))
        self.assertNotEqual(check_commands.problems(page, ROOT, BUILD, renew=True), [])


class Links(Scratch):
    def said(self, readme: str) -> str:
        self.write("docs/a.md", "# `[[row]]`, it's here\n## B\n## B\n```sh\n# C\n```\n[up](#b)")
        self.write("README.md", readme)
        return "\n".join(check_links.problems(self.folder))

    def test_true_links_pass(self) -> None:
        self.assertEqual(self.said("[a](docs/a.md#row-its-here) [b](docs/a.md#b-1) `[x](y)`"), "")

    def test_broken_links_fail(self) -> None:
        self.assertIn("b.md: there is no such file", self.said("[a](docs/a.md) [b](b.md)"))
        self.assertIn("no such file", self.said("[a](docs/a.md) [out](..)"))
        self.assertIn("#c: there is no such heading", self.said("[a](docs/a.md#c)"))
        self.assertIn("no link to docs/a.md", self.said("Words."))
        self.write("lib/x.hpp", "// See docs/gone.md.")
        self.assertIn("x.hpp: docs/gone.md", self.said("[a](docs/a.md)"))


unittest.main(argv=sys.argv[:1], buffer=True)
