"""One call of the `hooke` program, which the package carries."""

import ctypes
import os
import re
import selectors
import shutil
import signal
import subprocess
import tempfile
import uuid
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from ._errors import Error, InputError, SolverError, warn
from ._host import Host
from ._scene import Scene, SceneText, is_list, number_text
from ._solver import Solver

PROGRAM = Path(__file__).with_name("hooke")

# These change what the program writes, which the package has to read.
_OWN_FLAGS = {"csv", "hash", "help", "json", "list", "out", "shard"}
_PR_SET_PDEATHSIG = 1
_end_with_parent = partial(ctypes.CDLL(None).prctl, _PR_SET_PDEATHSIG, int(signal.SIGTERM))


def as_argument(path: Any, what: str) -> str:
    if not isinstance(path, (str, os.PathLike)):
        raise InputError(f"expected {what}, but found {type(path).__name__}")
    text = os.fsdecode(path)
    return f"./{text}" if text.startswith("-") else text


@dataclass
class Output:
    text: str
    notes: list[str]
    said: str  # all of its standard error, as it was


class Call:
    """Owns the temporary files, and keeps their names out of all that the caller sees."""

    def __init__(self) -> None:
        # tempfile's own names have underscores, which summary.md would escape and so hide.
        self.folder = Path(tempfile.gettempdir(), f"hooke-{uuid.uuid4().hex}").absolute()
        self.folder.mkdir(mode=0o700)
        self.inputs: dict[str, bytes] = {}
        self._renamers: list[Callable[[str], str]] = []
        self._host: Host | None = None

    def __enter__(self) -> "Call":
        return self

    def __exit__(self, *_: object) -> None:
        if self._host:
            self._host.requests.close()
        shutil.rmtree(self.folder, ignore_errors=True)

    def write(self, name: str, data: bytes, with_places: Callable[[str, str], str]) -> str:
        """`with_places` takes a message and the file's path, and names the caller's data."""
        name = f"inputs/{name}"  # so that saving a report cannot replace the user's scene.toml
        if name in self.inputs:
            raise InputError(f"two scenes are called {Path(name).stem!r}")
        file = self.folder / name
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(data)
        self.inputs[name] = data
        self._renamers.append(lambda text: with_places(text, str(file)))
        return str(file)

    def scene(self, scene: Scene, name: str = "scene") -> str:
        if not isinstance(scene, Mapping):
            return as_argument(scene, "a scene, as a path or a dict")
        text = SceneText(scene, name)
        return self.write(f"{text.name}.toml", text.encoded(), text.with_places)

    def word(self, value: object) -> str:
        """A value as the command line takes it."""
        if isinstance(value, type) and issubclass(value, Solver):
            value = value()
        if isinstance(value, (str, os.PathLike)):
            return os.fsdecode(value)
        if text := number_text(value):
            return text
        if not isinstance(value, Solver):
            raise InputError(f"an option is a number, a string or a Solver, and not {value!r}")
        self._host = self._host or Host(self.folder / "solvers")
        manifest = self._host.add(value)
        pattern = re.compile(re.escape(str(manifest)) + r"(:\d+)?")
        self._renamers.append(partial(pattern.sub, manifest.stem))
        return str(manifest)

    @property
    def has_solvers(self) -> bool:
        return self._host is not None

    def renamed(self, text: str) -> str:
        for rename in self._renamers:
            text = rename(text)
        return text.replace(f"{self.folder}/", "")

    def _flags(self, options: Mapping[str, Any]) -> list[str]:
        words = []
        for key, given in options.items():
            if key in _OWN_FLAGS:
                raise InputError(f"{key}: this is no option in Python, where results are returned")
            flag = "--" + key.rstrip("_").replace("_", "-")
            if isinstance(given, Mapping):
                given = [f"{name}={self.word(value)}" for name, value in given.items()]
            for value in given if is_list(given) else [given]:
                if value is not None and value is not False:
                    words.append(flag if value is True else f"{flag}={self.word(value)}")
        return words

    def run(self, command: str, arguments: Iterable[str], options: Mapping[str, Any]) -> Output:
        words = [command, *arguments, *self._flags(options)]
        if self._host:
            # Runs take turns in this thread, where Ctrl-C can end one that hangs.
            if options.get("time_limit") is None:
                words.append("--time-limit=1e9")
            if options.get("jobs") is None and command != "simulate":
                words.append("--jobs=1")
        status, text, said = self._start_and_wait(words)
        lines = re.split(r"^hooke: ", self.renamed(said), flags=re.M)
        notes = [line.strip() for line in lines if line.strip() and not line.startswith("wrote ")]
        cause = notes.pop() if status not in (0, 1) and notes else ""
        for note in notes:
            if note.startswith("warning: "):
                warn(note.removeprefix("warning: "))
        if status == 2:
            raise InputError(cause.removesuffix("\nRun with --help for more information."))
        if status == 3:
            raise SolverError(cause)
        if status not in (0, 1):
            raise Error(f"{PROGRAM} ended with status {status}: {cause}")
        return Output(self.renamed(text), notes, said)

    def _start_and_wait(self, words: list[str]) -> tuple[int, str, str]:
        with (
            tempfile.TemporaryFile() as output,
            selectors.DefaultSelector() as ready,
            subprocess.Popen(
                [PROGRAM, *words],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.PIPE,
                preexec_fn=_end_with_parent,
            ) as child,
        ):
            try:
                errors = child.stderr.fileno() if child.stderr else -1
                ready.register(errors, selectors.EVENT_READ)
                if self._host:
                    ready.register(self._host.requests, selectors.EVENT_READ)
                said = bytearray()
                while True:
                    if self._host and all(key.fd != errors for key, _ in ready.select()):
                        self._host.serve_one()
                    elif block := os.read(errors, 1 << 16):
                        said += block
                    else:
                        break
                child.wait()
            finally:
                # On this signal it discards its unfinished files, and ends what it has started.
                child.terminate()
                child.wait()
            output.seek(0)
            return child.returncode, _decoded(output.read()), _decoded(said)


def _decoded(data: bytes | bytearray) -> str:
    return data.decode(errors="backslashreplace")
