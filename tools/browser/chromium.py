"""Drives a headless Chromium through its DevTools protocol, over a pipe."""

import base64
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

PROGRAM = shutil.which("chromium")
KEY_CODES = {"Tab": 9, "Enter": 13, " ": 32, "End": 35, "Home": 36, "ArrowLeft": 37, "ArrowRight": 39, "ArrowDown": 40}


class Chromium:
    """One tab. `complaints` collects what its pages throw, and what the browser refuses them."""

    def __init__(self) -> None:
        self.home = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        flags = [
            "--headless", "--remote-debugging-pipe", f"--user-data-dir={self.home.name}", "--no-first-run",
            "--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update",
            "--disable-sync", "--hide-scrollbars", "--disable-lcd-text",
            *(["--no-sandbox"] if os.geteuid() == 0 else []),
        ]
        # It reads descriptor 3 and writes 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", str(PROGRAM), *flags, "about:blank"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0, env=os.environ | {"HOME": self.home.name})
        self.unread = b""
        self.count = 0
        self.events: list[str] = []
        self.complaints: list[str] = []
        self.session: dict[str, str] = {}
        tab = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = self.call("Target.attachToTarget", targetId=tab, flatten=True)
        for domain in ("Page", "Runtime", "Log"):
            self.call(f"{domain}.enable")

    def close(self) -> None:
        self.session = {}
        self.send("Browser.close")
        self.process.communicate()
        self.home.cleanup()

    def send(self, method: str, **params: Any) -> None:
        assert self.process.stdin
        self.count += 1
        message = {"id": self.count, "method": method, "params": params} | self.session
        self.process.stdin.write(json.dumps(message).encode() + b"\0")

    def receive(self) -> Any:
        assert self.process.stdout
        while b"\0" not in self.unread:
            more = self.process.stdout.read(1 << 20)
            if not more:
                raise RuntimeError("Chromium has stopped")
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        self.events.append(message.get("method"))
        if message.get("method") in ("Runtime.exceptionThrown", "Log.entryAdded"):
            self.complaints.append(json.dumps(message["params"]))
        return message

    def call(self, method: str, **params: Any) -> Any:
        self.send(method, **params)
        while (message := self.receive()).get("id") != self.count:
            pass
        if "error" in message:
            raise RuntimeError(f"{method}: {message['error']}")
        return message["result"]

    def open(self, page: Path, width: int = 1140, height: int = 900, scripts: bool = True, dark: bool = False) -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)
        self.call("Emulation.setScriptExecutionDisabled", value=not scripts)
        scheme = {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}
        self.call("Emulation.setEmulatedMedia", features=[scheme])
        self.events.clear()
        self.call("Page.navigate", url=page.resolve().as_uri())
        while "Page.loadEventFired" not in self.events:
            self.receive()

    def value(self, expression: str) -> Any:
        """`one` and `all` select elements, and `shown` those of them that are displayed."""
        helpers = """const one = (s) => document.querySelector(s), all = (s) => [...document.querySelectorAll(s)],
            shown = (s) => all(s).filter((e) => e.checkVisibility());"""
        reply = self.call(
            "Runtime.evaluate", expression=f"{{{helpers} {expression}}}", returnByValue=True, awaitPromise=True)
        if "exceptionDetails" in reply:
            raise RuntimeError(f"{expression}: {reply['result'].get('description')}")
        return reply["result"].get("value")

    def press(self, *keys: str) -> None:
        for key in keys:
            text = "\r" if key == "Enter" else key if len(key) == 1 else ""
            code = KEY_CODES.get(key, 0)
            for kind in ("keyDown", "keyUp"):
                self.call("Input.dispatchKeyEvent", type=kind, key=key, text=text, windowsVirtualKeyCode=code)

    def drag(self, selector: str, *across: float) -> None:
        """Presses, moves and lets go the mouse, at these shares of an element's width."""
        self.value(f"one('{selector}').scrollIntoView({{block: 'center'}})")
        box = self.value(f"one('{selector}').getBoundingClientRect().toJSON()")

        def mouse(kind: str, share: float, button: str = "left") -> None:
            x, y = box["x"] + share * box["width"], box["y"] + box["height"] / 2
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button=button, clickCount=1)

        mouse("mouseMoved", across[0], "none")
        mouse("mousePressed", across[0])
        for share in across[1:]:
            mouse("mouseMoved", share)
        mouse("mouseReleased", across[-1])

    def screenshot(self) -> bytes:
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])

    def pdf(self) -> bytes:
        return base64.b64decode(self.call("Page.printToPDF")["data"])
