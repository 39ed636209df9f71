"""assert_accurate passes only what was shown to be accurate."""

from pathlib import Path

import hooke
import pytest
from common import Euler, oscillator, python


def test_it_is_tight_on_both_sides() -> None:
    scene = oscillator()
    run, exact = hooke.simulate(scene), hooke.simulate(scene, solver="exact")
    error = abs(run["bob.x"] - exact["bob.x"]).max()
    assert hooke.assert_accurate(scene, 1.2 * error).verdict == "pass"
    with pytest.raises(AssertionError, match=rf"^FAIL: .*'bob' is {error:.3g} m"):
        hooke.assert_accurate(scene, 0.99 * error)


def test_it_fails_on_a_warning() -> None:
    scene = oscillator(method="rk4")
    hooke.assert_accurate(scene)
    scene["body"] += [
        {"name": "ball", "mass": 1, "radius": 0.1, "position": [-1, 5, 0], "velocity": [4, 0, 0]},
        {"name": "post", "kind": "static", "radius": 0.1, "position": [0, 5, 0]},
    ]
    with pytest.raises(AssertionError, match="^WARN: .*through"):
        hooke.assert_accurate(scene)


@pytest.mark.parametrize("allowed", [False, True])
def test_it_fails_on_a_scene_that_the_solver_cannot_run(allowed: bool) -> None:
    solver = Euler()
    solver.features = []
    with pytest.raises(AssertionError, match="springs"):
        hooke.assert_accurate(oscillator(), solver=solver, allow_unsupported=allowed)


def test_it_fails_where_there_is_no_true_motion() -> None:
    scene = oscillator()
    row = {"body_a": "world", "body_b": "bob", "linear": [1, 0, 0], "stiffness": 0.1}
    scene["row"] = [{**row, "model": "velocity_based"}]
    with pytest.raises(AssertionError, match="not measured|could not be measured"):
        hooke.assert_accurate(scene, "50%")


def test_the_error_cannot_be_filtered_out() -> None:
    with pytest.raises(hooke.InputError):
        hooke.assert_accurate(oscillator(), filter="*/rounding")
    with pytest.raises(AssertionError, match="not judged"):
        hooke.assert_accurate(oscillator(), solver="exact")


def test_it_fails_without_assert_statements() -> None:
    Path("gate.py").write_text(f"import hooke\nhooke.assert_accurate({oscillator()})", "utf-8")
    done = python("-O", "gate.py")
    assert done.returncode == 1 and "AssertionError: FAIL" in done.stderr
