"""Usage: released_test.py BUILD [TEST...]

Today's build must take all that release 0.1.0 took, and give the same bits unless a scene has rows
or tetrahedra. It may add columns, keys, checks and flags, and may word its verdicts anew.
"""

import csv
import ctypes
import json
import re
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from record import AUDIT, COMPARE, ENGINE, HERE, RECORDED, RUNS, SAVED_AT, SUITE_CASES, SWEEP
from record import VALIDATE, Scratch

BUILD = Path(sys.argv[1]).resolve()
PROGRAMS = BUILD / "validation/tests/released"


NUMBER = re.compile(r"(-?\d+\.\d+)")
# The release turned a body after each impulse of a row, where they are now summed. The two differ
# by (ωh)², and ωh is about 0.01 in these scenes.
SECOND_ORDER = 1e-4
# A tetrahedron's step has the same equations, rounded in other places. In 80 substeps a particle is
# rounded about 2,000 times, by 2⁻⁶⁰ of up to 6 m or 6 m/s.
ROUNDING = 1e-14
TOLERANCES = {"joints": SECOND_ORDER, "solids": ROUNDING}


def assert_alike(test: unittest.TestCase, new: str, old: str, tolerance: float) -> None:
    """The words are the same, the numbers are within the tolerance, and hashes repeat alike."""

    def parts(text: str) -> list[str]:
        hashes = re.findall(r"hash \w+", text)
        return NUMBER.split(re.sub(r"hash \w+", lambda found: f"hash {hashes.index(found[0])}", text))

    ours, theirs = parts(new), parts(old)
    test.assertEqual(ours[::2], theirs[::2])
    for one, other in zip(map(float, ours[1::2]), map(float, theirs[1::2])):
        test.assertAlmostEqual(one, other, delta=tolerance * (1 + abs(other)))


def recorded(name: str) -> str:
    return (RECORDED / name).read_text(encoding="utf-8")


def ids_of(results: str) -> list[str]:
    return [check["id"] for check in json.loads(results)["checks"]]


def keys_of(value: Any, path: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for key, member in value.items():
            yield f"{path}.{key}"
            yield from keys_of(member, f"{path}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from keys_of(item, path + "[]")


class Case(unittest.TestCase):
    maxDiff = None

    def setUp(self) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.scratch = Scratch(BUILD / "validation/cli/hooke", folder)
        self.hooke = self.scratch.hooke

    def assert_kept(self, old: Iterable[str], new: Iterable[str]) -> None:
        wanted = set(old)
        self.assertTrue(wanted)
        self.assertEqual(sorted(wanted.difference(new)), [], "these are gone")

    def assert_same_cells(self, old: str, new: str) -> None:
        """New columns may follow the old ones."""
        wanted = list(csv.reader(old.splitlines()))
        self.assertEqual([row[: len(wanted[0])] for row in csv.reader(new.splitlines())], wanted)


class Scenes(Case):
    def test_they_give_the_same_trajectories_and_hashes(self) -> None:
        for name, run in RUNS.items():
            with self.subTest(name):
                if name in TOLERANCES:
                    assert_alike(self, self.hooke(f"simulate {run}"), recorded(f"{name}.csv"), TOLERANCES[name])
                    continue
                self.assertEqual(self.hooke(f"simulate {run}"), recorded(f"{name}.csv"))
                self.assertEqual(self.hooke(f"simulate {run} --hash"), recorded(f"{name}.hash"))

    def test_their_snapshots_resume_to_the_same_bits(self) -> None:
        for name, run in RUNS.items():
            with self.subTest(name):
                rows = recorded(f"{name}.csv").splitlines()[1:]
                later = [row for row in rows if float(row.split(",")[0]) > SAVED_AT]
                self.assertTrue(later)
                resumed = self.hooke(f"simulate {run} --resume recorded/{name}.snapshot")
                if name in TOLERANCES:
                    assert_alike(self, resumed.strip(), "\n".join(later), TOLERANCES[name])
                    continue
                self.assertEqual(resumed.splitlines(), later)
                self.hooke(f"simulate {run} --until {SAVED_AT} --save new.snapshot")
                self.hooke(f"diff recorded/{name}.snapshot new.snapshot")


class Results(Case):
    def test_the_suite_has_every_check_still(self) -> None:
        # The gate holds the suite to this file.
        today = (HERE.parents[2] / "reports/baseline.json").read_text(encoding="utf-8")
        self.assert_kept(recorded("suite-checks.txt").splitlines(), ids_of(today))

    def test_a_scene_has_its_checks_keys_and_hashes_still(self) -> None:
        self.hooke(VALIDATE)
        old, new = recorded("results.json"), self.scratch.read("hooke-report/results.json")
        self.assert_kept(ids_of(old), ids_of(new))
        self.assert_kept(keys_of(json.loads(old)), keys_of(json.loads(new)))
        for key in ("id", "scene_hash", "state_hash"):
            self.assertEqual(json.loads(new)["cases"][0][key], json.loads(old)["cases"][0][key])

    def assert_all_compared(self, name: str) -> None:
        gate = json.loads(self.scratch.read("hooke-report/results.json"))["gate"]
        self.assertEqual(gate["compared"], len(ids_of(recorded(name))))
        self.assertEqual([c["id"] for c in gate["changes"] if c["shift"] == "vanished"], [])

    def test_the_suite_passes_the_gate_against_a_baseline(self) -> None:
        self.hooke(f"{SUITE_CASES} --baseline recorded/suite-baseline.json")
        self.assert_all_compared("suite-baseline.json")

    def test_the_gate_reads_all_of_a_scenes_baseline_or_results(self) -> None:
        for name in ("baseline.json", "results.json"):
            with self.subTest(name):
                # A figure that has been corrected may count as worse.
                self.hooke(f"{VALIDATE} --baseline recorded/{name}", (0, 1))
                self.assert_all_compared(name)

    def test_diff_and_history_read_them(self) -> None:
        self.hooke("diff recorded/baseline.json recorded/results.json")
        self.hooke("history recorded/baseline.json recorded/results.json --out history.html")
        self.assertIn("scene/spring/rounding", self.scratch.read("history.html"))


class Sweeps(Case):
    def test_the_same_sweep_gives_the_same_table(self) -> None:
        self.hooke(f"{SWEEP} --out new")
        self.assert_same_cells(recorded("sweep.csv"), self.scratch.read("new/sweep.csv"))

    def test_journals_merge(self) -> None:
        self.hooke("merge recorded/sweep --out new")
        self.assert_same_cells(recorded("sweep.csv"), self.scratch.read("new/sweep.csv"))

    def test_another_build_leaves_them_as_they_are(self) -> None:
        self.hooke(f"{SWEEP} --shard 2/2 --out recorded/sweep", (2,))
        name = "sweep/journal-2-of-2.jsonl"
        self.assertEqual(self.scratch.read(f"recorded/{name}"), recorded(name))


class Engines(Case):
    def assert_requested(self, name: str) -> None:
        self.assertEqual(self.scratch.read("request.json"), recorded(name))

    def test_a_program_is_asked_and_read_as_before(self) -> None:
        trajectory = self.hooke(f"simulate scenes/spring.toml {ENGINE}")
        self.assertEqual(trajectory, recorded("engine.csv"))
        self.assert_requested("request-spring.json")

    def test_it_may_decline_a_scene(self) -> None:
        self.hooke(f"simulate scenes/bodies.toml {ENGINE}", (3,))
        self.assert_requested("request-bodies.json")

    def test_it_is_not_given_what_it_would_ignore(self) -> None:
        for name in ("springs", "joints", "solids"):
            with self.subTest(name):
                self.hooke(f"simulate scenes/{name}.toml {ENGINE}", (3,))
                self.assertFalse((self.scratch.folder / "request.json").exists())


class Commands(Case):
    def test_every_flag_is_there(self) -> None:
        self.assert_kept(recorded("flags.txt").splitlines(), self.scratch.flags())

    def test_an_audit_has_its_keys(self) -> None:
        new = json.loads(self.hooke(AUDIT, (0, 1)))
        self.assert_kept(keys_of(json.loads(recorded("audit.json"))), keys_of(new))

    def test_a_comparison_has_its_columns(self) -> None:
        self.assert_same_cells(recorded("compare-columns.csv"), self.hooke(COMPARE).splitlines()[0])


class Library(unittest.TestCase):
    def test_programs_print_the_same(self) -> None:
        for program, name in [
            ("user_c", "user-c.txt"),
            ("user_c_with_released_header", "user-c.txt"),
            ("user_cpp", "user-cpp.txt"),
        ]:
            with self.subTest(program):
                printed = subprocess.check_output([PROGRAMS / program], encoding="utf-8")
                assert_alike(self, printed, recorded(name), SECOND_ORDER)
                if program == "user_cpp":  # which adds its joints after 11 lines
                    self.assertEqual(printed.splitlines()[:11], recorded(name).splitlines()[:11])

    def test_the_shared_library_has_every_c_function(self) -> None:
        header = (HERE / "programs/include/hooke/hooke.h").read_text(encoding="utf-8")
        functions = re.findall(r"^\w[\w *]* (hooke_\w+)\(", header, re.M)
        self.assertIn("hooke_world_step", functions)
        library = ctypes.CDLL(str(BUILD / "lib/package/libhooke.so.0"))
        self.assertEqual([name for name in functions if not hasattr(library, name)], [])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1] + sys.argv[2:])
