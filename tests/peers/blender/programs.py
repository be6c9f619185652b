"""Starting and driving the two programs, each in a home folder of its own."""

import json
import os
import shlex
import signal
import socket
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent


def wait_for(condition: Callable[[], object], what: str, seconds: float = 90) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(0.05)


def xdotool(*words: object) -> str:
    return subprocess.check_output(["xdotool", *map(str, words)], text=True)


class Editor:
    """The real window. Edits go through its assistant's link, and the rest by keys."""

    def __init__(self, binary: str, work: Path) -> None:
        self.binary, self.work = binary, work
        self.level = work / "project" / "outpost.level"
        self.environment = os.environ | {
            "HOME": str(work / "home"),
            "XDG_RUNTIME_DIR": str(work / "home"),
            "MAQUETTE_DATA": str(work / "data"),
            # Debian's Blender takes the first Python on the path for its own.
            "PATH": "/usr/bin:/bin",
        }
        self.process: subprocess.Popen[bytes] | None = None

    def command_line(self, *words: object) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [self.binary, *map(str, words)],
            env=self.environment,
            capture_output=True,
            text=True,
            check=False,
        )

    def start(self) -> None:
        card = self.work / "data" / "assistant.json"
        card.unlink(missing_ok=True)
        self.process = subprocess.Popen(
            [self.binary, str(self.level)], env=self.environment
        )
        self.window = xdotool(
            "search", "--sync", "--onlyvisible", "--pid", self.process.pid
        ).split()[-1]
        xdotool("windowmove", self.window, 0, 0, "windowsize", self.window, 1280, 900)
        time.sleep(5)
        self.keys("Escape")
        self.choose("Allow an Assistant")
        self.keys("shift+Tab", "Return")
        wait_for(card.exists, "the assistant's link", 10)
        self.card = json.loads(card.read_text())

    def kill(self) -> None:
        if self.process:
            self.process.kill()
            self.process.wait()

    def keys(self, *keys: str) -> None:
        xdotool("mousemove", 640, 880, "windowfocus", self.window, "sleep", 0.2)
        for key in keys:
            xdotool("key", key, "sleep", 0.4)

    def choose(self, title: str) -> None:
        self.keys("ctrl+k")
        xdotool("type", title)
        time.sleep(1)
        self.keys("Return")

    def call(self, tool: str, **arguments: object) -> Any:
        """A tool's answer. It raises `RuntimeError` for a refusal."""
        with socket.create_connection(("127.0.0.1", self.card["port"])) as stream:
            request = json.dumps({"tool": tool, "arguments": arguments})
            stream.sendall(f"{self.card['secret']}\n{request}\n".encode())
            reply = json.load(stream.makefile())
        if "Err" in reply:
            raise RuntimeError(reply["Err"])
        return reply["Ok"]["Json"]

    def run(self, command: str, arguments: object = None, on: str | None = None) -> Any:
        """Runs a command, perhaps on the nodes that have a name."""
        if on is not None:
            self.call("run", command="select.named", arguments=[on])
        return self.call("run", command=command, arguments=arguments)

    def text(self) -> str:
        """Saves the level, and returns its file."""
        self.call("save")
        return self.level.read_text()


class Blender:
    """One that the editor starts, with `puppet.py` in it."""

    def __init__(self, program: str, work: Path) -> None:
        self.address = work / "puppet.socket"
        puppet = shlex.quote(str(HERE / "puppet.py"))
        is_python = "python" in Path(program).name
        program, address = shlex.quote(program), shlex.quote(str(self.address))
        window = f"--window-geometry 1280 0 1280 900 --python {puppet}"
        lines = [
            "#!/bin/sh",
            f"export PUPPET={address}",
            f'exec {program} -B {puppet} "$@"'
            if is_python
            else f'case "$*" in *--background*) exec {program} "$@";; esac',
            f'exec {program} {window} "$@"',
        ]
        self.wrapper = work / "blender"
        self.wrapper.write_text("\n".join(lines))
        self.wrapper.chmod(0o755)
        self.pid = 0

    def attach(self) -> None:
        wait_for(self.address.exists, "Blender")
        stream = socket.socket(socket.AF_UNIX)
        stream.connect(str(self.address))
        self.address.unlink()
        self.stream = stream.makefile("rw")
        self.pid = self.do("os.getpid()")

    def kill(self) -> None:
        if self.pid:
            os.kill(self.pid, signal.SIGKILL)
            self.pid = 0

    def begin(self, code: str) -> None:
        print(json.dumps(code), file=self.stream, flush=True)

    def end(self) -> Any:
        is_done, value = json.loads(self.stream.readline())
        if not is_done:
            raise RuntimeError(value)
        return value

    def do(self, code: str) -> Any:
        """Runs statements among the names of `puppet.py`, and returns the last one's value."""
        self.begin(code)
        return self.end()
