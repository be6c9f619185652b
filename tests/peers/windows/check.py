"""Runs the Windows program under Wine, and compares what it writes with what the Linux one does.

Usage: check.py MAQUETTE.exe MAQUETTE

It needs Wine, whose command is taken from WINE if that is set. Rust programs need
bcryptprimitives.dll, which Wine 8.0 lacks. The Wine prefix is a
temporary one, in which D: and E: are two folders of the check's own.
"""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

OUTPUTS = [
    "build sample:outpost --target k1 -o outpost1.mod",
    "build sample:outpost --target k2 -o outpost2.mod",
    "build sample:valley --target k1 -o valley.mod",
    "build sample:level/one-room --target k1 -o room.mod",
    "convert sample:outpost outpost.level",
    "convert sample:outpost outpost.glb",
    "convert sample:courtyard courtyard.obj",
    "convert sample:lantern lantern.svg",
    "convert sample:cellar cellar.tmx",
]


class Machines:
    """The two programs, each with a folder of its own."""

    def __init__(self, exe: str, native: str, root: Path) -> None:
        self.wine = shlex.split(os.environ.get("WINE", "wine"))
        self.exe, self.native = os.path.abspath(exe), os.path.abspath(native)
        self.environment = os.environ | {
            "WINEPREFIX": str(root / "prefix"),
            "WINEDEBUG": "-all",
        }
        self.d, self.e, self.linux = root / "d", root / "e", root / "linux"
        self.linux.mkdir()
        subprocess.run([*self.wine, "wineboot"], env=self.environment, check=True)
        for drive in (self.d, self.e):
            drive.mkdir()
            (root / "prefix/dosdevices" / f"{drive.name}:").symlink_to(drive)

    def start(self, *command: str) -> subprocess.Popen[str]:
        pipe = subprocess.PIPE
        return subprocess.Popen(
            [*self.wine, *command],
            cwd=self.d,
            env=self.environment,
            text=True,
            stdin=pipe,
            stdout=pipe,
            stderr=subprocess.STDOUT,
        )

    def on_windows(self, *arguments: str, status: int = 0) -> str:
        process = self.start(self.exe, *arguments)
        printed = process.communicate()[0]
        assert process.returncode == status, (
            f"{arguments}: {process.returncode}: {printed}"
        )
        return printed

    def play(self, *steps: str) -> None:
        (self.d / "steps.ron").write_text(f"[{', '.join(steps)}]")
        self.on_windows("run", "steps.ron")


def outputs_are_the_same_bytes(machines: Machines) -> None:
    for line in OUTPUTS:
        machines.on_windows(*line.split())
        command = [machines.native, *line.split()]
        subprocess.run(command, cwd=machines.linux, check=True, capture_output=True)
    files = sorted(machines.linux.iterdir())
    differ = [
        it.name
        for it in files
        if it.read_bytes() != (machines.d / it.name).read_bytes()
    ]
    assert not differ, f"{differ} differ, of {len(files)} files"


def links_are_relative_on_one_drive_and_absolute_across_two(machines: Machines) -> None:
    (machines.d / "Game Art").mkdir()
    machines.on_windows("convert", "sample:courtyard", r"D:\Game Art\Yård.level")
    machines.on_windows("convert", "sample:courtyard", r"E:\far.level")
    machines.play(
        'CommandWith("file.open_path", "sample:level/one-room")',
        r'CommandWith("add.instance_of", "d:\\GAME ART\\yård.level")',
        r'CommandWith("add.instance_of", "E:\\far.level")',
        r'CommandWith("file.save_to", "D:\\linking.level")',
    )
    text = (machines.d / "linking.level").read_text().lower()
    assert '"game art/yård.level"' in text and '"e:/far.level"' in text, text[-400:]
    assert "missing_file" not in machines.on_windows("check", r"\\?\D:\linking.level")


def letter_case_does_not_hide_that_two_paths_are_one_file(machines: Machines) -> None:
    machines.on_windows("convert", "sample:hammer", "Hammer.svg")
    before = (machines.d / "Hammer.svg").read_bytes()
    machines.on_windows("convert", "Hammer.svg", "d:/HAMMER.SVG", status=2)
    assert (machines.d / "Hammer.svg").read_bytes() == before


def a_file_that_another_program_holds_is_kept_whole(machines: Machines) -> None:
    machines.on_windows("convert", "sample:hammer", "held.prop")
    before = (machines.d / "held.prop").read_bytes()
    holder = machines.start("cmd", "/c", "pause >> held.prop")
    while (machines.d / "held.prop").read_bytes() == before:
        time.sleep(0.1)
    held = (machines.d / "held.prop").read_bytes()
    assert "held.prop" in machines.on_windows(
        "convert", "sample:sword", "held.prop", status=2
    )
    assert (machines.d / "held.prop").read_bytes() == held
    assert not list(machines.d.glob(".maquette-*"))
    holder.communicate("\n")
    machines.on_windows("convert", "sample:sword", "held.prop")
    assert "Sword" in (machines.d / "held.prop").read_text()


CHECKS: list[Callable[[Machines], None]] = [
    outputs_are_the_same_bytes,
    links_are_relative_on_one_drive_and_absolute_across_two,
    letter_case_does_not_hide_that_two_paths_are_one_file,
    a_file_that_another_program_holds_is_kept_whole,
]


def main(exe: str, native: str) -> None:
    failures = 0
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as root:
        machines = Machines(exe, native, Path(root))
        for check in CHECKS:
            try:
                check(machines)
                print(f"ok: {check.__name__}")
            except AssertionError as failure:
                print(f"FAILED: {check.__name__}: {failure}")
                failures += 1
    sys.exit(min(failures, 1))


if __name__ == "__main__":
    main(*sys.argv[1:])
