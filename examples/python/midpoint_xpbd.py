"""A new variant of XPBD, of second order, on a work-precision plot against the exact motion."""

import hooke
import numpy as np


class MidpointXpbd(hooke.Solver):
    """Solves XPBD for the middle of each substep, and extrapolates to its end."""

    features = ["springs"]  # it takes them as undamped, and between point masses

    def step(self, model: hooke.Model, state: hooke.State, h: float) -> None:
        w, half = model.inverse_mass, h / 2
        x = state.position + half * state.velocity + half**2 * model.acceleration
        for spring in model.springs:
            a, b = spring.body_a, spring.body_b
            length = np.linalg.norm(x[b] - x[a])
            normal = (x[b] - x[a]) / length
            compliance = 1 / (spring.stiffness * half**2)
            multiplier = (spring.rest_length - length) / (w[a] + w[b] + compliance)
            x[a] -= w[a] * multiplier * normal
            x[b] += w[b] * multiplier * normal
        state.velocity = 2 * (x - state.position) / half - state.velocity
        state.position = 2 * x - state.position


link = {"stiffness": 200, "rest_length": 0.5}
chain = {
    "solver": {"duration": 0.5, "substeps": 4, "gravity": [0, -9.81, 0]},
    "body": [{"name": f"b{i}", "mass": 1, "position": [0.5 * i, 0, 0]} for i in (1, 2)],
    "spring": [dict(link, body_a=a, body_b=b) for a, b in [("world", "b1"), ("b1", "b2")]],
}

if __name__ == "__main__":
    comparison = hooke.compare(chain, solvers=[MidpointXpbd(), "fixed", "fixed:sdirk2"])
    print(comparison)
    print("The plots are in", comparison.save("hooke-report"))
