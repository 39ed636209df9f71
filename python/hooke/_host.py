"""Lets the program run solvers that live in this process, as a notebook's classes do.

For each run the program starts a shell, in the folder of the solver's manifest. That shell leaves
the request in a file, says so on a named pipe, and waits on another until the reply is there.
"""

import json
import os
import re
import select
import uuid
from pathlib import Path
from typing import BinaryIO

from ._errors import InputError
from ._protocol import manifest_of, name_of, reply_to
from ._solver import Solver

_RELAY = (
    "cat >$$.json && mkfifo $$.done && exec 3<>$$.done && echo {name} $$ >requests"
    " && read -r done <&3 && exec <$$.csv && rm $$.csv && exec cat"
)


def _opened_at_once(path: str, flags: int) -> int:
    return os.open(path, flags | os.O_NONBLOCK)


class Host:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.solvers: dict[str, Solver] = {}
        folder.mkdir()
        os.mkfifo(folder / "requests")
        # Open for writing too, so that it never reaches its end.
        self.requests: BinaryIO = open(folder / "requests", "r+b", buffering=0)

    def add(self, solver: Solver) -> Path:
        """Returns its manifest."""
        name = name_of(solver)
        if not re.fullmatch(r"\w[\w.+-]{0,63}", name, re.ASCII):
            raise InputError(f"a solver's name must be 1 to 64 letters, digits and -_.+: {name!r}")
        if name in self.solvers:
            raise InputError(f"two solvers are called {name!r}; give each a `name` of its own")
        self.solvers[name] = solver
        # Its code may have changed unseen, so no sweep may take it for the one of an earlier call.
        command = f"{_RELAY.format(name=name)} # {uuid.uuid4()}"
        manifest = self.folder / f"{name}.toml"
        manifest.write_text(manifest_of(solver, command), encoding="utf-8")
        return manifest

    def serve_one(self) -> None:
        name, shell = self.requests.readline().decode().split()
        request_file, done_file = self.folder / f"{shell}.json", self.folder / f"{shell}.done"
        request = json.loads(request_file.read_bytes())
        request_file.unlink()
        try:
            done = open(done_file, "wb", buffering=0, opener=_opened_at_once)
        except OSError:
            return  # it has passed its time limit already
        finally:
            done_file.unlink()
        with done:
            gone = select.poll()
            gone.register(done, select.POLLERR)
            reply = reply_to(request, self.solvers[name], lambda: not gone.poll(0))
            (self.folder / f"{shell}.csv").write_text(reply, encoding="utf-8")
            try:
                done.write(b"\n")
            except BrokenPipeError:
                return  # likewise, and the program reports that
