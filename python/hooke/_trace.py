"""Arrays as the table that `hooke audit` reads."""

import csv
import io
import re
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import InputError


def _numbers(name: str, values: Any) -> NDArray[Any]:
    """Floats keep their own precision, so that each is written with the digits that it has."""
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "fiuO":
            raise ValueError(f"found {array.dtype}")
        return array.astype(np.float64) if array.dtype.kind == "O" else array
    except (TypeError, ValueError) as error:
        raise InputError(f"trace: {name!r} is not an array of real numbers: {error}") from None


def _columns(trace: Any, values: ArrayLike | None) -> dict[str, NDArray[Any]]:
    if values is not None:
        given = {"t": trace, "": values}
    elif hasattr(trace, "keys"):
        given = {str(key): trace[key] for key in trace.keys()}
    elif isinstance(trace, np.ndarray) and trace.dtype.names:
        given = {key: trace[key] for key in trace.dtype.names}
    else:
        raise InputError("audit takes times and values, a dict or DataFrame of columns, or a file")
    columns = {}
    for name, data in given.items():
        array = _numbers(name or "values", data)
        if array.ndim == 1:
            columns[name or "x"] = array
        elif array.ndim == 2 and array.shape[1] <= 3:
            columns |= {f"{name}.{axis}" if name else axis: v for axis, v in zip("xyz", array.T)}
        else:
            raise InputError(
                f"trace: {name or 'values'!r} has the shape {array.shape}, and must have one "
                "number, or one vector of up to three, for each time"
            )
    if len({len(array) for array in columns.values()}) > 1:
        lengths = ", ".join(f"{name} has {len(array)}" for name, array in columns.items())
        raise InputError(f"trace: the columns differ in length: {lengths}")
    return columns


def trace_text(trace: Any, values: ArrayLike | None) -> bytes:
    columns = _columns(trace, values)
    text = io.StringIO()
    table = csv.writer(text, lineterminator="\n")
    table.writerow(columns)
    table.writerows(zip(*(array.astype(str) for array in columns.values())))
    return text.getvalue().encode(errors="backslashreplace")


def with_rows(message: str, file: str) -> str:
    """Puts `trace[0]` for `file:2`, which is the line after the header."""

    def place(found: re.Match[str]) -> str:
        line = int(found[1] or 0)
        return f"trace[{line - 2}]" if line >= 2 else "trace"

    return re.sub(re.escape(file) + r"(?::(\d+)|(?=:))", place, message)
