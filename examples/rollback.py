"""Usage: rollback.py [LIBRARY]

rollback.c, through ctypes. LIBRARY is the path of libhooke.so, if the system does not find it.
"""

from __future__ import annotations

import ctypes
import sys
from ctypes import Structure, byref, c_int32, c_int64, c_size_t, c_uint32, c_uint64, c_void_p, sizeof

BODY_FIXED = 1
FIX_TEXT_SIZE = 42


class Fix(Structure):
    _fields_ = [("whole", c_int64), ("fraction", c_uint64)]


class Vec3(Structure):
    _fields_ = [("x", Fix), ("y", Fix), ("z", Fix)]


# A struct that starts with its size may stop early. What it leaves out takes its default.
class Body(Structure):
    _fields_ = [
        ("size", c_uint32),
        ("kind", c_int32),
        ("has_inertia", c_int32),
        ("mass", Fix),
        ("position", Vec3),
    ]


class Spring(Structure):
    _fields_ = [
        ("size", c_uint32),
        ("body_a", c_uint32),
        ("body_b", c_uint32),
        ("isotropic_damper", c_int32),
        ("has_break_force", c_int32),
        ("has_clamp_a", c_int32),
        ("has_clamp_b", c_int32),
        ("has_clamp_tangent_force", c_int32),
        ("rest_length", Fix),
        ("stiffness", Fix),
        ("damping", Fix),
    ]


class HookeError(Exception):
    """A status other than HOOKE_OK."""


class Hooke:
    def __init__(self, path: str) -> None:
        self._library = ctypes.CDLL(path)
        self._library.hooke_last_error.restype = ctypes.c_char_p

    def call(self, name: str, *arguments: object) -> None:
        """Calls a function that returns a status. Each argument must have its C type."""
        if getattr(self._library, "hooke_" + name)(*arguments) != 0:
            raise HookeError(self._library.hooke_last_error().decode())

    def parse(self, text: str) -> Fix:
        number = Fix()
        self.call("fix_parse", text.encode(), byref(number))
        return number

    def text(self, number: Fix) -> str:
        buffer = ctypes.create_string_buffer(FIX_TEXT_SIZE)
        self.call("fix_print", number, buffer, c_size_t(len(buffer)))
        return buffer.value.decode()

    def body(self) -> Body:
        body = Body()
        self.call("body_init", byref(body), c_size_t(sizeof(body)))
        return body

    def spring(self) -> Spring:
        spring = Spring()
        self.call("spring_init", byref(spring), c_size_t(sizeof(spring)))
        return spring


class World:
    def __init__(self, hooke: Hooke) -> None:
        self._hooke = hooke
        self._handle = c_void_p()
        hooke.call("world_create", None, byref(self._handle))

    def __enter__(self) -> World:
        return self

    def __exit__(self, *exception: object) -> None:
        self._call("destroy")
        self._handle = c_void_p()

    def _call(self, name: str, *arguments: object) -> None:
        self._hooke.call("world_" + name, self._handle, *arguments)

    def add(self, thing: Body | Spring) -> int:
        index = c_uint32()
        self._call("add_body" if isinstance(thing, Body) else "add_spring", byref(thing), byref(index))
        return index.value

    def body(self, index: int) -> Body:
        body = self._hooke.body()
        self._call("get_body", c_uint32(index), byref(body))
        return body

    def run(self, frames: int) -> None:
        for _ in range(frames):
            self._call("step", Fix(1), Fix(60), None, c_size_t(0))

    def hash(self) -> int:
        value = c_uint64()
        self._call("get_hash", byref(value))
        return value.value

    def save(self) -> bytes:
        size = c_size_t()
        self._call("save", None, c_size_t(0), byref(size))
        buffer = ctypes.create_string_buffer(size.value)
        self._call("save", buffer, size, byref(size))
        return buffer.raw

    def restore(self, snapshot: bytes) -> None:
        self._call("restore", snapshot, c_size_t(len(snapshot)))


def main() -> None:
    hooke = Hooke(sys.argv[1] if len(sys.argv) > 1 else "libhooke.so.0")
    anchor, mass, spring = hooke.body(), hooke.body(), hooke.spring()
    anchor.kind = BODY_FIXED
    mass.position.x = hooke.parse("0.1")
    spring.stiffness, spring.damping = Fix(100), Fix(20)

    with World(hooke) as world, World(hooke) as resumed:
        spring.body_a, spring.body_b = world.add(anchor), world.add(mass)
        world.add(spring)
        world.run(15)
        resumed.restore(world.save())
        for each in world, resumed:
            each.run(15)
            x = hooke.text(each.body(spring.body_b).position.x)
            print(f"x = {x} m, hash {each.hash():016x}")


if __name__ == "__main__":
    main()
