"""Renews docs/report.png: python3 tools/browser/readme_picture.py build/validation/cli/hooke"""

import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from chromium import Chromium

ROOT = Path(__file__).resolve().parents[2]
COMMAND = ["validate", "examples/scoreboard/double-pendulum.toml", "--substeps", "1"]
WIDTH = 1000
MOST_BYTES = 150_000


def main(program: Path) -> None:
    with tempfile.TemporaryDirectory() as folder, closing(Chromium()) as browser:
        subprocess.run([program.resolve(), *COMMAND, "--out", folder], cwd=ROOT, check=True)
        page = Path(folder) / "report.html"
        browser.open(page, WIDTH)
        browser.open(page, WIDTH, round(browser.value("one('.controls').getBoundingClientRect().bottom")) + 12)
        picture = browser.screenshot()
    if len(picture) > MOST_BYTES:
        sys.exit(f"the picture takes {len(picture)} bytes, and may take {MOST_BYTES}")
    (ROOT / "docs/report.png").write_bytes(picture)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
