"""What the commands return."""

import csv
import html
import io
import json
import re
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal, NoReturn, TypeAlias

import numpy as np

from ._errors import InputError
from ._scene import FilePath
from ._solver import Array

Record: TypeAlias = dict[str, Any]

_TEXT_COLUMNS = {"scene", "solver", "reason", "cost_note", "note", "state_hash"}


def _cell(column: str, text: str) -> Any:
    if not text:
        return None
    if column not in _TEXT_COLUMNS:
        if text in ("true", "false"):
            return text == "true"
        for kind in (int, float):
            with suppress(ValueError):
                return kind(text)
    return re.sub("^'(?=[-=+@])", "", text)  # which keeps a spreadsheet from running it


def records_in(text: str) -> list[Record]:
    rows = csv.DictReader(io.StringIO(text))
    return [{column: _cell(column, cell) for column, cell in row.items()} for row in rows]


class Trajectory(dict[str, Array]):
    """An array for each column of `hooke simulate`, such as "t", "bob.x" and "energy"."""

    def __init__(self, text: str, notes: Iterable[str] = ()) -> None:
        header, *self._rows = text.rstrip("\n").split("\n")
        table = np.loadtxt(self._rows, delimiter=",", ndmin=2)
        self._columns = next(csv.reader([header]))
        super().__init__(zip(self._columns, np.ascontiguousarray(table.T)))
        self.notes = list(notes)
        """What the program said of the run, its warnings included."""

    def __missing__(self, column: str) -> NoReturn:
        raise KeyError(f"there is no column {column!r}; {self!r}")

    def __repr__(self) -> str:
        names = ", ".join(self._columns[:40]) + (", …" if len(self._columns) > 40 else "")
        return f"<Trajectory of {len(self._rows)} rows: {names}>"

    @property
    def t(self) -> Array:
        return self["t"]

    def _vectors(self, name: str, keys: str) -> Array:
        return np.column_stack([self[f"{name}.{key}"] for key in keys.split()])

    def position(self, name: str) -> Array:
        """A row (x, y, z) for each frame, of a body, a deformable or a tracked particle."""
        return self._vectors(name, "x y z")

    def velocity(self, name: str) -> Array:
        return self._vectors(name, "vx vy vz")

    def orientation(self, name: str) -> Array:
        """Quaternions (w, x, y, z)."""
        return self._vectors(name, "qw qx qy qz")

    def angular_velocity(self, name: str) -> Array:
        return self._vectors(name, "wx wy wz")

    def digits(self, column: str) -> list[Decimal]:
        """A column with every digit that the solver wrote, which may be more than a float holds."""
        if column not in self._columns:
            self.__missing__(column)
        index = self._columns.index(column)
        return [Decimal(row.split(",")[index]) for row in self._rows]


class Report:
    """The outcome of a command that judges. It is true only if its verdict is "pass"."""

    def __init__(self, files: dict[str, str], text: str, notes: list[str]) -> None:
        self.files = files
        """The text of each file that the command wrote, and of each input that was no file."""
        self.text = text
        """What the command prints."""
        self.notes = notes
        """What it says on standard error."""
        self.results: Record = json.loads(files["results.json"])
        """All of results.json."""

    @property
    def verdict(self) -> Literal["pass", "warn", "fail"]:
        word: Literal["pass", "warn", "fail"] = self.results["verdict"]
        return word

    @property
    def checks(self) -> list[Record]:
        """Each has an id, status, kind, claim, measured, bound, value, unit, basis and detail."""
        return [
            {
                **check,
                **{
                    key: None if check.get(key) is None else float(check[key])
                    for key in ("measured", "bound", "value")
                },
                "detail": check.get("detail", ""),
            }
            for check in self.results["checks"]
        ]

    def check(self, name: str) -> Record:
        """The one check whose id is `name`, or ends with it, as in "discretisation"."""
        found = [check for check in self.checks if f"/{check['id']}".endswith(f"/{name}")]
        if len(found) != 1:
            ids = ", ".join(check["id"] for check in (found or self.checks)[:40])
            raise KeyError(f"{len(found)} checks are called {name!r}; there are {ids}")
        return found[0]

    def save(self, folder: FilePath) -> Path:
        """Writes the files to a folder, and returns the path of report.html."""
        try:
            for name, text in self.files.items():
                Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                Path(folder, name).write_text(text, encoding="utf-8")
        except OSError as error:
            raise InputError(f"{error.filename or folder}: {error.strerror}") from error
        return Path(folder, "report.html")

    def __bool__(self) -> bool:
        return self.verdict == "pass"

    def __str__(self) -> str:
        return self.text.rstrip()

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.verdict.upper()}>"

    def _repr_html_(self) -> str:
        # Without the base, a link within the page would load the notebook into the frame.
        page = self.files["report.html"].replace("<title>", '<base href="about:srcdoc"><title>', 1)
        return (
            f'<iframe title="Hooke report: {self.verdict.upper()}" sandbox="allow-scripts" '
            f'style="width: 100%; height: 40em; border: 0" srcdoc="{html.escape(page)}"></iframe>'
        )


class Audit(Report):
    @property
    def findings(self) -> Record:
        """What `hooke audit --json` prints: frequency_hz, integrator, comparisons and more."""
        found: Record = json.loads(self.text)
        return found

    def __str__(self) -> str:
        (case,) = self.results["cases"]
        return "\n".join([*case.get("notes", []), *self.findings["warnings"], self.verdict.upper()])


class Comparison(Report):
    @property
    def rows(self) -> list[Record]:
        """Those of compare.csv: one for each scene and solver."""
        return records_in(self.files["compare.csv"])

    @property
    def points(self) -> list[Record]:
        """The runs on the work-precision plots: scene, solver, substeps, error_m and cost."""
        if "runs.csv" in self.files:
            return records_in(self.files["runs.csv"])
        rows = {(row["scene"], row["solver"]): row for row in self.rows}
        points = []
        for case in self.results["cases"]:
            plots = (plot for plot in case.get("plots", []) if plot["x_label"] == "substeps")
            for series in next(plots, {"series": []})["series"]:
                if not series["points"]:
                    continue
                row = rows[case["id"].removeprefix("compare/"), series["label"]]
                cost = row["seconds_per_substep"]
                points += [
                    {
                        "scene": row["scene"],
                        "solver": row["solver"],
                        "substeps": int(substeps),
                        "error_m": error,
                        "error_uncertainty_m": row["error_uncertainty_m"],
                        "seconds_per_frame": cost and cost * substeps,
                    }
                    for substeps, error in series["points"]
                ]
        return points

    def __str__(self) -> str:
        return "\n".join([super().__str__(), *self.notes])


class Sweep(Report):
    @property
    def rows(self) -> list[Record]:
        """One for each point, with the columns of sweep.csv and of times.csv."""
        tables = (records_in(self.files[name]) for name in ("sweep.csv", "times.csv"))
        return [row | times for row, times in zip(*tables, strict=True)]
