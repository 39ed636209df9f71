"""What the package's tests share."""

import subprocess
import sys
from pathlib import Path
from typing import Any

import hooke

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"
SPRING = EXAMPLES / "spring.toml"


def oscillator(**solver: Any) -> dict[str, Any]:
    """Its motion is x = 0.1 cos(10 t)."""
    return {
        "solver": {"duration": 0.5, **solver},
        "body": [{"name": "bob", "mass": 1, "position": [0.1, 0, 0]}],
        "spring": [{"name": "mount", "body_a": "world", "body_b": "bob", "stiffness": 100}],
    }


class Euler(hooke.Solver):
    """Symplectic Euler, for springs of no length between points. It is the method `explicit`."""

    scale = 1.0

    def step(self, model: hooke.Model, state: hooke.State, h: float) -> None:
        state.velocity += h * model.acceleration
        for spring in model.springs:
            a, b = spring.body_a, spring.body_b
            impulse = h * self.scale * spring.stiffness * (state.position[b] - state.position[a])
            state.velocity[a] += model.inverse_mass[a] * impulse
            state.velocity[b] -= model.inverse_mass[b] * impulse
        state.position += h * state.velocity


def python(*words: object) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-B", *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, check=False, timeout=200)
