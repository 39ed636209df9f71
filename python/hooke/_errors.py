"""The exceptions and the warning that the package raises."""

import inspect
import warnings


class Error(Exception):
    """The base of Hooke's exceptions."""


class InputError(Error, ValueError):
    """A scene, trace, snapshot or option cannot be used. The message says where and why."""


class SolverError(Error, RuntimeError):
    """A solver could not go on: it overflowed, blew up or did not converge."""


class Unsupported(Error):
    """A `Solver` raises this to decline a scene, with the reason."""


class SceneWarning(UserWarning):
    """The work was done, but something about the scene or its run looks wrong."""


def warn(message: str) -> None:
    """Attributes the warning to the nearest caller outside this package."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, SceneWarning, stacklevel=level)
