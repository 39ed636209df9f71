"""Reading and changing the things in a `World`, as floats or exactly."""

from typing import Any, ClassVar, Generic, TypeVar, cast

import numpy as np

from ._contents import Contents, fixed
from ._solver import Array

_Value = TypeVar("_Value")


class Quantity(Generic[_Value]):
    """An attribute that lives in the library. Reading gives floats; assign any kind of number."""

    def __init__(self, *shape: int, settable: bool = False) -> None:
        self.shape = shape
        self.settable = settable

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def _floats(self, part: "Part") -> Array:
        return part._contents.floats(part.kind, self.name, part.index).reshape(self.shape)

    def __get__(self, part: "Part | None", owner: type) -> _Value:
        if part is None:
            return cast(_Value, self)
        array = self._floats(part)
        return cast(_Value, array if self.shape else float(array))

    def __set__(self, part: "Part", value: Any) -> None:
        if not self.settable:
            raise AttributeError(f"the {self.name} of a {part.kind} cannot be set")
        numbers = fixed(value, self._floats(part).shape, f"{part.name}.{self.name}")
        part._contents.core.write(part.kind, self.name, part.index, numbers)


class Part:
    """A named thing in a world. It always shows the world's present state."""

    __slots__ = ("_contents", "name")
    kind: ClassVar[str]

    def __init__(self, contents: Contents, name: str) -> None:
        contents.index(self.kind, name)
        self._contents = contents
        self.name = name

    @property
    def index(self) -> int:
        """Among its kind."""
        return self._contents.index(self.kind, self.name)

    def exact(self, quantity: str) -> Any:
        """An attribute with all its bits: a Fraction, or an array of Fractions."""
        found = getattr(type(self), quantity, None)
        if not isinstance(found, Quantity):
            raise AttributeError(f"a {self.kind} has no quantity {quantity!r}")
        numbers = self._contents.exact(self.kind, quantity, self.index)
        return np.array(numbers, dtype=object).reshape(found.shape)[()]

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}>"


class Body(Part):
    """Vectors are in the world's frame. `force` and `torque` are steady until they are changed."""

    __slots__ = ()
    kind = "body"
    mass = Quantity[float](settable=True)
    position = Quantity[Array](3, settable=True)
    velocity = Quantity[Array](3, settable=True)
    orientation = Quantity[Array](4, settable=True)
    angular_velocity = Quantity[Array](3, settable=True)
    force = Quantity[Array](3, settable=True)
    torque = Quantity[Array](3, settable=True)
    contact_force = Quantity[Array](3)


class Spring(Part):
    """`force` is that of the last substep, and is positive in tension."""

    __slots__ = ()
    kind = "spring"
    stiffness = Quantity[float](settable=True)
    damping = Quantity[float](settable=True)
    rest_length = Quantity[float](settable=True)
    force = Quantity[float]()

    @property
    def broken(self) -> bool:
        return any(self._contents.exact(self.kind, "broken", self.index))


class Joint(Part):
    """`force` and `torque` are what it exerts on its body b, about its point there."""

    __slots__ = ()
    kind = "joint"
    angle = Quantity[float]()
    offset = Quantity[float]()
    force = Quantity[Array](3)
    torque = Quantity[Array](3)


class Deformable(Part):
    """`positions` and `velocities` have a row for each particle."""

    __slots__ = ()
    kind = "deformable"
    positions = Quantity[Array](-1, 3, settable=True)
    velocities = Quantity[Array](-1, 3, settable=True)
    center_of_mass = Quantity[Array](3)
    contact_force = Quantity[Array](3)
