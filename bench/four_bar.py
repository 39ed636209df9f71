"""The processor time in which `radau` and each linked engine follow the double four-bar to 1e-6 m.
Exits with 1 if an engine needs under ten times `radau`'s."""

import csv
import math
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from child import ChildFailure, cost_of

SCENE = Path(__file__).resolve().parents[1] / "examples/mechanisms/four-bar.toml"
ENGINES = ("bullet", "ode", "mujoco", "mujoco-implicit", "mujoco-rk4", "box2d")
ACCURACY = 1e-6
LEAST_GAIN = 10

Points = list[tuple[float, ...]]


@dataclass(frozen=True)
class Run:
    substeps: int
    seconds: float
    error: float


def simulate(program: str, scene: Path, *flags: str) -> tuple[Points, float]:
    """Every body's position in every frame, or none if the run failed; and the time."""
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
        try:
            cost = cost_of([Path(program).resolve(), "simulate", scene, *flags], scene.parent, output)
        except ChildFailure as failure:
            return [], failure.cost.seconds
        output.seek(0)
        points = [
            tuple(float(row[key[:-1] + axis]) for axis in "xyz")
            for row in csv.DictReader(output)
            for key in row
            if key.endswith(".x")
        ]
    return points, cost.seconds


def cheapest(program: str, scene: Path, solver: str, truth: Points, budget: float) -> Run | None:
    """The first accurate run, to a tenth of its substeps; or the first that is over the budget."""

    def attempt(substeps: int) -> Run:
        points, seconds = simulate(program, scene, "--solver", solver, "--substeps", str(substeps))
        return Run(substeps, seconds, max(map(math.dist, points, truth), default=math.inf))

    too_few, run = 0, attempt(8)
    while run.error > ACCURACY and run.seconds <= budget:
        if run.substeps > 1_000_000:
            return None
        growth = min(4, max(1.2, 1.1 * budget / run.seconds))
        too_few, run = run.substeps, attempt(math.ceil(run.substeps * growth))
    while run.error <= ACCURACY and run.substeps > max(1.1 * too_few, too_few + 1):
        middle = attempt((too_few + run.substeps) // 2)
        too_few, run = (too_few, middle) if middle.error <= ACCURACY else (middle.substeps, run)
    return run


def main(program: str) -> int:
    with tempfile.TemporaryDirectory() as folder:
        # In long frames, so that writing them costs next to nothing.
        scene = Path(folder, SCENE.name)
        scene.write_text(SCENE.read_text(encoding="utf-8").replace("dt = 0.01", "dt = 0.1"), encoding="utf-8")
        truth, _ = simulate(program, scene, "--solver", "exact")
        ours = cheapest(program, scene, "fixed", truth, math.inf) if truth else None
        if ours is None:
            print("four_bar.py: `exact` or `radau` could not run the scene", file=sys.stderr)
            return 3
        print("| solver | step, µs | error, m | time, s | over `radau`'s | must reach |\n|---|--:|--:|--:|--:|--:|")
        print(f"| `radau` | {1e5 / ours.substeps:.0f} | {ours.error:.1e} | {ours.seconds:.2f} | | |", flush=True)
        missed = False
        for engine in ENGINES:
            run = cheapest(program, scene, engine, truth, LEAST_GAIN * ours.seconds)
            if run is None:
                print(f"| `{engine}` | skipped: it is not built in, or cannot run the scene | | | | |")
                continue
            gain = run.seconds / ours.seconds
            missed = missed or gain < LEAST_GAIN
            bound = "over " if run.error > ACCURACY else ""
            print(
                f"| `{engine}` | {1e5 / run.substeps:.3g} | {run.error:.1e} | {run.seconds:.2f} | {bound}{gain:.1f} "
                f"| {LEAST_GAIN}×: {'**missed**' if gain < LEAST_GAIN else 'met'} |",
                flush=True,
            )
        return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
