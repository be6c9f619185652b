"""Edits a level through OpenXR, with poses that it sends to Monado's remote headset.

Usage: monado.py MAQUETTE PICTURE.png

It needs Monado 25, xdotool, ImageMagick and an X display with no window manager. Monado
takes poses on every interface, so run this in a network namespace of its own.
$MONADO_SERVICE is a command to use instead of `monado-service`.
"""

import math
import os
import re
import shlex
import socket
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

LEVEL = """(version: 2, workspace: Level, nodes: [
    (id: "1", name: "Yard"),
    (id: "2", name: "Cube", position: (0.0, 3.0, 0.5), kind: Mesh(source: Solid(Cube))),
])"""
# The wearer then stands at the origin, and faces the cube.
SCRIPT = """[
    CommandWith("view.set_camera", (
        target: (0, 3, 0.5), yaw: 0, pitch: 0.6, distance: 9, projection: Perspective,
    )),
    Command("vr.toggle"),
]"""
# Long enough for a few frames on a software adapter.
PAUSE = 2.0

Vector = tuple[float, float, float]


@dataclass
class Hand:
    """Its place is in OpenXR's space, which has Y up and -Z ahead."""

    at: Vector
    pitch: float = 0.0
    trigger: bool = False
    grip: bool = False
    back: bool = False

    def packed(self) -> bytes:
        """As Monado's `r_remote_controller_data`."""
        analogue = struct.pack("<3f20x", self.trigger, self.grip, self.grip)
        buttons = struct.pack("<x?4x?x?7x", True, self.back, self.trigger)
        return pose(self.at, self.pitch) + bytes(44) + analogue + buttons


def pose(at: Vector, pitch: float = 0.0) -> bytes:
    return struct.pack("<7f", math.sin(pitch / 2), 0, 0, math.cos(pitch / 2), *at)


def head() -> bytes:
    """Each eye sees further outwards than inwards, as in a real headset."""
    eyes = [((-0.9, 0.7), -0.032), ((-0.7, 0.9), 0.032)]
    views = (
        struct.pack("<4f", *sides, 0.75, -0.85) + pose((x, 0, 0)) + bytes(4)
        for sides, x in eyes
    )
    return b"".join(views) + pose((0, 1.6, 0), -0.3) + struct.pack("<?3x", True)


def xdotool(*arguments: str) -> str:
    command = ["xdotool", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout


def wait_for(what: str, condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(0.2)


def edit(level: Path, service: "subprocess.Popen[bytes]", picture: str) -> None:
    left, right = Hand((-0.3, 1.15, -0.45)), Hand((0.2, 1.2, -0.3), pitch=-0.3)
    headset = socket.create_connection(("127.0.0.1", 4242))

    def change(**fields: object) -> None:
        vars(right).update(fields)
        headset.sendall(b"mndrmt3\0" + head() + left.packed() + right.packed())
        time.sleep(PAUSE)

    def is_dirty() -> bool:
        return bool(xdotool("search", "--name", r"\* - Maquette"))

    def saved_position() -> list[float]:
        window = xdotool("search", "--name", " - Maquette").split()[0]
        xdotool("windowfocus", "--sync", window, "key", "Escape", "ctrl+s")
        time.sleep(PAUSE)
        wait_for("the save", lambda: not is_dirty())
        found = re.search(r"position: \((.*?)\)", level.read_text())
        assert found
        return [round(float(number), 2) for number in found[1].split(",")]

    wait_for("Monado's window", lambda: xdotool("search", "--name", "^Monado$"))
    monado = xdotool("search", "--name", "^Monado$").strip()
    xdotool("windowsize", monado, "1280", "720")
    for _ in range(5):
        change()
    change(trigger=True)
    change(trigger=False)
    subprocess.run(["import", "-window", monado, picture], check=True)
    assert not is_dirty()

    change(grip=True)
    change(at=(1.2, 1.7, -0.3))
    change(grip=False)
    assert saved_position() == [1.0, 3.0, 1.0], saved_position()
    print("a grab moved the cube with the hand")

    change(back=True, at=(0.2, 1.2, -0.3))
    assert saved_position() == [0.0, 3.0, 0.5], saved_position()
    print("B undid that")

    change(back=False, trigger=True)
    change(at=(1.2, 1.2, -0.3))
    change(trigger=False)
    assert saved_position() == [1.0, 3.0, 0.5], saved_position()
    print("the trigger dragged it over the floor")

    change(grip=True)
    change(at=(2.2, 1.2, -0.3))
    change(grip=False)
    change(grip=True)
    change(at=(3.2, 1.2, -0.3))
    service.kill()
    time.sleep(2 * PAUSE)
    assert saved_position() == [2.0, 3.0, 0.5], saved_position()
    print("losing the headset cancelled the drag, and kept the step before it")


def main(maquette: list[str], picture: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        level, script = Path(folder, "yard.level"), Path(folder, "enter.ron")
        level.write_text(LEVEL)
        script.write_text(SCRIPT)
        os.environ.update(
            MAQUETTE_DATA=folder,
            P_OVERRIDE_ACTIVE_CONFIG="remote",
            XRT_COMPOSITOR_FORCE_XCB="1",
            XRT_NO_STDIN="1",
        )
        command = shlex.split(os.environ.get("MONADO_SERVICE", "monado-service"))
        programs = [subprocess.Popen(command)]
        try:
            time.sleep(3 * PAUSE)
            programs.append(subprocess.Popen([*maquette, level, "--play", script]))
            edit(level, programs[0], picture)
        finally:
            for program in programs:
                program.kill()


main(shlex.split(sys.argv[1]), sys.argv[2])
