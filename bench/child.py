"""What one run of a program costs."""

import os
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO


@dataclass(frozen=True)
class Cost:
    seconds: float  # of the processor
    megabytes: float  # at the peak


class ChildFailure(RuntimeError):
    def __init__(self, message: str, cost: Cost) -> None:
        super().__init__(message)
        self.cost = cost


def cost_of(words: Sequence[str | Path], folder: Path, output: IO[str] | None = None) -> Cost:
    """Runs it in that folder. What it prints goes to the file `output`, or nowhere."""
    with tempfile.TemporaryFile() as errors:
        child = subprocess.Popen(words, cwd=folder, stdout=output or subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        cost = Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)
        if child.returncode != 0:
            errors.seek(0)
            said = errors.read().decode(errors="replace")
            raise ChildFailure(f"{' '.join(map(str, words))} gave {child.returncode}: {said}", cost)
    return cost
