"""The code of docs/python.md runs, in order, and prints what its comments say."""

import re
import sys
from pathlib import Path
from typing import Any

import pytest
from common import EXAMPLES, ROOT

sys.path.append(str(ROOT / "tools/manual"))
from pages import read_page


@pytest.mark.filterwarnings("ignore::hooke.SceneWarning")
def test_the_guide(capsys: pytest.CaptureFixture[str]) -> None:
    Path("examples").symlink_to(EXAMPLES)
    blocks = [c.lines for c in read_page(ROOT / "docs/python.md").code if c.language == "python"]
    assert len(blocks) >= 4
    names: dict[str, Any] = {"__name__": "__main__"}
    for code in map("\n".join, blocks):
        exec(code, names)
        quoted = re.findall(r"^print\(.*\)  # (.*)", code, re.M)
        assert capsys.readouterr().out.splitlines() == quoted
    names["test_the_pendulum_is_accurate"]()
