"""Hooke measures how far a physics solver is from the true motion, and steps one in fixed point.

docs/python.md is the guide.
"""

from ._commands import (
    assert_accurate,
    audit,
    compare,
    import_model,
    modes,
    simulate,
    statics,
    sweep,
    validate,
)
from ._errors import Error, InputError, SceneWarning, SolverError, Unsupported
from ._native import __version__ as __version__
from ._parts import Body, Deformable, Joint, Spring
from ._results import Audit, Comparison, Report, Sweep, Trajectory
from ._scene import Scene, load_scene
from ._solver import Model, Solver, State
from ._world import World

__all__ = [
    "Audit",
    "Body",
    "Comparison",
    "Deformable",
    "Error",
    "InputError",
    "Joint",
    "Model",
    "Report",
    "Scene",
    "SceneWarning",
    "Solver",
    "SolverError",
    "Spring",
    "State",
    "Sweep",
    "Trajectory",
    "Unsupported",
    "World",
    "assert_accurate",
    "audit",
    "compare",
    "import_model",
    "load_scene",
    "modes",
    "simulate",
    "statics",
    "sweep",
    "validate",
]

# Tracebacks and pickles then name the classes as users know them.
for _public in map(globals().get, __all__):
    if isinstance(_public, type):
        _public.__module__ = __name__
