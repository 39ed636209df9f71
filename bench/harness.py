"""The time and peak memory of the hooke program on five large jobs: beside release 0.1.0's, and
beside its own at ten times the size. Exits with 1 if a target is missed, and 3 if a job fails."""

import argparse
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from child import Cost, cost_of

RELEASE = "1bb8856"
# Between runs of one job, on a shared machine. Work that grows as the square would be ten times over.
NOISE = 1.25


def chain(count: int, frames: int, body: str, first_x: float, link: Callable[[int], str]) -> Iterator[str]:
    """Bodies 10 cm apart, held at one end and let go level."""
    yield f'[solver]\nduration = "{frames}/60"\ngravity = [0, -9.81, 0]\n'
    for i in range(count):
        yield f'\n[[body]]\nname = "b{i}"\nmass = 1\n{body}position = [{first_x + i / 10:.2f}, 0, 0]\n'
    for i in range(count):
        yield link(i) + f'body_a = "{f"b{i - 1}" if i else "world"}"\nbody_b = "b{i}"\n'


def springs(frames: int) -> Callable[[int], Iterator[str]]:
    table = "\n[[spring]]\nrest_length = 0.1\nstiffness = 1000\ndamping = 0.5\n"
    return lambda count: chain(count, frames, "", 0.1, lambda _: table)


def hinges(count: int) -> Iterator[str]:
    table = "\n[[hinge]]\naxis = [0, 0, 1]\nanchor_a = [{}, 0, 0]\nanchor_b = [-0.05, 0, 0]\n"
    return chain(count, 6, "box = [0.1, 0.02, 0.02]\n", 0.05, lambda i: table.format(0.05 if i else 0))


def one_spring(seconds: int) -> Iterator[str]:
    yield f'[solver]\nduration = {seconds}\n\n[[body]]\nname = "bob"\nmass = 1\nposition = [0.1, 0, 0]\n'
    yield '\n[[spring]]\nbody_a = "world"\nbody_b = "bob"\nstiffness = 100\ndamping_ratio = 0.1\n'


@dataclass(frozen=True)
class Job:
    title: str
    size: int
    scene: Callable[[int], Iterator[str]]
    command: tuple[str, ...]
    speedup: float | None = None  # the least, over the release
    memory: float | None = None  # the most, as a share of the release's


HASH = ("simulate", "--hash")
VALIDATE = ("validate", "--jobs", "1")
JOBS = {
    "csv": Job("`simulate` to CSV, {:,} springs for 600 frames", 1000, springs(600), ("simulate",)),
    "load": Job("loading {:,} bodies and springs, and one frame", 100_000, springs(1), HASH, 4, 0.47),
    "springs": Job("`validate`, {:,} springs for 6 frames", 10_000, springs(6), VALIDATE, 4.8, 0.31),
    "long": Job("`validate`, one spring for {:,} s", 2000, one_spring, VALIDATE, 4.1, 0.28),
    "hinges": Job("`validate`, {:,} hinges for 6 frames", 1000, hinges, VALIDATE, 4),
}
MOST_CSV_OVER_HASH = 3


def cells(cost: Cost) -> list[str]:
    return [f"{cost.seconds:.2f}", f"{cost.megabytes:.0f}"]


def measure(job: Job, size: int, runs: list[tuple[Path, tuple[str, ...]]], repetitions: int) -> list[Cost]:
    """The median cost of each run. They take turns, so that a change of load falls on all."""
    print(job.title.format(size), file=sys.stderr)
    with tempfile.TemporaryDirectory() as folder:
        with (Path(folder) / "scene.toml").open("w") as file:
            file.writelines(job.scene(size))
        rounds = [[cost_of([program, verb, "scene.toml", *flags], Path(folder)) for program, (verb, *flags) in runs]
                  for _ in range(repetitions)]
    return [Cost(statistics.median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))
            for costs in zip(*rounds)]


def built_release(folder: Path) -> Path | None:
    root = Path(__file__).resolve().parent.parent
    program = folder / "build/validation/cli/hooke"
    if program.exists():
        return program
    archive = subprocess.run(["git", "-C", root, "archive", RELEASE], capture_output=True, check=False)
    if archive.returncode != 0:
        print(f"git has no commit {RELEASE} here; name the released program with --released", file=sys.stderr)
        return None
    print(f"building the released program in {folder}, which takes some minutes", file=sys.stderr)
    folder.mkdir(parents=True, exist_ok=True)
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    no_engines = [f"-D{engine}=disabled" for engine in ("bullet", "ode", "mujoco", "box2d")]
    for words in (["meson", "setup", "build", *no_engines], ["ninja", "-C", "build", "validation/cli/hooke"]):
        subprocess.run(words, cwd=folder, stdout=sys.stderr, check=True)
    return program


class Summary:
    def __init__(self) -> None:
        self.tables: dict[tuple[str, ...], list[list[str]]] = {}
        self.all_met = True

    def verdict(self, target: str, met: bool) -> str:
        self.all_met &= met
        return target + (": met" if met else ": **missed**")

    def add(self, title_and_headings: tuple[str, ...], row: list[str]) -> None:
        self.tables.setdefault(title_and_headings, []).append(row)

    def over_hash(self, title: str, csv: Cost, hashed: Cost) -> None:
        ratio = csv.seconds / hashed.seconds
        self.add(("The CSV beside `--hash`", "job", "CSV, s", "`--hash`, s", "ratio", "target"),
                 [title, f"{csv.seconds:.2f}", f"{hashed.seconds:.2f}", f"{ratio:.1f}×",
                  self.verdict(f"{MOST_CSV_OVER_HASH}×", ratio <= MOST_CSV_OVER_HASH)])

    def beside_release(self, title: str, job: Job, own: Cost, released: Cost) -> None:
        speedup = released.seconds / own.seconds
        share = own.megabytes / released.megabytes
        self.add(("Beside the release", "job", "s", "MB", "released, s", "MB", "quicker", "target", "memory", "target"),
                 [title, *cells(own), *cells(released),
                  f"{speedup:.1f}×", self.verdict(f"{job.speedup}×", speedup >= job.speedup) if job.speedup else "",
                  f"{share:.0%}", self.verdict(f"{job.memory:.0%}", share <= job.memory) if job.memory else ""])

    def growth(self, title: str, own: Cost, tenfold: Cost) -> None:
        ratios = (tenfold.seconds / own.seconds, tenfold.megabytes / own.megabytes)
        self.add(("At ten times the size", "job", "s", "MB", "tenfold, s", "MB", "time", "memory", "target"),
                 [title, *cells(own), *cells(tenfold), *(f"{ratio:.1f}×" for ratio in ratios),
                  self.verdict(f"{10 * NOISE}× and 10×", ratios[0] <= 10 * NOISE and ratios[1] <= 10)])

    def print(self) -> None:
        for (title, *headings), rows in self.tables.items():
            print(f"\n### {title}\n\n| {' | '.join(headings)} |\n|---|{'--:|' * (len(headings) - 1)}")
            for row in rows:
                print(f"| {' | '.join(row)} |")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./run bench harness", description=__doc__)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"of {', '.join(JOBS)}; by default, all")
    parser.add_argument("--program", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--released", type=Path, metavar="PROGRAM", help="by default it is built from git")
    parser.add_argument("--only", choices=("release", "growth"), help="make only that comparison")
    parser.add_argument("--repetitions", type=int, default=3, choices=range(1, 100), metavar="N")
    parser.add_argument("--trial", action="store_true", help="only see that small jobs run, and judge no time")
    arguments = parser.parse_args()
    for name in set(arguments.jobs) - set(JOBS):
        parser.error(f"there is no job '{name}'")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    program = arguments.program.resolve()
    released = None
    if arguments.only != "growth":
        released = arguments.released or built_release(arguments.build / "released")
    summary = Summary()
    for name in arguments.jobs or JOBS:
        job = JOBS[name]
        size = job.size // 1000 if arguments.trial else job.size
        title = job.title.format(size)
        runs = [(program, job.command)]
        runs += [(released.resolve(), job.command)] if released else []
        runs += [(program, HASH)] if name == "csv" else []
        costs = measure(job, size, runs, arguments.repetitions)
        if name == "csv":
            summary.over_hash(title, costs[0], costs[-1])
        if released:
            summary.beside_release(title, job, costs[0], costs[1])
        if arguments.only != "release":
            summary.growth(title, costs[0], measure(job, 2 * size if arguments.trial else 10 * size, runs[:1], 1)[0])
    if arguments.trial:
        return 0
    summary.print()
    return 0 if summary.all_met else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, RuntimeError, subprocess.CalledProcessError) as error:
        print(f"bench: {error}", file=sys.stderr)
        sys.exit(3)
