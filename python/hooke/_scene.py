"""Scenes as dicts: to and from the TOML that the rest of Hooke reads."""

import json
import os
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from . import _native
from ._errors import InputError

FilePath: TypeAlias = str | os.PathLike[str]
Scene: TypeAlias = FilePath | Mapping[str, Any]
Number: TypeAlias = "float | Fraction | Decimal | str | np.integer[Any] | np.floating[Any]"

_LONGEST_VECTOR = 4


def number_text(value: object) -> str | None:
    """A float stands for the digits that it prints as, so 0.1 is one tenth, as in a file."""
    if isinstance(value, float):
        return float.__repr__(value)
    is_number = isinstance(value, (int, Fraction, Decimal, np.integer, np.floating))
    return str(value) if is_number and not isinstance(value, bool) else None


def is_list(value: object) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    return isinstance(value, Sequence) and not isinstance(value, (str, bytes))


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def _entries(table: Mapping[Any, Any], place: str) -> Iterator[tuple[str, Any, str]]:
    """Each key as TOML spells it, its value and its place. A value of None is not given."""
    for key, value in table.items():
        if not isinstance(key, str):
            raise InputError(f"{place}: the key {key!r} is not a string")
        is_plain = re.fullmatch(r"[\w-]+", key, re.ASCII)
        if value is not None:
            yield (key, value, f"{place}.{key}") if is_plain else (_quoted(key), value, place)


def toml_value(value: Any, place: str) -> str:
    """On one line."""
    if isinstance(value, (bool, np.bool_)):
        return "true" if value else "false"
    if text := number_text(value):
        # What TOML's own numbers cannot hold goes in a string.
        is_native = isinstance(value, (float, np.floating)) or re.fullmatch(r"-?\d{1,18}", text)
        return text if is_native else _quoted(text)
    if isinstance(value, (str, os.PathLike)):
        return _quoted(os.fsdecode(value))
    if isinstance(value, Mapping):
        pairs = (f"{key} = {toml_value(item, at)}" for key, item, at in _entries(value, place))
        return "{ " + ", ".join(pairs) + " }"
    if is_list(value):
        items = (toml_value(item, f"{place}[{i}]") for i, item in enumerate(value))
        return "[" + ", ".join(items) + "]"
    if isinstance(value, np.ndarray):
        return toml_value(value[()], place)
    raise InputError(
        f"{place}: expected a number, a string, a list or a dict, but found {type(value).__name__}"
    )


def _with_meshes_in(folder: Path, scene: Mapping[str, Any]) -> dict[str, Any]:
    def placed(table: Any) -> Any:
        if isinstance(table, Mapping) and isinstance(table.get("mesh"), (str, os.PathLike)):
            return {**table, "mesh": str(folder / table["mesh"])}
        return table

    if not is_list(scene.get("deformable")):
        return dict(scene)
    return {**scene, "deformable": [placed(table) for table in scene["deformable"]]}


class SceneText:
    """A dict as TOML, and for each line the place in the dict that it came from."""

    def __init__(self, scene: Mapping[str, Any], name: str = "scene") -> None:
        self.name = scene.get("name", name)
        if not isinstance(self.name, str) or not re.fullmatch(r"\w[\w.+-]{0,63}", self.name):
            raise InputError(f"{name}.name: {self.name!r} must be 1 to 64 letters, digits and -_.+")
        self._lines: list[tuple[str, str]] = []
        tables: list[tuple[str, Any, str]] = []
        content = _with_meshes_in(Path.cwd(), {**scene, "name": None})
        for key, value, place in _entries(content, self.name):
            if isinstance(value, Mapping):
                tables.append((f"[{key}]", value, place))
            elif is_list(value) and all(isinstance(item, Mapping) for item in value):
                tables += [(f"[[{key}]]", item, f"{place}[{i}]") for i, item in enumerate(value)]
            else:
                self._add(key, value, place)
        for title, table, place in tables:
            self._lines.append((title, place))
            for entry in _entries(table, place):
                self._add(*entry)

    def _add(self, key: str, value: Any, place: str) -> None:
        is_long = is_list(value) and (
            len(value) > _LONGEST_VECTOR or any(is_list(v) or isinstance(v, Mapping) for v in value)
        )
        if not is_long:
            self._lines.append((f"{key} = {toml_value(value, place)}", place))
            return
        self._lines.append((f"{key} = [", place))
        for i, item in enumerate(value):
            self._lines.append((f"  {toml_value(item, f'{place}[{i}]')},", f"{place}[{i}]"))
        self._lines.append(("]", place))

    def encoded(self) -> bytes:
        return "".join(f"{text}\n" for text, _ in self._lines).encode(errors="surrogatepass")

    def place(self, line: int) -> str:
        """Of a line counted from 1; 0 stands for the whole scene."""
        return self._lines[line - 1][1] if 0 < line <= len(self._lines) else str(self.name)

    def with_places(self, message: str, file: str) -> str:
        """Puts `scene.body[0].mass` for `file:4`, and for a `(line 4)` that follows."""
        pattern = re.compile(re.escape(file) + r"(?::(\d+)|(?=:))|(?<= \()line (\d+)(?=\))")

        def place(found: re.Match[str]) -> str:
            return self.place(int(found[1] or found[2] or 0))

        lines = message.split("\n")
        return "\n".join(pattern.sub(place, line) if file in line else line for line in lines)


def _float_if_exact(text: str) -> float | Decimal:
    return float(text) if Decimal(repr(float(text))) == Decimal(text) else Decimal(text)


def parse_scene(text: str, file: Path) -> dict[str, Any]:
    try:
        scene = tomllib.loads(text, parse_float=_float_if_exact)
    except tomllib.TOMLDecodeError as error:
        is_xml = text.lstrip().startswith("<")
        cause = "this is no scene; import_model reads a robot model" if is_xml else error
        raise InputError(f"{file}: {cause}") from None
    return _with_meshes_in(file.absolute().parent, scene)


def load_scene(file: FilePath) -> dict[str, Any]:
    """A scene file as a dict that can be edited. It is checked when it is used.

    Meshes get absolute paths, and a number with more digits than a float holds is a Decimal.
    """
    try:
        return parse_scene(_native.read_text(os.fsencode(file)).decode(), Path(file))
    except UnicodeError as error:
        raise InputError(f"{file}: {error}") from None
