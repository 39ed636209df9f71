"""Runs a judge, the program that prints the suite's checks. judge/main.cpp gives its arguments."""

import resource
import subprocess
from dataclasses import dataclass
from pathlib import Path

from catalogue import Fault
from verdict import Check, Outcome

CASES_BEFORE_LOOKING = 4  # with --first; each start of the judge lists the whole suite


@dataclass
class Report:
    exit_status: int
    log: str
    checks: list[Check]
    scene_words: dict[str, set[str]]  # of each case

    def with_status(self, status: str) -> list[Check]:
        return [check for check in self.checks if check.status == status]


@dataclass(frozen=True)
class Judge:
    program: Path
    saved_runs: Path
    path: str  # the library's: `automatic` or `portable`

    def run(
        self, reuse: str, globs: list[str], threads: int = 1, seconds: int | None = None
    ) -> Report:
        """The limit is on processor time, so a busy machine changes no verdict."""
        with subprocess.Popen(
            [self.program, self.saved_runs, reuse, self.path, str(threads), *globs],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        ) as process:
            if seconds is not None:
                resource.prlimit(process.pid, resource.RLIMIT_CORE, (0, 0))
                resource.prlimit(process.pid, resource.RLIMIT_CPU, (seconds, 2 * seconds))
            printed, log = process.communicate()
        report = Report(process.returncode, log.strip(), [], {})
        # What follows the last line end was cut off by a crash.
        for line in printed.split("\n")[:-1]:
            cells = line.split("\t")
            if cells[0] == "words":
                report.scene_words[cells[1]] = set(cells[2].split())
            else:
                report.checks.append(Check(*cells))
        return report

    def try_fault(self, fault: Fault, control: Report, seconds: int, first: bool) -> Outcome:
        """Runs the cases whose scenes have a word that the fault needs, and those with no scene."""
        cases = [
            case
            for case, words in control.scene_words.items()
            if not fault.needs or not words or words.intersection(fault.needs)
        ]
        reuse = "exact" if fault.in_both_solvers else "all"
        at_once = CASES_BEFORE_LOOKING if first else len(control.scene_words)
        outcome = Outcome(fault, [], 0)
        for start in range(0, len(cases), at_once):
            report = self.run(reuse, cases[start : start + at_once], seconds=seconds)
            failures = outcome.failures + report.with_status("fail")
            outcome = Outcome(fault, failures, report.exit_status, report.log)
            if report.exit_status != 0 or outcome.catches:
                break
        return outcome
