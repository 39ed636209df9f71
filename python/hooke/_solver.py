"""What a solver written in Python implements, and what it is given."""

import abc
from collections.abc import Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]

_LISTS_OF_INDICES = {"tetrahedra", "triangles", "particles"}


def _as_attributes(key: str, value: Any) -> Any:
    if isinstance(value, dict):
        return SimpleNamespace(**{name: _as_attributes(name, v) for name, v in value.items()})
    if not isinstance(value, list) or (value and isinstance(value[0], str)):
        return value
    if key in _LISTS_OF_INDICES:
        return np.array(value, dtype=np.intp)
    leaf: Any = value
    while isinstance(leaf, list) and leaf:
        leaf = leaf[0]
    if isinstance(leaf, (int, float)):
        return np.array(value, dtype=np.float64)
    return [_as_attributes(key, item) for item in value]


class Model(SimpleNamespace):
    """The scene, with the keys of the protocol's request as attributes and its vectors as arrays.

    So there are `gravity`, `bodies`, `springs`, `joints`, `colliders`, `deformables` and more, and
    `model.springs[0].body_a` is the index of a body. Body 0 is the static world.
    """

    inverse_mass: Array
    """For each body; 0 unless it is dynamic."""
    acceleration: Array
    """A row for each body: what gravity and its steady force give it."""

    def __init__(self, request: dict[str, Any]) -> None:
        super().__init__(**vars(_as_attributes("", request)))
        self.inverse_mass = np.zeros(len(self.bodies))
        self.acceleration = np.zeros((len(self.bodies), 3))
        for i, body in enumerate(self.bodies):
            if body.kind == "dynamic":
                self.inverse_mass[i] = 1 / body.mass
                self.acceleration[i] = self.gravity + body.force / body.mass


@dataclass(slots=True)
class State:
    """What a solver advances, in the world's frame. Change the arrays in place, or replace them."""

    time: float
    """At the start of the substep. Hooke sets it."""
    position: Array
    """A row for each body, as in the next three."""
    velocity: Array
    orientation: Array
    """Unit quaternions (w, x, y, z)."""
    angular_velocity: Array
    particle_positions: list[Array]
    """An array for each deformable, with a row for each particle, as in the next."""
    particle_velocities: list[Array]


def starting_state(model: Model) -> State:
    def of_bodies(key: str) -> Array:
        return np.array([getattr(body, key) for body in model.bodies])

    return State(
        0.0,
        of_bodies("position"),
        of_bodies("velocity"),
        of_bodies("orientation"),
        of_bodies("angular_velocity"),
        [body.positions.copy() for body in model.deformables],
        [body.velocities.copy() for body in model.deformables],
    )


def _rotation(orientation: Array) -> Array:
    w, x, y, z = orientation
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    matrix: Array = np.eye(3) + 2 * w * cross + 2 * cross @ cross
    return matrix


class Solver(abc.ABC):
    """Derive from this, write `step`, and pass an instance wherever a solver's name is taken.

    Each run gets a deep copy of the instance, in the calling thread. Its other public attributes
    that are numbers, strings or booleans are its settings: reports show them, and a sweep can vary
    them as `settings.NAME`. An exception ends the whole call and reaches the caller, except that
    `Unsupported` declines the scene, and `OverflowError` or `FloatingPointError` is a blow-up.
    """

    name: str = ""
    """What reports call it. The default is the name of its class."""
    features: Sequence[str] = ("springs",)
    """What it handles beside free bodies. A scene that needs more is unsupported."""
    precision: str = "double"
    """Or "float", or a fixed-point format such as "Q16.16". It sets the allowance for rounding."""
    deterministic: bool = False
    """If true, `validate` fails a scene whose second run gives other bits."""

    def start(self, model: Model, state: State) -> None:
        """Prepares a run. Its time is no part of the cost."""

    @abc.abstractmethod
    def step(self, model: Model, state: State, h: float) -> None:
        """Advances the state by one substep of `h` seconds."""

    def kick(self, model: Model, state: State, body: int, impulse: Array, anchor: Array) -> None:
        """Applies an impulse at an anchor in the body's frame, just before a substep.

        Override it if the solver keeps velocities of its own, and does not read the state's.
        """
        state.velocity[body] += model.inverse_mass[body] * impulse
        if (inertia := model.bodies[body].inertia) is not None:
            turn = _rotation(state.orientation[body])
            state.angular_velocity[body] += turn @ (np.cross(anchor, turn.T @ impulse) / inertia)

    def kick_particles(self, model: Model, state: State, deformable: int, impulses: Array) -> None:
        """The same for a deformable, with a row for each particle. Pinned ones get no impulse."""
        masses = model.deformables[deformable].masses
        state.particle_velocities[deformable] += impulses / masses[:, np.newaxis]
