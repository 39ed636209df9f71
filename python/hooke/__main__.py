"""The `hooke` command."""

import os
import signal
import sys
from typing import NoReturn

from ._program import PROGRAM


def main() -> NoReturn:
    # Python ignores these, and the program would hand that on to the engines that it starts.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(PROGRAM, ["hooke", *sys.argv[1:]])


if __name__ == "__main__":
    main()
