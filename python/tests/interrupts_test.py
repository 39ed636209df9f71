"""Ctrl-C stops the work at once, and leaves no process and no file."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import hooke
import pytest
from common import oscillator

ENDLESS = oscillator(duration=1000, substeps=100_000)


def eventually(holds: Callable[[], object]) -> bool:
    deadline = time.monotonic() + 60
    while not holds() and time.monotonic() < deadline:
        time.sleep(0.01)
    return bool(holds())


def processes_using(folder: Path) -> list[str]:
    """Those of this test: each has its folder in its arguments."""
    found = []
    for file in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            if os.fsencode(folder.parent) in file.read_bytes():
                found.append(file.parent.name)
    return found


def interrupt_when(is_ready: Callable[[], object]) -> None:
    """As a notebook does it: the signal goes to Python alone."""

    def interrupt() -> None:
        eventually(is_ready)
        os.kill(os.getpid(), signal.SIGINT)

    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt, daemon=True).start()


def test_the_program_is_ended(scratch: Path) -> None:
    with pytest.raises(KeyboardInterrupt):
        interrupt_when(lambda: processes_using(scratch))
        hooke.simulate(ENDLESS)
    assert eventually(lambda: not processes_using(scratch))


def test_a_solver_that_hangs_is_ended(scratch: Path) -> None:
    started = []

    class Stuck(hooke.Solver):
        def step(self, model: hooke.Model, state: hooke.State, h: float) -> None:
            started.append(len(processes_using(scratch)))
            time.sleep(1000)

    with pytest.raises(KeyboardInterrupt):
        interrupt_when(lambda: started)
        hooke.validate(oscillator(), solver=Stuck)
    assert started[0] > 0 and eventually(lambda: not processes_using(scratch))


def test_the_program_does_not_outlive_python(scratch: Path) -> None:
    code = f"import hooke; hooke.simulate({ENDLESS})"
    environment = {**os.environ, "TMPDIR": str(Path.cwd())}
    with subprocess.Popen([sys.executable, "-B", "-c", code], env=environment) as child:
        had_started = eventually(lambda: processes_using(scratch))
        child.kill()
    assert had_started and eventually(lambda: not processes_using(scratch))


def test_a_world_stops_on_a_whole_frame_and_keeps_other_threads_out() -> None:
    scene = oscillator(substeps=1000)
    world, refusals = hooke.World(scene), []

    def is_stepping() -> bool:
        try:
            world.frame
        except RuntimeError as error:
            refusals.append(str(error))
        return bool(refusals)

    with pytest.raises(KeyboardInterrupt):
        interrupt_when(is_stepping)
        world.step(10**12)
    assert "another thread" in refusals[0]
    unbroken = hooke.World(scene)
    unbroken.step(world.frame)
    assert world.frame > 0 and world.state_hash() == unbroken.state_hash()
