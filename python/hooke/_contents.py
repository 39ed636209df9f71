"""The library's world with names for its things, built from a scene or a table at a time."""

import difflib
import os
import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from . import _native
from ._errors import InputError, warn
from ._scene import Scene, SceneText, is_list, number_text
from ._solver import Array

ONE = 2**64
_BODY_KINDS = ("dynamic", "static", "kinematic")
# A scene needs a body, and a collider outside [contact] a deformable. Neither enters the world.
_FILLER = {"name": "(body)", "kind": "static"}
_SOFT_FILLER = {"name": "(deformable)", "particles": [[0, 0, 0]], "mass_per_particle": 1}


def fixed(value: Any, shape: tuple[int, ...], place: str) -> list[int]:
    """The nearest numbers of Q64.64, in a flat list."""
    array = value if isinstance(value, np.ndarray) else np.array(value, dtype=object)
    if array.shape != shape:
        raise InputError(f"{place}: expected the shape {shape}, but found {array.shape}")
    found = []
    for number in array.flat:
        try:
            found.append(round(Fraction(number_text(number) or number) * ONE))
        except (TypeError, ValueError, ZeroDivisionError):
            raise InputError(f"{place}: {number!r} is not a finite number") from None
        if not -(2**127) <= found[-1] < 2**127:
            raise InputError(f"{place}: {number} is out of the range of Q64.64")
    return found


def _build(scene: Scene) -> tuple[_native.World, dict[str, Any], list[str]]:
    """The library's world; its names, dt, method and kicks; and warnings."""
    if not isinstance(scene, Mapping):
        if not isinstance(scene, (str, os.PathLike)):
            raise InputError(f"expected a scene, as a path or a dict, not {type(scene).__name__}")
        core, about, said = _native.build(os.fsencode(scene), None)
        return core, about, [line.decode(errors="backslashreplace") for line in said]
    text, file = SceneText(scene), "<scene>"
    try:
        core, about, said = _native.build(file.encode(), text.encoded())
    except InputError as error:
        raise InputError(text.with_places(str(error), file)) from None
    return core, about, [text.with_places(line.decode(errors="replace"), file) for line in said]


def _mentions(table: Mapping[str, Any], keys: tuple[str, ...]) -> Iterator[Any]:
    yield from (table[key] for key in keys if table.get(key) is not None)
    for pin in table["pin"] if is_list(table.get("pin")) else ():
        yield from _mentions(pin, keys) if isinstance(pin, Mapping) else ()


class Contents:
    def __init__(self, scene: Scene) -> None:
        self.core, about, self.warnings = _build(scene)
        self.describe(about)

    @classmethod
    def empty(cls, solver: Mapping[str, Any], contact: Mapping[str, Any] | None) -> "Contents":
        solver = {"duration": solver.get("dt", "1/60"), **solver}
        made = cls({"name": "World", "solver": solver, "contact": contact, "body": [_FILLER]})
        made.core, made.warnings = made.core.emptied(), []
        made.about["names"]["body"].pop()
        made.describe(made.about)
        return made

    def describe(self, about: dict[str, Any]) -> None:
        self.about = about
        self.indices = {
            kind: {name: i for i, name in enumerate(names) if name}
            for kind, names in about["names"].items()
        }

    def index(self, kind: str, name: str) -> int:
        known = self.indices[kind]
        if isinstance(name, str) and name in known:
            return known[name]
        close = difflib.get_close_matches(str(name), known, 1)
        hint = f"; did you mean {close[0]!r}?" if close else ""
        raise InputError(f"the world has no {kind} {name!r}{hint}")

    def floats(self, kind: str, quantity: str, first: int, count: int = 1) -> Array:
        """Read-only, because it is a copy: writing to it would change nothing in the world."""
        return np.frombuffer(self.core.floats(kind, quantity, first, count))

    def exact(self, kind: str, quantity: str, index: int) -> list[Fraction]:
        return [Fraction(number, ONE) for number in self.core.read(kind, quantity, index)]

    def _body_table(self, name: str) -> dict[str, Any]:
        index = self.index("body", name)
        keys = ("position", "velocity", "orientation", "angular_velocity")
        table: dict[str, Any] = {key: self.exact("body", key, index) for key in keys}
        table |= {"name": name, "kind": _BODY_KINDS[int(self.exact("body", "kind", index)[0])]}
        if table["kind"] == "dynamic":
            table["mass"] = self.exact("body", "mass", index)[0]
            table["inertia"] = self.exact("body", "inertia", index) or None
        return table

    def _curve_table(self, name: str) -> dict[str, Any]:
        index = self.index("curve", name)
        if sine := self.exact("curve", "sine", index):
            keys = ("frequency", "amplitude", "phase", "offset")
            return {"name": name, "sine": dict(zip(keys, sine))}
        points = self.exact("curve", "points", index)
        return {"name": name, "points": list(zip(points[::2], points[1::2]))}

    def add(self, kind: str, table: dict[str, Any]) -> None:
        """Reads the table in a scene of its own, with copies of what it names, and takes it in."""
        mentioned = _mentions(table, ("body", "body_a", "body_b"))
        bodies = sorted({self.index("body", name) for name in mentioned} - {0})
        curves = sorted({self.index("curve", name) for name in _mentions(table, ("curve",))})
        names = self.about["names"]
        is_beside_soft = kind == "collider" and bool(names["deformable"])
        scene: dict[str, Any] = {
            "solver": {**self.about["solver"], "duration": self.about["solver"]["dt"]},
            "contact": {} if self.about["contact"] else None,
            "curve": [self._curve_table(names["curve"][index]) for index in curves],
            "body": [_FILLER, *(self._body_table(names["body"][index]) for index in bodies)],
            "deformable": [_SOFT_FILLER] if is_beside_soft else [],
        }
        skipped = {key: len(scene[key]) for key in ("curve", "body", "deformable")}
        skipped["body"] += 1  # "world"
        place = f"scene.{kind}[{len(scene.setdefault(kind, []))}]"
        scene[kind].append(table)

        def shortened(message: str) -> str:
            return message.removeprefix(f"{place}: ").replace(place, kind)

        try:
            other, about, warnings = _build(scene)
        except InputError as error:
            raise InputError(shortened(str(error))) from None

        added = {key: listed[skipped.get(key, 0) :] for key, listed in about["names"].items()}
        for key, listed in added.items():
            # As in a scene, curves have names of their own.
            rivals = [v for k, v in self.indices.items() if (k == "curve") == (key == "curve")]
            for name in listed:
                if any(name in known for known in rivals):
                    raise InputError(f"{kind}.name: the world already has a {name!r}")
        self.core.adopt(other, [0, 0, *bodies], curves, skipped["deformable"])
        for key, listed in added.items():
            self.indices[key] |= {n: i for i, n in enumerate(listed, len(names[key])) if n}
            names[key] += listed
        for line in warnings:
            if line.startswith(place) and kind != "curve":  # which nothing can have used yet
                warn(shortened(line))

    def add_soft_load(self, body: str, keys: dict[str, Any]) -> None:
        """A copy of the deformable would not have its rest shape, by which a force is shared."""
        given = {key: value for key, value in keys.items() if value is not None}
        if unknown := given.keys() - {"name", "force", "pressure", "region", "curve"}:
            raise InputError(f"load.{min(unknown)}: a load on a deformable has no such key")
        if not given.keys() & {"force", "pressure"}:
            raise InputError("load: give a force or a pressure")
        corners = None
        if "region" in given:
            box = given["region"] if isinstance(given["region"], Mapping) else {}
            corners = [fixed(box.get(key), (3,), f"load.region.{key}") for key in ("min", "max")]
        self.core.add_soft_load(
            self.index("deformable", body),
            fixed(given.get("force", [0, 0, 0]), (3,), "load.force"),
            fixed(given.get("pressure", 0), (), "load.pressure")[0],
            corners,
            self.index("curve", given["curve"]) if "curve" in given else None,
        )

    def with_names(self, message: str) -> str:
        def named(found: re.Match[str]) -> str:
            name = self.about["names"][found[1]][int(found[2])]
            return f"{found[1]} {name!r}" if name else found[0]

        return re.sub(r"\b(body|spring|joint|deformable|collider) (\d+)", named, message)
