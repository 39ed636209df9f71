"""--figures, on every command that has it."""

import csv
import json
from pathlib import Path
from xml.etree import ElementTree

from folder import EXAMPLES, HOSTILE, InFolder, main

SPRING = EXAMPLES / "spring.toml"
SVG = "{http://www.w3.org/2000/svg}"


def rows_of(file: Path) -> list[list[str]]:
    with file.open(encoding="utf-8", newline="") as text:
        return list(csv.reader(text))


class Figures(InFolder):
    def check(self, page: str, *arguments: str | Path, status: int = 0) -> Path:
        """Each plot of the page is there, with its labels and its data, and needs no other file."""
        folder = self.folder / "figures" / str(arguments[0])
        self.hooke(*arguments, "--figures", folder.relative_to(self.folder), status=status)
        pictures = sorted(folder.glob("*.svg"))
        self.assertGreater(len(pictures), 0)
        self.assertEqual(len(pictures), (self.folder / page).read_text(encoding="utf-8").count("<p class=legend>"))
        self.assertEqual(len(list(folder.iterdir())), 2 * len(pictures))
        for picture in pictures:
            self.assertRegex(picture.name, r"^[a-z0-9][a-z0-9-]*\.svg$")
            root = ElementTree.parse(picture).getroot()
            self.assertLessEqual({part.tag.removeprefix(SVG) for part in root.iter()},
                {"svg", "title", "style", "rect", "g", "path", "text"})
            self.assertRegex(root.findtext(SVG + "style", ""), r"\.c0 \{ color: #[0-9a-f]{6} \}")
            words = "".join(part.text or "" for part in root.iter(SVG + "text"))
            self.assertIn(root.findtext(SVG + "title"), words)
            for label, _, _ in rows_of(picture.with_suffix(".csv"))[1:]:
                self.assertIn(label, words)
        return folder

    def test_validate_writes_the_points_of_its_results(self) -> None:
        scene = self.write(HOSTILE.replace("/", "") + ".toml", SPRING.read_text(encoding="utf-8"))
        folder = self.check("hooke-report/report.html", "validate", scene)
        plots = json.loads((self.folder / "hooke-report/results.json").read_bytes())["cases"][0]["plots"]
        (plot,) = (each for each in plots if each["title"] == "Error over time")
        head, *rows = rows_of(next(folder.glob("*error-over-time.csv")))
        self.assertEqual(head, ["series", "time (s)", "error (m)"])
        self.assertEqual([(label, float(x), float(y)) for label, x, y in rows],
                         [(series["label"], x, y) for series in plot["series"] for x, y in series["points"]])

    def test_audit_and_history(self) -> None:
        self.check("hooke-report/report.html", "audit", EXAMPLES / "spring.csv")
        self.check("history.html", "history", "hooke-report", "hooke-report/results.json")

    def test_compare(self) -> None:
        self.check("hooke-report/report.html", "compare", SPRING, "--solver", "fixed", "--solver", "float")

    def test_the_scoreboard(self) -> None:
        self.check("hooke-report/report.html", "compare", "--all",
            "--built-in", "tumble", "--solver", "fixed", "--budget", "0.001")

    def test_sweep_and_merge_plot_error_against_cost(self) -> None:
        self.check("hooke-sweep/report.html", "sweep", SPRING, "--vary", "solver.substeps=1,8,64")
        folder = self.check("merged/report.html", "merge", "hooke-sweep", "--out", "merged")

        def column(file: str, name: str) -> list[float]:
            head, *rows = rows_of(self.folder / "merged" / file)
            return [float(row[head.index(name)]) for row in rows]

        self.assertEqual(
            [(float(x), float(y)) for _, x, y in rows_of(folder / "sweep-spring-error-against-cost.csv")[1:]],
            list(zip(column("times.csv", "cpu_seconds"), column("sweep.csv", "error"))))

    def test_nothing_is_written_unless_all_can_be(self) -> None:
        self.assertIn("file: cannot be written to",
            self.hooke("validate", SPRING, "--figures", self.write("file", ""), status=2))
        blocked = self.folder / "figures/scene-spring-error-over-time.csv"
        blocked.mkdir(parents=True)
        self.assertIn(blocked.name, self.hooke("validate", SPRING, "--figures", "figures", status=2))
        self.assertEqual(list(blocked.parent.iterdir()), [blocked])
        self.assertEqual(list((self.folder / "hooke-report").iterdir()), [])


if __name__ == "__main__":
    main()
