"""Usage: record.py CHECKOUT

Fills recorded/ from a checkout of the release, commit 1bb8856, that is built in CHECKOUT/build.
Run it only to add to what is kept. released_test.py gives the same commands to today's build.
"""

import json
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
RECORDED = HERE / "recorded"

METHODS = ("xpbd", "symmetric", "explicit", "sdirk2", "rk4")
RUNS = {name: f"scenes/{name}.toml" for name in ("spring", "bodies", "joints", "solids")} | {
    f"springs-{method}": f"scenes/springs.toml --method {method}" for method in METHODS
}
SAVED_AT = 0.1  # s
VALIDATE = "validate scenes/spring.toml"
SUITE_CASES = "validate --filter oscillation/standard-spring --filter clamps/platform"
SWEEP = "sweep scenes/spring.toml --vary solver.substeps=1,8 --vary method=xpbd,rk4"
AUDIT = "audit recorded/spring.csv --column bob.x --mass 1 --stiffness 100 --damping 2 --json"
COMPARE = "compare scenes/spring.toml --solver fixed --substeps 4 --csv"
ENGINE = "--solver 'exec:python3 programs/engine.py request.json'"


class Scratch:
    """A scratch folder with a copy of this one, and a hooke to run there."""

    def __init__(self, hooke: Path, folder: Path) -> None:
        self.program, self.folder = hooke.resolve(), folder
        shutil.copytree(HERE, folder, dirs_exist_ok=True)

    def hooke(self, words: str, statuses: tuple[int, ...] = (0,)) -> str:
        done = subprocess.run(
            ["hooke", *shlex.split(words)],
            executable=self.program,
            cwd=self.folder,
            capture_output=True,
            encoding="utf-8",
        )
        if done.returncode not in statuses:
            said = done.stdout + done.stderr
            raise AssertionError(f"hooke {words} exits with {done.returncode}:\n{said}")
        return done.stdout

    def read(self, name: str) -> str:
        return (self.folder / name).read_text(encoding="utf-8")

    def flags(self) -> list[str]:
        """Each command with each of its flags."""
        commands = re.findall(r"^ {2}(\w+) {2,}[A-Z]", self.hooke("--help"), re.M)
        flag = re.compile(r"^ {2,12}(?:-\w, *)?(--[\w-]+)", re.M)
        return [
            f"{command} {name}"
            for command in commands
            for name in flag.findall(self.hooke(f"{command} --help"))
        ]


def record_program(place: Scratch) -> None:
    def keep(name: str, text: str) -> None:
        (place.folder / "recorded" / name).write_text(text, encoding="utf-8")

    for name, run in RUNS.items():
        keep(f"{name}.csv", place.hooke(f"simulate {run}"))
        keep(f"{name}.hash", place.hooke(f"simulate {run} --hash"))
        place.hooke(f"simulate {run} --until {SAVED_AT} --save recorded/{name}.snapshot")

    place.hooke(f"{VALIDATE} --save-baseline recorded/baseline.json")
    keep("results.json", place.read("hooke-report/results.json"))
    place.hooke(f"{SUITE_CASES} --save-baseline recorded/suite-baseline.json")
    keep("audit.json", place.hooke(AUDIT, (0, 1)))
    keep("compare-columns.csv", place.hooke(COMPARE).splitlines()[0] + "\n")
    keep("flags.txt", "\n".join(place.flags()) + "\n")

    (place.folder / "recorded/sweep").mkdir()
    for shard in (1, 2):
        place.hooke(f"{SWEEP} --shard {shard}/2 --out shard")
        keep(f"sweep/journal-{shard}-of-2.jsonl", place.read(f"shard/journal-{shard}-of-2.jsonl"))
    place.hooke("merge recorded/sweep --out merged")
    keep("sweep.csv", place.read("merged/sweep.csv"))

    keep("engine.csv", place.hooke(f"simulate scenes/spring.toml {ENGINE}"))
    keep("request-spring.json", place.read("request.json"))
    place.hooke(f"simulate scenes/bodies.toml {ENGINE}", (3,))
    keep("request-bodies.json", place.read("request.json"))


def record_library(checkout: Path, folder: Path) -> None:
    for compiler, source, kept in [
        (["cc"], "user.c", "user-c.txt"),
        (["c++", "-std=c++20"], "user.cpp", "user-cpp.txt"),
    ]:
        libraries = [f"{checkout}/build/lib/libhooke.a", "-ltbb", "-lstdc++", "-lm"]
        command = [*compiler, f"-I{checkout}/lib/include", f"programs/{source}", *libraries]
        subprocess.run([*command, "-o", "user"], cwd=folder, check=True)
        (folder / "recorded" / kept).write_bytes(subprocess.check_output([folder / "user"]))


def main(checkout: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        place = Scratch(checkout / "build/validation/cli/hooke", Path(name))
        made = place.folder / "recorded"
        shutil.rmtree(made, ignore_errors=True)
        made.mkdir()
        record_program(place)
        record_library(checkout, place.folder)
        suite = json.loads((checkout / "reports/baseline.json").read_text(encoding="utf-8"))
        ids = "".join(check["id"] + "\n" for check in suite["checks"])
        (made / "suite-checks.txt").write_text(ids, encoding="utf-8")
        shutil.copytree(made, RECORDED, dirs_exist_ok=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
