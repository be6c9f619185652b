"""Bakes the outpost on clusters that it starts on this machine, and times them. See `run`."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from distributed import Client

MAQUETTE, WORK = sys.argv[1], Path(sys.argv[2])
SAMPLES = os.environ.get("SAMPLES", "256")


def start_bake(name: str, *options: str) -> subprocess.Popen[str]:
    command = [
        MAQUETTE,
        "bake",
        "sample:outpost",
        "-o",
        f"{WORK / name}.level",
        "--json",
    ]
    samples = [] if "--samples" in options else ["--samples", SAMPLES]
    return subprocess.Popen(
        [*command, *samples, *options],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def seconds_of(bake: subprocess.Popen[str]) -> float:
    report, complaint = bake.communicate()
    assert bake.returncode == 0, complaint
    return float(json.loads(report)["seconds"])


def files_of(name: str) -> list[bytes]:
    return [path.read_bytes() for path in sorted(WORK.glob(f"{name}.bake*"))]


@contextmanager
def cluster(workers: int) -> Iterator[str]:
    command = [MAQUETTE, "cluster", "--workers", str(workers), "--port", "0"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as running:
        assert running.stdout
        try:
            yield running.stdout.readline().strip()
        finally:
            running.terminate()


def main() -> None:
    print(f"This machine alone: {seconds_of(start_bake('alone')):.1f} s")
    with cluster(1) as address:
        one = seconds_of(start_bake("one", "--cluster", address))
    with cluster(2) as address:
        two = seconds_of(start_bake("two", "--cluster", address))
        fixed = seconds_of(start_bake("least", "--cluster", address, "--samples", "2"))

        bake = start_bake("killed", "--cluster", address)
        with Client(address) as client:
            while not any(client.processing().values()):
                time.sleep(0.1)
            time.sleep(two / 4)
            assert bake.poll() is None, "the bake ended before a worker could be killed"
            os.kill(min(client.run(os.getpid).values()), signal.SIGKILL)
        killed = seconds_of(bake)
    print(f"One worker: {one:.1f} s. Two: {two:.1f} s, {one / two:.2f} times as fast")
    print(
        f"Two with almost nothing to trace: {fixed:.1f} s. With one killed: {killed:.1f} s"
    )

    # A socket that is bound and does not listen refuses every connection.
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        _, complaint = start_bake(
            "two", "--cluster", address, "--wait", "1"
        ).communicate()
    assert "does not answer" in complaint, complaint
    print(complaint.strip())

    assert files_of("alone")
    assert all(files_of(name) == files_of("alone") for name in ["one", "two", "killed"])
    print("All four bakes have the same bytes")


if __name__ == "__main__":
    main()
