"""World is the library: the same bits as `simulate`, however the world was made."""

import copy
import pickle
from fractions import Fraction
from pathlib import Path
from typing import Any

import hooke
import numpy as np
import pytest
from common import EXAMPLES, SPRING, oscillator

pytestmark = pytest.mark.filterwarnings("ignore:.*nothing follows curve")

# Its numbers fit Q64.64, so that adding its tables one by one rounds nothing twice.
CROWD: dict[str, Any] = {
    "solver": {"duration": 0.25, "gravity": [0, -10, 0]},
    "contact": {},
    "curve": [
        {"name": "ramp", "points": [[0, 0], [1, 1]]},
        {"name": "shake", "sine": {"frequency": 2}},
    ],
    "body": [
        {"name": "ball", "mass": 1, "radius": 0.25, "position": [0, 0.25, 0], "friction": 0.5},
        {"name": "arm", "mass": 2, "box": [1, 0.25, 0.25], "position": [3, 2, 0]},
        {"name": "base", "kind": "kinematic", "shift": [0.25, 0, 0], "curve": "shake"},
    ],
    "spring": [{"name": "tie", "body_a": "base", "body_b": "ball", "frequency": 1}],
    "joint": [
        {"name": "elbow", "kind": "hinge", "body_a": "world", "body_b": "arm", "axis": [0, 0, 1]}
        | {"point": [2.5, 2, 0], "stiffness": 8, "curve": "shake"}
    ],
    "deformable": [
        {"name": "jelly", "box": [1, 1, 1], "density": 16, "youngs_modulus": 1000}
        | {"position": [-3, 2, 0], "pin": [{"min": [-4, 2, -1], "max": [0, 3, 1], "body": "base"}]}
    ],
    "collider": [{"shape": "plane", "normal": [0, 1, 0]}],
    "load": [{"body": "arm", "force": [0, 0, 1], "curve": "shake"}],
}
KICKS = [
    {"body": "ball", "time": 0.11, "impulse": [1, 0, 0], "anchor": [0, 0.1, 0]},
    {"body": "jelly", "time": 0.2, "impulse": [0, 0, 1]},
]


def built_in_pieces(scene: dict[str, Any]) -> hooke.World:
    world = hooke.World(contact=True, gravity=scene["solver"]["gravity"])
    for kind in ("curve", "body", "spring", "joint", "deformable", "collider", "load"):
        for table in scene[kind]:
            getattr(world, f"add_{kind}")(**table)
    return world


@pytest.mark.parametrize(
    "scene",
    [CROWD | {"kick": KICKS}, SPRING, EXAMPLES / "door.toml", EXAMPLES / "mechanisms/arm.toml"],
)
def test_it_has_the_bits_of_simulate(scene: hooke.Scene) -> None:
    run = hooke.simulate(scene, until=0.25, save="end.snapshot")
    world, theirs = hooke.World(scene), hooke.World(scene)
    start = world.state_hash()
    world.step(len(run.t) - 1)
    theirs.restore(Path("end.snapshot").read_bytes())
    assert world.state_hash() == theirs.state_hash() != start


def test_it_reads_what_simulate_writes() -> None:
    run, world = hooke.simulate(CROWD), hooke.World(CROWD)
    world.step(15)
    arm, elbow = world.body("arm"), world.joint("elbow")
    assert abs(arm.exact("position")[1] - Fraction(run.digits("arm.y")[-1])) <= Fraction(1, 10**20)
    for mine, columns in [
        (world.time, "t"),
        (world.positions[world.bodies.index("arm")], "arm.x arm.y arm.z"),
        (arm.orientation, "arm.qw arm.qx arm.qy arm.qz"),
        (world.angular_velocities[2], "arm.wx arm.wy arm.wz"),
        (world.body("ball").contact_force, "ball.cx ball.cy ball.cz"),
        (world.spring("tie").force, "tie.force"),
        (elbow.angle, "elbow.angle"),
        (elbow.force, "elbow.fx elbow.fy elbow.fz"),
        (elbow.torque, "elbow.tx elbow.ty elbow.tz"),
        (world.deformable("jelly").center_of_mass, "jelly.x jelly.y jelly.z"),
    ]:
        theirs = [run[column][-1] for column in columns.split()]
        assert np.ravel(mine) == pytest.approx(theirs, rel=1e-14, abs=1e-17), columns


def test_pieces_make_the_world_that_the_scene_does() -> None:
    whole, pieces = hooke.World(CROWD), built_in_pieces(CROWD)
    whole.step(15)
    pieces.step(15)
    assert pieces.snapshot() == whole.snapshot()


def test_a_load_on_a_deformable_is_the_scenes() -> None:
    region = {"min": [-4, 0, -1], "max": [0, 2, 1]}
    load = {"body": "jelly", "force": [9, 0, 0], "pressure": 50, "region": region, "curve": "ramp"}
    scene = CROWD | {"load": [load]}
    worlds = [hooke.World(scene), built_in_pieces(scene), hooke.World(CROWD)]
    for world in worlds:
        world.step(15)
    whole, pieces, unloaded = (world.deformable("jelly").positions for world in worlds)
    assert np.abs(whole - pieces).max() < 1e-14 < 1e-4 < np.abs(whole - unloaded).max()


def test_a_joint_that_is_added_later_holds_its_body_where_it_then_is() -> None:
    world = hooke.World()
    box = world.add_body("box", mass=1, box=[1, 2, 3], velocity=[1, 0, 0])
    box.angular_velocity = [0, 0, 1]
    world.step(30)
    box.velocity = box.angular_velocity = np.zeros(3)
    position, orientation = box.position, box.orientation
    world.add_joint("world", "box", kind="fixed", point=position)
    world.step(5, kicks={"box": [1, 0, 0]})
    assert box.position == pytest.approx(position) and box.orientation == pytest.approx(orientation)


def test_numbers_are_exact() -> None:
    world = hooke.World(dt=Fraction(1, 64))
    stone = world.add_body("stone", mass=2)
    far = 2**60 + Fraction(1, 2**64)
    stone.position = [far, -Fraction(1, 2**64), "1/3"]
    world.step(64, kicks={"stone": [1, 0, 0]})
    x, y, z = stone.exact("position")
    assert (x, y, z) == (far + Fraction(1, 2), -Fraction(1, 2**64), Fraction(2**64 // 3, 2**64))
    assert (stone.position[1], stone.exact("mass"), world.dt) == (-(2.0**-64), 2, Fraction(1, 64))


def test_copies_go_on_alike_with_the_scenes_kicks() -> None:
    world = hooke.World(CROWD | {"kick": KICKS})
    world.step(3)
    saved = world.snapshot()
    others = [copy.copy(world), copy.deepcopy(world), pickle.loads(pickle.dumps(world))]
    ball = world.body("ball")
    world.step(12)
    end, position = world.state_hash(), ball.position
    world.add_body("late", mass=1)
    world.restore(saved)
    assert world.frame == 3 and "late" not in world.bodies
    for other in [world, hooke.World.from_snapshot(saved), *others]:
        other.step(12)
        assert other.state_hash() == end
    assert np.array_equal(ball.position, position)


def test_what_is_refused_changes_nothing() -> None:
    hooke.simulate(SPRING, save="other.snapshot")
    world = hooke.World(CROWD)
    before, ball = world.snapshot(), world.body("ball")
    for act, message in [
        (lambda: world.add_body("new", mass=-1), r"^body\.mass: "),
        (lambda: world.add_body("tie", mass=1), "already"),
        (lambda: world.add_spring("world", "bal", stiffness=1), "did you mean 'ball'"),
        (lambda: world.add_spring("world", "ball", stifness=1), "did you mean 'stiffness'"),
        (lambda: world.add_joint("arm", "ball", kind="hinge"), "axis"),
        (lambda: world.add_load("jelly", torque=[1, 0, 0]), "torque"),
        (lambda: world.add_load("jelly", force=[1, 0, 0], region={"min": [9] * 3}), "region.max"),
        (lambda: world.restore(before[:-1]), "cut off"),
        (lambda: world.restore(Path("other.snapshot").read_bytes()), "other parts"),
        (lambda: world.step(-1), "count of frames"),
        (lambda: world.step(kicks={"base": [1, 0, 0]}), "dynamic"),
        (lambda: world.joint("elbow").offset, "no offset"),
        (lambda: setattr(ball, "mass", 0), "mass"),
        (lambda: setattr(ball, "position", [1, 2]), "shape"),
        (lambda: setattr(ball, "position", [2**63, 0, 0]), "range"),
        (lambda: setattr(ball, "position", [np.inf, 0, 0]), "finite"),
    ]:
        with pytest.raises(hooke.InputError, match=message):
            act()  # type: ignore[no-untyped-call]
        assert world.snapshot() == before
    with pytest.raises(ValueError, match="read-only"):
        ball.position[0] = 1
    with pytest.raises(AttributeError):
        setattr(ball, "postion", [0, 0, 0])


def test_an_overflow_names_the_frame_and_leaves_the_one_before() -> None:
    world = hooke.World(oscillator(method="explicit"))
    world.spring("mount").stiffness = 1e7
    with pytest.raises(hooke.SolverError, match=r"'(bob|mount)': overflow") as caught:
        world.step(100)
    assert str(caught.value).startswith(f"frame {world.frame + 1}: ")
