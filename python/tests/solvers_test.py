"""A solver written in Python is judged as any engine is."""

import dataclasses
import json
import time
from pathlib import Path

import hooke
import numpy as np
import pytest
from common import EXAMPLES, Euler, oscillator, python


def test_the_example_is_of_second_order_on_the_plot() -> None:
    example = EXAMPLES / "python/midpoint_xpbd.py"
    assert len(example.read_text(encoding="utf-8").splitlines()) <= 40
    done = python(example)
    assert done.returncode == 0, done.stderr
    (case,) = json.loads(Path("hooke-report/results.json").read_text("utf-8"))["cases"]
    assert "exact" in case["source"] and case["plots"][0]["title"].startswith("Work and precision")
    (line,) = (s for s in case["plots"][0]["series"] if s["label"].startswith("MidpointXpbd"))
    cost, error = np.log(line["points"]).T
    assert np.polyfit(cost, error, 1)[0] == pytest.approx(-2, abs=0.1)


def test_it_moves_as_the_same_scheme_in_the_reference_does() -> None:
    scene = oscillator(gravity=[0, -9.81, 0], method="explicit")
    scene["body"][0] |= {"name": "bob; ü", "mass": 2, "force": [0, 0, 1]}
    scene["spring"][0]["body_b"] = "bob; ü"
    scene["kick"] = [{"body": "bob; ü", "time": 0.11, "impulse": [0, 1, 0]}]
    mine, theirs = hooke.simulate(scene, solver=Euler), hooke.simulate(scene, solver="double")
    assert np.abs(mine.position("bob; ü") - theirs.position("bob; ü")).max() < 1e-13


def test_kicks_reach_turning_bodies_and_particles() -> None:
    class Still(hooke.Solver):
        features = ["deformables"]

        def step(self, model: hooke.Model, state: hooke.State, h: float) -> None:
            pass

    # So short that nothing but the kicks changes a velocity.
    scene = {
        "solver": {"dt": 1e-9, "duration": 1e-9, "substeps": 1},
        "body": [{"name": "box", "mass": 2, "box": [1, 2, 3], "orientation": [1, 2, 3, 4]}],
        "deformable": [{"name": "jelly", "box": [1, 1, 1], "density": 10, "track": [0, 7]}],
        "kick": [
            {"body": "box", "time": 0, "impulse": [1, 2, 0], "anchor": [0.5, 0, 1]},
            {"body": "jelly", "time": 0, "impulse": [0, 0, 5]},
        ],
    }
    mine, theirs = hooke.simulate(scene, solver=Still), hooke.simulate(scene, solver="double")
    assert mine.angular_velocity("box") == pytest.approx(theirs.angular_velocity("box"), abs=1e-7)
    assert mine.velocity("jelly.7")[1] == pytest.approx([0, 0, 0.5])


def test_a_right_solver_passes_and_a_wrong_one_fails() -> None:
    solver = Euler()
    hooke.assert_accurate(oscillator(substeps=16), solver=solver)
    solver.scale = 1.02
    assert hooke.validate(oscillator(substeps=16), solver=solver).verdict == "fail"


def test_its_attributes_are_settings_and_each_run_has_a_copy() -> None:
    @dataclasses.dataclass
    class Counting(Euler):
        scale: float = 1.0
        runs: list[int] = dataclasses.field(default_factory=list)

        def start(self, model: hooke.Model, state: hooke.State) -> None:
            assert not self.runs
            self.runs.append(1)

    right, wrong = hooke.sweep(oscillator(), {"settings.scale": [1, 2]}, solver=Counting()).rows
    assert wrong["error"] > 10 * right["error"]
    rows = hooke.sweep(oscillator(), {"solver": [Counting(), "double"]}).rows
    assert {row["solver"]: row["status"] for row in rows} == {"Counting": "ok", "double": "ok"}


def test_figures_call_it_by_its_name() -> None:
    hooke.sweep(oscillator(), {"solver": [Euler, "double"], "solver.substeps": "1,2"}, figures="f")
    texts = [file.read_text(encoding="utf-8") for file in Path("f").iterdir()]
    assert texts and all("Euler" in text and "hooke-" not in text for text in texts)


def test_a_sweep_never_resumes_with_code_that_may_have_changed() -> None:
    hooke.sweep(oscillator(), {"solver.substeps": [1]}, solver=Euler, out="kept")
    with pytest.raises(hooke.InputError, match="kept"):
        hooke.sweep(oscillator(), {"solver.substeps": [1]}, solver=Euler, out="kept")


def test_its_cost_is_the_time_of_its_steps_alone(monkeypatch: pytest.MonkeyPatch) -> None:
    clock = [0.0]
    monkeypatch.setattr(time, "process_time", lambda: clock[0])

    class Slow(Euler):
        def start(self, model: hooke.Model, state: hooke.State) -> None:
            clock[0] += 100 * model.substeps

        def step(self, model: hooke.Model, state: hooke.State, h: float) -> None:
            clock[0] += 2
            super().step(model, state, h)

    (row,) = hooke.compare(oscillator(duration=0.1, substeps=1), solvers=Slow).rows
    assert (row["solver"], row["seconds_per_substep"]) == ("Slow", pytest.approx(2, rel=0.01))


def test_its_exception_reaches_the_caller_with_its_traceback() -> None:
    class Broken(hooke.Solver):
        def step(self, model: hooke.Model, state: hooke.State, h: float) -> None:
            h /= 0

    with pytest.raises(ZeroDivisionError) as caught:
        hooke.compare(oscillator(), solvers=[Broken(), "fixed"], jobs=2)
    assert caught.traceback[-1].name == "step"


def test_it_may_decline_or_blow_up() -> None:
    class Choosy(Euler):
        def start(self, model: hooke.Model, state: hooke.State) -> None:
            raise hooke.Unsupported("not\ntoday")

    (row,) = hooke.compare(oscillator(), solvers=Choosy).rows
    assert row["outcome"] == "unsupported" and "not today" in row["reason"]
    solver = Euler()
    solver.scale = 1e30
    with pytest.raises(hooke.SolverError, match="bob.*blew up"):
        hooke.simulate(oscillator(), solver=solver)


def test_a_time_limit_ends_a_run() -> None:
    class Asleep(hooke.Solver):
        def step(self, model: hooke.Model, state: hooke.State, h: float) -> None:
            time.sleep(0.01)

    with pytest.raises(hooke.SolverError, match="Asleep: passed its --time-limit"):
        hooke.simulate(oscillator(duration=1000), solver=Asleep, time_limit=0.2)


def test_a_wrong_declaration_is_named() -> None:
    solver = Euler()
    solver.features = ["spring"]
    with pytest.raises(hooke.InputError, match="^Euler: features: .*did you mean 'springs'"):
        hooke.simulate(oscillator(), solver=solver)
    with pytest.raises(hooke.InputError, match="two solvers are called 'Euler'"):
        hooke.compare(oscillator(), solvers=[Euler(), Euler()])
    solver.name = "a; b"
    with pytest.raises(hooke.InputError, match="name"):
        hooke.simulate(oscillator(), solver=solver)
