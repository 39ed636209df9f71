"""The program's commands as functions.

Each also takes the other flags of its command as keywords, with underscores for dashes:
`substeps=64`, `time_limit=10`, `thorough=True`, `from_=0.5`. A list repeats its flag, and a dict
does so with KEY=VALUE, as in `pose={"elbow": 0.5}`.
"""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ._errors import InputError, warn
from ._program import Call, as_argument
from ._results import Audit, Comparison, Record, Report, Sweep, Trajectory, records_in
from ._scene import FilePath, Number, Scene, is_list, parse_scene, toml_value
from ._solver import Solver
from ._trace import trace_text, with_rows

AnySolver: TypeAlias = FilePath | Solver | type[Solver]

_Report = TypeVar("_Report", bound=Report)
_REPORT_FILES = ("report.html", "results.json", "summary.md", "junit.xml")


def _listed(values: Any) -> list[Any]:
    is_one = isinstance(values, (str, Mapping)) or not isinstance(values, Iterable)
    return [values] if is_one else list(values)


def _scenes(call: Call, scenes: Sequence[Scene]) -> list[str]:
    if len(scenes) == 1:
        return [call.scene(scenes[0])]
    return [call.scene(scene, f"scene-{i}") for i, scene in enumerate(scenes, 1)]


def _judged(
    kind: type[_Report], call: Call, words: list[str], options: dict[str, Any], *tables: str
) -> _Report:
    """With `out`, the program writes to that folder, where a sweep finds its journal."""
    out = options.pop("out", None)
    folder = call.folder / "out" if out is None else Path(out)
    output = call.run(words[0], [*words[1:], f"--out={folder}"], options)
    if f"wrote {folder / 'rejected'}/" in output.said:
        folder /= "rejected"  # a run that fails leaves its own baseline alone
    files = {
        name: call.renamed((folder / name).read_text(encoding="utf-8"))
        for name in (*_REPORT_FILES, *tables)
    }
    inputs = {name: data.decode(errors="replace") for name, data in call.inputs.items()}
    report = kind(files | inputs, output.text, output.notes)
    if out is not None and (inputs or call.has_solvers):
        report.save(folder)
    return report


def simulate(scene: Scene, *, solver: AnySolver = "fixed", **options: Any) -> Trajectory:
    """Runs a scene. The solver "exact" gives its true motion."""
    with Call() as call:
        output = call.run("simulate", [call.scene(scene)], {"solver": solver, **options})
    return Trajectory(output.text, output.notes)


def validate(
    *scenes: Scene, solver: AnySolver = "fixed", tolerance: "Number | None" = None, **options: Any
) -> Report:
    """Says how far a solver's run of each scene is from the true motion, and why.

    With no scene it runs the built-in suite. The tolerance is in metres, or a share of each body's
    own motion such as "0.1%". A run that fails raises nothing: look at the report's verdict.
    """
    with Call() as call:
        options |= {"solver": solver, "tolerance": tolerance}
        return _judged(Report, call, ["validate", *_scenes(call, scenes)], options)


def assert_accurate(
    scene: Scene, tolerance: Number = "1%", *, solver: AnySolver = "fixed", **options: Any
) -> Report:
    """Raises AssertionError unless the whole run is shown to be within the tolerance.

    A WARN fails, and so does a run that could not be measured or that the solver does not support.
    """
    __tracebackhide__ = True  # pytest then shows the caller's line
    if "filter" in options:
        raise InputError("filter: the assertion needs every check")
    report = validate(scene, solver=solver, tolerance=tolerance, **options)
    errors = [check for check in report.checks if check["id"].endswith("/discretisation")]
    if report.verdict == "pass" and errors and all(check["status"] == "pass" for check in errors):
        return report
    (case,) = report.results["cases"]
    failures = [
        f"{check['id']}: {check['detail'] or check['basis']}"
        for check in report.checks
        if check["status"] == "fail" and check not in errors
    ]
    reasons = [*failures, *case.get("caveats", []), *case.get("answer", []), "it was not judged"]
    word = "FAIL" if report else report.verdict.upper()  # as when the solver is "exact"
    raise AssertionError(f"{word}: {reasons[0]}\n\n{report}")


def audit(
    trace: Any,
    values: ArrayLike | None = None,
    /,
    *,
    scene: Scene | None = None,
    **options: Any,
) -> Audit:
    """Judges a trajectory that another solver recorded, against a scene or a spring.

    Give times and values, as in `audit(t, x, mass=1, stiffness=100)`; or a dict or DataFrame of
    columns, with "t" among them; or a file. Rows of (x, y, z) become three columns.
    """
    with Call() as call:
        if isinstance(trace, (str, os.PathLike)) and values is None:
            file = as_argument(trace, "a trace")
        else:
            file = call.write("trace.csv", trace_text(trace, values), with_rows)
        options["scene"] = None if scene is None else call.scene(scene)
        return _judged(Audit, call, ["audit", file, "--json"], options)


def compare(
    *scenes: Scene, solvers: AnySolver | Iterable[AnySolver] = (), **options: Any
) -> Comparison:
    """Measures the error, order, stability and cost of each solver on each scene.

    The defaults are the built-in scenes, and Hooke's methods with every engine that is built in.
    """
    with Call() as call:
        options["solver"] = [*_listed(solvers), *_listed(options.get("solver", ()))]
        tables = ["compare.csv", "runs.csv"] if options.get("all") else ["compare.csv"]
        return _judged(Comparison, call, ["compare", *_scenes(call, scenes)], options, *tables)


def _axis(call: Call, key: str, values: Any) -> str:
    def text(value: Any) -> str:
        if is_list(value) or isinstance(value, (Mapping, bool, np.bool_)):
            return toml_value(value, key)
        word = call.word(value)
        return toml_value(word, key) if re.search(r'[][{},"]|\.\.', word) else word

    return f"{key}={values if isinstance(values, str) else ','.join(map(text, _listed(values)))}"


def sweep(
    scene: Scene, vary: Mapping[str, Any], *, solver: AnySolver | None = None, **options: Any
) -> Sweep:
    """Runs a scene at every combination of values, as in `{"solver.substeps": [1, 8, 64]}`.

    A string in place of a list is read as the command line reads it: "1..64:x2". With `out`, a
    sweep that was interrupted goes on from the points that are in that folder.
    """
    with Call() as call:
        options |= {"solver": solver, "vary": [_axis(call, *axis) for axis in vary.items()]}
        return _judged(Sweep, call, ["sweep", call.scene(scene)], options, "sweep.csv", "times.csv")


def statics(scene: Scene, **options: Any) -> Trajectory:
    """Finds where a scene rests. The result has the columns of `simulate`, and one row."""
    with Call() as call:
        output = call.run("statics", [call.scene(scene)], options)
    return Trajectory(output.text, output.notes)


def modes(scene: Scene, *, count: int | None = None, **options: Any) -> list[Record]:
    """The lowest modes of vibration about a scene's rest, each with `mode` and `frequency_hz`."""
    with Call() as call:
        return records_in(call.run("modes", [call.scene(scene)], {"count": count, **options}).text)


def import_model(
    model: FilePath, *, fixed_base: bool = False, duration: "Number | None" = None, **options: Any
) -> dict[str, Any]:
    """A URDF or MJCF file as a scene. A warning lists what was left out or changed."""
    with Call() as call:
        options |= {"fixed_base": fixed_base, "duration": duration}
        output = call.run("import", [as_argument(model, "the path of a model")], options)
    for note in output.notes:
        warn(f"{model}: {note}")
    return parse_scene(output.text, Path(model))
