"""Each command gives the program's own answer, as arrays and records."""

import html
import json
import math
import pickle
import re
from pathlib import Path

import hooke
import numpy as np
import pandas  # type: ignore[import]
import pytest
from common import EXAMPLES, SPRING, oscillator, python


def test_simulate_gives_the_programs_columns_and_digits() -> None:
    run = hooke.simulate(SPRING, substeps=3)
    header, *rows = python("-m", "hooke", "simulate", SPRING, "--substeps", 3).stdout.split()
    assert list(run) == header.split(",")
    assert [f"{x:f}" for x in run.digits("bob.x")] == [row.split(",")[1] for row in rows]
    assert run.position("bob").shape == (121, 3)
    assert pandas.DataFrame(run).shape == (121, len(run))
    assert np.array_equal(pickle.loads(pickle.dumps(run)).t, run.t)
    with pytest.raises(KeyError, match="bob.x"):
        run["bob.q"]
    assert list(Path().iterdir()) == []


def test_the_exact_motion_is_the_closed_form() -> None:
    run = hooke.simulate(oscillator(), solver="exact")
    assert np.abs(run["bob.x"] - 0.1 * np.cos(10 * run.t)).max() < 1e-15


def test_validate_has_the_programs_verdict_and_checks() -> None:
    report = hooke.validate(SPRING, tolerance=0.001)
    done = python("-m", "hooke", "validate", SPRING, "--tolerance", 0.001)
    assert (report.verdict, bool(report), done.returncode) == ("fail", False, 1)
    results = json.loads(Path("hooke-report/results.json").read_text(encoding="utf-8"))
    assert report.results["checks"] == results["checks"]
    assert report.check("discretisation")["measured"] == pytest.approx(3.658e-3, rel=1e-3)
    assert pandas.DataFrame(report.checks)["measured"].dtype == np.float64


def test_a_report_is_saved_and_shown_without_temporary_names(scratch: Path) -> None:
    scene = oscillator()
    scene["spring"][0]["name"] = "<b>"
    report = hooke.validate(scene, out="kept")
    assert report.verdict == "warn" and not report
    page = report.save("copy").read_text(encoding="utf-8")
    for file in Path().rglob("*.*"):
        assert scratch.name.split()[1] + "/" not in file.read_text(encoding="utf-8"), file
    assert hooke.validate("copy/inputs/scene.toml").checks == report.checks
    frame = re.fullmatch(
        r'<iframe [^<>]*sandbox="allow-scripts"[^<>]* srcdoc="([^"<>]*)"></iframe>',
        report._repr_html_(),
    )
    assert frame and html.unescape(frame[1]).replace('<base href="about:srcdoc">', "") == page


def test_a_run_that_regresses_keeps_its_baseline() -> None:
    assert hooke.validate(SPRING, method="rk4", out="base")
    assert hooke.validate(SPRING, baseline="base", out="base").verdict == "fail"
    assert hooke.validate(SPRING, method="rk4", baseline="base")


def test_audit_takes_arrays_columns_and_files() -> None:
    run = hooke.simulate(SPRING)
    named = hooke.audit(run.t, run["bob.x"], mass=1, stiffness=100, damping=2)
    assert (named.findings["integrator"], named.findings["substeps"]) == ("backward-euler", 8)
    assert named.verdict == "fail" and "backward-euler" in str(named)

    t = np.arange(31) / 60
    right = np.outer(0.1 * np.cos(10 * t), [1, 0, 0])
    assert hooke.audit(t, right, scene=oscillator())
    assert hooke.audit({"t": t, "bob": right.astype(np.float32)}, scene=oscillator())
    table = pandas.DataFrame({"t": t, "bob.x": right[:, 0]})
    table.to_csv("trace.csv", index=False)
    assert hooke.audit(table, scene=oscillator()) and hooke.audit("trace.csv", scene=oscillator())
    for wrong in (0.2, math.nan):
        right[20, 0] = wrong
        assert hooke.audit(t, right, scene=oscillator()).verdict == "fail"


def test_audit_names_what_is_wrong_with_arrays() -> None:
    t = np.arange(31) / 60
    with pytest.raises(hooke.InputError, match="t has 31, x has 30"):
        hooke.audit(t, t[1:])
    with pytest.raises(hooke.InputError, match="real numbers"):
        hooke.audit(t, t * 1j)
    t[20] = 0
    with pytest.raises(hooke.InputError, match=r"^trace\[20\]: "):
        hooke.audit(t, np.cos(t))


def test_compare_gives_rows_and_points() -> None:
    comparison = hooke.compare(oscillator(), solvers=["fixed", "double:rk4"])
    rows = pandas.DataFrame(comparison.rows).set_index("solver")
    assert list(rows["order"]) == pytest.approx([1, 4], abs=0.1)
    points = pandas.DataFrame(comparison.points).set_index(["solver", "substeps"])
    assert points["error_m"]["fixed", 8] == pytest.approx(rows["error_m"]["fixed"], rel=1e-4)


def test_sweep_takes_lists_arrays_and_ranges() -> None:
    vary = {"solver.substeps": np.array([8, 16]), "solver.gravity": [[0, 0, 0]], "method": "xpbd"}
    coarse, fine = hooke.sweep(oscillator(), vary).rows
    assert coarse["error"] / fine["error"] == pytest.approx(2, abs=0.1)
    assert (fine["solver.substeps"], fine["status"]) == (16, "ok") and "wall_seconds" in fine
    assert isinstance(fine["state_hash"], str)
    first = hooke.sweep(oscillator(), {"solver.substeps": "8..16:x2"}, out="kept").rows
    assert first[1]["state_hash"] == fine["state_hash"]
    # Even the times are the same, so these points came from the journal.
    assert hooke.sweep(oscillator(), {"solver.substeps": [8, 16]}, out="kept").rows == first


def test_statics_and_modes_are_a_springs() -> None:
    scene = oscillator(gravity=[0, -10, 0])
    assert hooke.statics(scene).position("bob")[0] == pytest.approx([0, -0.1, 0], abs=1e-12)
    assert hooke.modes(scene, count=1) == [{"mode": 1, "frequency_hz": pytest.approx(5 / math.pi)}]


@pytest.mark.filterwarnings("ignore::hooke.SceneWarning")
def test_an_imported_model_is_the_programs_scene() -> None:
    model = EXAMPLES / "robots/arm.urdf"
    done = python("-m", "hooke", "import", model, "--fixed-base", "--duration=.1", "--pose=elbow=1")
    Path("arm.toml").write_text(done.stdout, encoding="utf-8")
    scene = hooke.import_model(model, fixed_base=True, duration=0.1, pose={"elbow": 1})
    assert hooke.simulate(scene).digits("energy") == hooke.simulate("arm.toml").digits("energy")


def test_what_an_import_leaves_out_draws_a_warning() -> None:
    model = (EXAMPLES / "robots/arm.urdf").read_text(encoding="utf-8")
    mesh = '<collision><geometry><mesh filename="hand.stl"/></geometry></collision></link>'
    Path("arm.urdf").write_text(mesh.join(model.rsplit("</link>", 1)), encoding="utf-8")
    with pytest.warns(hooke.SceneWarning, match="mesh"):
        hooke.import_model("arm.urdf")


def test_errors_are_exceptions_and_warnings_are_warnings() -> None:
    with pytest.raises(hooke.InputError, match="absent.toml"):
        hooke.simulate("absent.toml")
    with pytest.raises(hooke.InputError, match="substep"):
        hooke.simulate(SPRING, substep=3)
    with pytest.raises(hooke.InputError, match="hash"):
        hooke.simulate(SPRING, hash=True)
    scene = oscillator(method="explicit")
    scene["spring"][0]["stiffness"] = 1e9
    with pytest.warns(hooke.SceneWarning) as said, pytest.raises(hooke.SolverError, match="frame"):
        hooke.simulate(scene)
    assert said[0].filename == __file__
