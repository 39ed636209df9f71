"""Runs a `Solver` as docs/reference/protocol.md asks: its manifest, and its reply to a request."""

import copy
import inspect
import io
import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from ._errors import InputError, Unsupported
from ._scene import toml_value
from ._solver import Array, Model, Solver, State, starting_state

_LARGEST = 1e100  # Hooke takes more than this for a blow-up, so the run need not go on
_POSITION = ("x", "y", "z")
_VELOCITY = ("vx", "vy", "vz")
_OF_A_BODY = (_POSITION, _VELOCITY, ("qw", "qx", "qy", "qz"), ("wx", "wy", "wz"))


def name_of(solver: Solver) -> str:
    return solver.name or type(solver).__name__


def _settings_of(solver: Solver) -> dict[str, Any]:
    found = {}
    for key in dir(solver):
        if key.startswith("_") or hasattr(Solver, key) or not key.isascii():
            continue
        value = inspect.getattr_static(solver, key)
        if inspect.ismemberdescriptor(value):
            value = getattr(solver, key, None)
        value = value.item() if isinstance(value, np.generic) else value
        if isinstance(value, (int, str)) or (isinstance(value, float) and math.isfinite(value)):
            found[key] = value
    return found


def manifest_of(solver: Solver, command: str) -> str:
    features = [solver.features] if isinstance(solver.features, str) else sorted(solver.features)
    keys = {
        "name": name_of(solver),
        "command": command,
        "features": features,
        "precision": solver.precision,
        "deterministic": solver.deterministic,
        "cost_note": "in Python",
        "settings": _settings_of(solver),
    }
    return "".join(f"{k} = {toml_value(v, f'{name_of(solver)}.{k}')}\n" for k, v in keys.items())


def _parts(state: State) -> list[Array]:
    rigid = [state.position, state.velocity, state.orientation, state.angular_velocity]
    return [*rigid, *state.particle_positions, *state.particle_velocities]


def _column_names(model: Model) -> Iterator[str]:
    """Of every number in the parts of a state, in their order."""
    for keys in _OF_A_BODY:
        yield from (f"{body.name}.{key}" for body in model.bodies for key in keys)
    for keys in (_POSITION, _VELOCITY):
        for body in model.deformables:
            yield from (f"{body.name}.{i}.{key}" for i in range(len(body.masses)) for key in keys)


def _kicks(solver: Solver, model: Model, state: State) -> dict[int, list[Callable[[], None]]]:
    """By the substep that they come before."""
    kicks: dict[int, list[Callable[[], None]]] = defaultdict(list)
    for kick in model.kicks:
        kicks[kick.substep].append(
            partial(solver.kick, model, state, kick.body, kick.impulse, kick.anchor)
        )
    for index, body in enumerate(model.deformables):
        for kick in body.kicks:
            impulses = np.zeros_like(body.positions)
            impulses[kick.particles] = np.outer(kick.shares, kick.impulse)
            for pin in body.pins:
                impulses[pin.particles] = 0
            kicks[kick.substep].append(
                partial(solver.kick_particles, model, state, index, impulses)
            )
    return dict(kicks)


def _run(solver: Solver, model: Model, is_wanted: Callable[[], bool]) -> tuple[Array, float]:
    """A row for each frame, NaN after a blow-up; and the processor time of the steps alone."""
    state = starting_state(model)
    shapes = [part.shape for part in _parts(state)]
    index_of = {name: i for i, name in enumerate(_column_names(model))}
    chosen = np.array([index_of[name] for name in model.columns[1:]], dtype=np.intp)
    rows = np.full((model.frames + 1, len(model.columns)), np.nan)
    rows[:, 0] = np.arange(model.frames + 1) * model.dt
    kicks = _kicks(solver, model, state)
    h, substeps, seconds = model.dt / model.substeps, model.substeps, 0.0

    solver.start(model, state)
    for frame, row in enumerate(rows):
        parts = _parts(state)
        if (found := [np.shape(part) for part in parts]) != shapes:
            raise InputError(f"{name_of(solver)} left arrays of the shapes {found}, not {shapes}")
        row[1:] = np.concatenate(parts, axis=None)[chosen]
        if frame == model.frames or not np.all(np.abs(row) < _LARGEST) or not is_wanted():
            break
        started = time.process_time()
        try:
            for substep in range(frame * substeps, (frame + 1) * substeps):
                state.time = substep * h
                for kick in kicks.get(substep, ()):
                    kick()
                solver.step(model, state, h)
        except (OverflowError, FloatingPointError):
            break
        finally:
            seconds += time.process_time() - started
    return rows, seconds


def reply_to(request: dict[str, Any], given: Solver, is_wanted: Callable[[], bool]) -> str:
    """`is_wanted` is asked between frames, and the run is cut short if it says no."""
    solver = copy.deepcopy(given)
    for key, value in _settings_of(solver).items():
        if request["settings"][key] != value:
            object.__setattr__(solver, key, type(value)(request["settings"][key]))
    try:
        # `compare` stiffens the springs until the solver blows up.
        with np.errstate(over="ignore", invalid="ignore"):
            rows, seconds = _run(solver, Model(request), is_wanted)
    except Unsupported as reason:
        return f"unsupported: {' '.join(str(reason).split())}\n"
    text = io.StringIO()
    header = ",".join(f'"{name}"' for name in request["columns"])
    np.savetxt(text, rows, "%.17g", ",", header=f"# seconds: {seconds:.9f}\n{header}", comments="")
    return text.getvalue()
