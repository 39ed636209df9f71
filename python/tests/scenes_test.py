"""A dict means what the file would, and its faults are named by their keys."""

import shutil
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

import hooke
import numpy as np
import pytest
from common import EXAMPLES, SPRING, oscillator

pytestmark = pytest.mark.filterwarnings("ignore::hooke.SceneWarning")
BOTH_WAYS = pytest.mark.parametrize("use", [hooke.simulate, hooke.World])


def test_every_example_is_the_same_as_a_dict() -> None:
    files = [file for file in EXAMPLES.rglob("*.toml") if "[solver]" in file.read_text("utf-8")]
    assert len(files) > 30
    for file in files:
        assert hooke.World(hooke.load_scene(file)).snapshot() == hooke.World(file).snapshot(), file


@pytest.mark.parametrize(
    "tenth", [Fraction(1, 10), Decimal("1E-1"), "1/10", np.float32(0.1), np.array(0.1)]
)
def test_every_kind_of_number_is_exact(tenth: Any) -> None:
    scene = oscillator(substeps=np.int64(8), gravity=np.zeros(3), method=None)
    scene["body"][0]["position"] = (tenth, 0, 0)
    assert hooke.World(scene).snapshot() == hooke.World(oscillator()).snapshot()


def test_digits_beyond_a_float_are_kept() -> None:
    text = SPRING.read_text("utf-8").replace("[0.1,", "[0.1000000000000000005,")
    Path("long.toml").write_text(text.replace("\n", "\r\n"), encoding="utf-16")
    loaded = hooke.World(hooke.load_scene("long.toml")).state_hash()
    assert loaded == hooke.World("long.toml").state_hash() != hooke.World(SPRING).state_hash()


@BOTH_WAYS
@pytest.mark.parametrize(
    "keys, message",
    [
        ({"mass": -1}, r"^scene\.body\[0\]\.mass: "),
        ({"mas": 1}, r"^scene\.body\[0\]\.mas: .*did you mean 'mass'"),
        ({"mass": None}, r"^scene\.body\[0\]: .*mass"),
        ({"mass": float("nan")}, r"^scene\.body\[0\]\.mass: "),
        ({"mass": True}, r"^scene\.body\[0\]\.mass: "),
        ({"position": [1, 2j, 3]}, r"^scene\.body\[0\]\.position\[1\]: .*complex"),
        ({"name": 'a"\n[[body]]'}, r"^scene\.body\[0\]\.name: "),
        ({"a b\n": 1}, r"^scene\.body\[0\]: unknown key"),
        ({3: 1}, r"^scene\.body\[0\]: the key 3"),
    ],
)
def test_a_fault_is_named(use: Callable[[Any], object], keys: dict[Any, Any], message: str) -> None:
    scene = oscillator()
    scene["body"][0].update(keys)
    with pytest.raises(hooke.InputError, match=message):
        use(scene)


@BOTH_WAYS
def test_what_is_no_scene_is_refused(use: Callable[[Any], object]) -> None:
    for scene, message in [({}, r"^scene.*\[solver\]"), ([1], "list"), ({"name": "../a"}, "name")]:
        with pytest.raises(hooke.InputError, match=message):
            use(scene)


@BOTH_WAYS
def test_joints_that_contradict_are_both_named(use: Callable[[Any], object]) -> None:
    rod = {"kind": "distance", "body_a": "world", "body_b": "bob", "point_b": [0.1, 0, 0]}
    with pytest.raises(hooke.InputError, match=r"\(scene\.joint\[0\]\) and .*\(scene\.joint\[1\]"):
        use(oscillator() | {"joint": [rod, rod | {"length": 1}]})


def test_a_mesh_is_found_from_the_working_folder() -> None:
    scene = hooke.load_scene(EXAMPLES / "cone.toml")
    scene["solver"]["duration"] = "1/60"
    beside_the_file = hooke.simulate(scene).digits("energy")
    scene["deformable"][0]["mesh"] = Path(shutil.copy(EXAMPLES / "cone.msh", "mine.msh"))
    assert hooke.simulate(scene).digits("energy") == beside_the_file


def test_several_dicts_are_told_apart() -> None:
    report = hooke.validate(oscillator(), {"name": "fine", **oscillator(method="rk4")})
    assert [case["id"] for case in report.results["cases"]] == ["scene/scene-1", "scene/fine"]
