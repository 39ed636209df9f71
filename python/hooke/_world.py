"""The fixed-point library, stepped in this process."""

import bisect
import json
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from . import _native
from ._contents import ONE, Contents, fixed
from ._errors import InputError, SolverError, warn
from ._parts import Body, Deformable, Joint, Spring
from ._scene import Scene
from ._solver import Array

_NOTE = "hooke.World 1\n"  # starts a snapshot's note, and JSON follows


class World:
    """A simulation in Q64.64 fixed point, which gives the same bits on every machine.

    `World(scene)` has the bits of `simulate(scene)`, and may be stepped past the scene's duration.
    `World(gravity=[0, -9.81, 0], substeps=16)` is empty, and takes the keys of a scene's [solver].
    Each `add_` function takes the keys of its table in a scene, and points are where they are now.
    A world can be copied and pickled. Only one thread may use it at a time.
    """

    def __init__(
        self,
        scene: Scene | None = None,
        *,
        contact: bool | Mapping[str, Any] = False,
        threads: int = 1,
        **solver: Any,
    ) -> None:
        if scene is None:
            rules = contact if isinstance(contact, Mapping) else {} if contact else None
            self._contents = Contents.empty(solver, rules)
        elif solver or contact is not False:
            raise InputError("a scene has its own settings; change them in what load_scene returns")
        else:
            self._contents = Contents(scene)
        for line in self._contents.warnings:
            warn(line)
        self._core.set_threads(threads)

    @property
    def _core(self) -> _native.World:
        return self._contents.core

    @property
    def _about(self) -> dict[str, Any]:
        return self._contents.about

    def add_body(self, name: str, **keys: Any) -> Body:
        self._contents.add("body", {"name": name, **keys})
        return self.body(name)

    def add_spring(self, body_a: str, body_b: str, **keys: Any) -> None:
        self._contents.add("spring", {"body_a": body_a, "body_b": body_b, **keys})

    def add_joint(self, body_a: str, body_b: str, *, kind: str, **keys: Any) -> None:
        self._contents.add("joint", {"body_a": body_a, "body_b": body_b, "kind": kind, **keys})

    def add_deformable(self, name: str, **keys: Any) -> Deformable:
        self._contents.add("deformable", {"name": name, **keys})
        return self.deformable(name)

    def add_collider(self, shape: str, **keys: Any) -> None:
        self._contents.add("collider", {"shape": shape, **keys})

    def add_curve(self, name: str, **keys: Any) -> None:
        self._contents.add("curve", {"name": name, **keys})

    def add_load(self, body: str, **keys: Any) -> None:
        if body in self._contents.indices["deformable"]:
            self._contents.add_soft_load(body, keys)
        else:
            self._contents.add("load", {"body": body, **keys})

    def step(self, frames: int = 1, *, kicks: Mapping[str, Any] | None = None) -> None:
        """Advances by whole frames. `kicks` gives bodies, by name, an impulse before the first.

        After a SolverError or Ctrl-C the world is at the end of its last whole frame.
        """
        if not isinstance(frames, (int, np.integer)) or frames < 0:
            raise InputError(f"step takes a count of frames of {self.dt} s, and not {frames!r}")
        given = []
        for name, impulse in (kicks or {}).items():
            kind = "deformable" if name in self._contents.indices["deformable"] else "body"
            numbers = fixed(impulse, (3,), f"kicks[{name!r}]")
            index = self._contents.index(kind, name)
            given.append([kind == "deformable", index, 0, numbers, [0, 0, 0], []])
        planned, end = self._about["kicks"], self.frame + int(frames)
        while (now := self.frame) < end:
            first = bisect.bisect_left(planned, now, key=lambda kick: int(kick[0]))
            later = bisect.bisect_right(planned, now, key=lambda kick: int(kick[0]))
            until = min(end, planned[later][0]) if later < len(planned) else end
            due = [kick[1] for kick in planned[first:later]]
            try:
                self._core.step(self._about["dt"], min(until - now, 2**31), due + given)
            except SolverError as error:
                raise SolverError(self._contents.with_names(str(error))) from None
            given = []

    @property
    def frame(self) -> int:
        """How many have been stepped."""
        return self._core.frame()

    @property
    def time(self) -> float:
        return self._core.time() / ONE

    @property
    def dt(self) -> Fraction:
        """The length of a frame, in seconds."""
        return Fraction(*self._about["dt"])

    @property
    def bodies(self) -> list[str]:
        """Their names, in the order of the rows of the next four. The first is "world"."""
        return list(self._about["names"]["body"])

    def _of_bodies(self, quantity: str) -> Array:
        count = len(self._about["names"]["body"])
        return self._contents.floats("body", quantity, 0, count).reshape(count, -1)

    @property
    def positions(self) -> Array:
        return self._of_bodies("position")

    @property
    def velocities(self) -> Array:
        return self._of_bodies("velocity")

    @property
    def orientations(self) -> Array:
        return self._of_bodies("orientation")

    @property
    def angular_velocities(self) -> Array:
        return self._of_bodies("angular_velocity")

    def body(self, name: str) -> Body:
        return Body(self._contents, name)

    def spring(self, name: str) -> Spring:
        return Spring(self._contents, name)

    def joint(self, name: str) -> Joint:
        return Joint(self._contents, name)

    def deformable(self, name: str) -> Deformable:
        return Deformable(self._contents, name)

    def state_hash(self) -> int:
        """The library's 64-bit checksum of all that a snapshot holds of the world."""
        return self._core.state_hash()

    def snapshot(self) -> bytes:
        """The library's snapshot, with the names, dt and the scene's kicks in its note."""
        return self._core.snapshot(_NOTE + json.dumps(self._about))

    def restore(self, snapshot: bytes) -> None:
        """Goes to the state of a snapshot, or raises InputError and changes nothing.

        One from `hooke simulate --save` needs a world that was made from the same scene.
        """
        core = self._core.copy()
        note = core.restore(bytes(memoryview(snapshot))).decode(errors="replace")
        if note.startswith(_NOTE):
            self._contents.describe(json.loads(note.removeprefix(_NOTE)))
        elif core.counts() != self._core.counts():
            raise InputError(
                "the snapshot was not saved by a World, and has other parts than this one; "
                "restore it into a World that was made from its scene"
            )
        self._contents.core = core

    @classmethod
    def from_snapshot(cls, snapshot: bytes) -> "World":
        world = cls()
        world.restore(snapshot)
        return world

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).from_snapshot, (self.snapshot(),)

    def __repr__(self) -> str:
        counts = ", ".join(f"{kind}: {n}" for kind, n in self._core.counts().items() if n)
        return f"<World at frame {self.frame}; {counts}>"
