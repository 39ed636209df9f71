"""What the checks that failed say about a fault."""

import signal
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from catalogue import Fault


class Check(NamedTuple):
    """A line of the judge's output."""

    status: str
    id: str
    measured: str
    bound: str
    unit: str
    held_to: str  # `theory`, or `reference` for a comparison of the two solvers

    @property
    def case(self) -> str:
        return "/".join(self.id.split("/")[:2])


class Verdict(StrEnum):
    CAUGHT = "caught"
    CRASHED = "crashed"
    TIMED_OUT = "timed out"
    SURVIVED = "SURVIVED"
    NOT_PLANTED = "not planted"


def table_line(fault: str, verdict: str, checks: str, example: str) -> str:
    return f"{fault:<42} {verdict:<9} {checks:>6}  {example}"


@dataclass
class Outcome:
    fault: Fault
    failures: list[Check]
    exit_status: int | None  # the judge's, or None if it could not be built
    log: str = ""

    @property
    def catches(self) -> list[Check]:
        """For a fault in both solvers, only what failed in a case where the two agree."""
        if not self.fault.in_both_solvers:
            return self.failures
        disagreeing = {check.case for check in self.failures if check.held_to == "reference"}
        return [check for check in self.failures if check.case not in disagreeing]

    @property
    def verdict(self) -> Verdict:
        if self.exit_status is None:
            return Verdict.NOT_PLANTED
        if self.exit_status == -signal.SIGXCPU:
            return Verdict.TIMED_OUT
        if self.exit_status != 0:
            return Verdict.CRASHED
        return Verdict.CAUGHT if self.catches else Verdict.SURVIVED

    def table_row(self) -> str:
        """Names the first catch, and prefers one that rests on theory."""
        catches = self.catches
        by_theory = [
            check
            for check in catches
            if check.held_to == "theory" and not check.id.endswith("/completes")
        ]
        example = (by_theory or catches)[0].id if catches else ""
        return table_line(self.fault.name, self.verdict, str(len(catches)), example)


def failures_table(outcomes: list[Outcome]) -> str:
    rows = [["fault", "verdict", "role", "check", "measured", "bound", "unit", "held to"]]
    for outcome in outcomes:
        start, catches = [outcome.fault.name, outcome.verdict], outcome.catches
        rows += [
            [*start, "catches" if check in catches else "discounted", *check[1:]]
            for check in outcome.failures
        ] or [start + [""] * 6]
    return "".join("\t".join(row) + "\n" for row in rows)


def summary(outcomes: list[Outcome]) -> str:
    count = [outcome.verdict for outcome in outcomes].count
    in_both = sum(o.verdict == Verdict.CAUGHT and o.fault.in_both_solvers for o in outcomes)
    return (
        f"{len(outcomes)} faults: {count(Verdict.CAUGHT)} caught by checks "
        f"({in_both} of them in both solvers), {count(Verdict.CRASHED)} crashed, "
        f"{count(Verdict.TIMED_OUT)} timed out, {count(Verdict.SURVIVED)} survived"
    )
