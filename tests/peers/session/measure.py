"""Tries live sessions with real processes: over a bad link, with many guests, and with speech.

Usage: measure.py MAQUETTE kills|crowd|voice

Everything stays on the loopback interface. `voice` needs a build with that feature, PulseAudio with
ALSA's plugin for it, espeak-ng, Xvfb, and PyPI's numpy and pystoi.
"""

import heapq
import math
import os
import random
import select
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import ExitStack
from pathlib import Path

DELAY = 0.1
LOSS = 0.05
RATE = 48_000
WORDS = "Move the crate to the door, and then we can try the stairs again from the other side."

Address = tuple[str, int]
Process = subprocess.Popen[str]


class BadLink(threading.Thread):
    """Passes UDP to and from a port, late in each direction, and drops some of it."""

    def __init__(self, port: int) -> None:
        super().__init__(daemon=True)
        self.target = ("127.0.0.1", port)
        self.front = self.bound()
        self.start()

    @staticmethod
    def bound() -> socket.socket:
        opened = socket.socket(type=socket.SOCK_DGRAM)
        opened.bind(("127.0.0.1", 0))
        return opened

    def run(self) -> None:
        backs: dict[Address, socket.socket] = {}
        due: list[tuple[float, bytes, socket.socket, Address]] = []
        while True:
            wait = max(due[0][0] - time.monotonic(), 0) if due else 1
            for ready in select.select([self.front, *backs.values()], [], [], wait)[0]:
                packet, sender = ready.recvfrom(2048)
                if ready is not self.front:
                    way = (
                        self.front,
                        next(guest for guest in backs if backs[guest] is ready),
                    )
                else:
                    backs[sender] = backs.get(sender) or self.bound()
                    way = (backs[sender], self.target)
                if random.random() >= LOSS:
                    arrival = time.monotonic() + DELAY + random.random() * 0.002
                    heapq.heappush(due, (arrival, packet, *way))
            while due and due[0][0] <= time.monotonic():
                _, packet, outlet, receiver = heapq.heappop(due)
                outlet.sendto(packet, receiver)


class Stage:
    """A folder with a level in it, and the processes that work on that."""

    def __init__(self, program: str, stack: ExitStack) -> None:
        self.program, self.stack = program, stack
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.level = self.folder / "a.level"
        subprocess.run([program, "convert", "sample:outpost", self.level], check=True)

    def start(self, command: list[str], **variables: str) -> Process:
        environment = (
            os.environ | {"MAQUETTE_DATA": str(self.folder / "data")} | variables
        )
        pipe = subprocess.PIPE
        process = subprocess.Popen(
            command,
            cwd=self.folder,
            env=environment,
            text=True,
            stdout=pipe,
            stderr=pipe,
        )
        self.stack.callback(process.kill)
        return process

    def serve(self) -> tuple[Process, str]:
        server = self.start([self.program, "serve", str(self.level)])
        assert server.stdout
        return server, server.stdout.readline().strip()

    def script(self, name: str, steps: list[str]) -> str:
        (self.folder / f"{name}.ron").write_text(f"[{', '.join(steps)}]")
        return f"{name}.ron"

    def guest(self, invitation: str, name: str, moves: int = 0) -> Process:
        """Starts a guest who adds a cube of this name, and moves it so many times."""
        steps = [
            'Command("add.cube")',
            f'CommandWith("edit.set_field", ("name", Text("{name}")))',
        ]
        steps += [
            f'CommandWith("edit.set_field", ("position.x", Number({x})))'
            for x in range(moves)
        ]
        return self.start(
            [self.program, "run", self.script(name, steps), "--join", invitation]
        )

    def lacks(self, names: list[str]) -> list[str]:
        text = self.level.read_text()
        return [name for name in names if f'name: "{name}"' not in text]


def kills(stage: Stage) -> bool:
    server, invitation = stage.serve()
    address = invitation.split("/")[2]
    link = BadLink(int(address.split(":")[1]))
    invitation = invitation.replace(address, f"127.0.0.1:{link.front.getsockname()[1]}")
    acknowledged, killed = [], 0
    for turn in range(8):
        names = [f"turn-{turn}-{index}" for index in range(4)]
        guests = [stage.guest(invitation, name, 20) for name in names]
        time.sleep(random.uniform(1, 4))
        killed += guests[0].poll() is None
        guests[0].kill()
        server.kill()
        server.wait()
        server, _ = stage.serve()
        acknowledged += [
            name for name, guest in zip(names, guests) if guest.wait() == 0
        ]
    server.kill()
    server.wait()
    stage.serve()
    lost = stage.lacks(acknowledged)
    print(
        f"9 hosts and {killed} guests killed; {len(acknowledged)} guests finished; lost: {lost}"
    )
    subprocess.run([stage.program, "check", stage.level], check=True)
    return not lost


def crowd(stage: Stage) -> bool:
    (server, invitation), moves = stage.serve(), 200
    names = [f"guest-{index}" for index in range(32)]
    statuses = [
        guest.wait() for guest in [stage.guest(invitation, it, moves) for it in names]
    ]
    server.kill()
    usage = os.wait4(server.pid, 0)[2]
    assert server.stderr
    present = most = 0
    for line in server.stderr:
        present += line.endswith("joined\n") - line.endswith("left\n")
        most = max(most, present)
    seconds, edits = usage.ru_utime + usage.ru_stime, len(names) * (moves + 2)
    print(
        f"{most} guests at once, {edits} edits: {seconds:.1f} s of the host's CPU",
        end=" ",
    )
    print(
        f"({seconds / edits * 1000:.2f} ms an edit), and {usage.ru_maxrss // 1024} MiB"
    )
    return not any(statuses) and not stage.lacks(names)


class Recording(threading.Thread):
    """What a sink plays, and the time at which its first sample came."""

    def __init__(self, recorder: Process) -> None:
        super().__init__(daemon=True)
        assert recorder.stdout
        self.source, self.samples, self.began = (
            recorder.stdout.fileno(),
            bytearray(),
            math.inf,
        )
        self.start()

    def run(self) -> None:
        while block := os.read(self.source, 1 << 16):
            self.samples += block
            self.began = min(
                self.began, time.monotonic() - len(self.samples) / 2 / RATE
            )


def start_sound_server(stage: Stage, name: str) -> dict[str, str]:
    """Returns the environment for a PulseAudio whose microphone and speaker are null devices."""
    home = stage.folder / name
    home.mkdir()
    sink = f"load-module module-null-sink rate={RATE} norewinds=1 sink_name="
    lines = [
        f"load-module module-native-protocol-unix socket={home}/socket auth-anonymous=1",
        f"{sink}speaker",
        f"{sink}microphone",
        "set-default-sink speaker",
        "set-default-source microphone.monitor",
    ]
    (home / ".asoundrc").write_text("pcm.!default { type pulse }")
    (home / "start.pa").write_text("\n".join(lines))
    sound = dict.fromkeys(["HOME", "XDG_RUNTIME_DIR"], str(home))
    stage.start(
        ["pulseaudio", "-n", "--exit-idle-time=-1", "-F", f"{home}/start.pa"], **sound
    )
    return sound | {"PULSE_SERVER": f"unix:{home}/socket"}


def voice(stage: Stage) -> bool:
    import numpy
    from pystoi import stoi

    talker, listener = (
        start_sound_server(stage, name) for name in ("talker", "listener")
    )
    screen = stage.start(["Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24"])
    assert screen.stdout
    display = ":" + screen.stdout.readline().strip()

    _, invitation = stage.serve()
    (stage.folder / "data/settings.ron").write_text("(open_microphone: true)")
    script = stage.script("talk", ['Command("session.voice")'])
    for sound in (talker, listener):
        window = [stage.program, "--join", invitation, "--play", script]
        stage.start(window, DISPLAY=display, **sound)
    time.sleep(20)

    record = [
        "parec",
        "--format=s16le",
        "--channels=1",
        f"--rate={RATE}",
        "--latency-msec=5",
    ]
    ends = [
        Recording(stage.start([*record, "-d", f"{device}.monitor"], **sound))
        for device, sound in [("microphone", talker), ("speaker", listener)]
    ]
    stage.start(["espeak-ng", "-s", "150", "-w", "words.wav", WORDS], **talker).wait()
    time.sleep(2)
    stage.start(["paplay", "-d", "microphone", "words.wav"], **talker).wait()
    time.sleep(1)

    said, heard = (numpy.frombuffer(bytes(end.samples), "<i2") / 32768 for end in ends)
    size = len(said) + len(heard)
    spectrum = numpy.fft.rfft(abs(heard), size) * numpy.fft.rfft(abs(said), size).conj()
    lag = int(numpy.fft.irfft(spectrum, size)[:RATE].argmax())
    delay, length = (
        lag / RATE + ends[1].began - ends[0].began,
        min(len(said), len(heard) - lag),
    )
    clarity = float(stoi(said[:length], heard[lag : lag + length], RATE))
    print(
        f"heard after {delay * 1000:.0f} ms, with an intelligibility (STOI) of {clarity:.2f}"
    )
    return delay < 0.15 and clarity > 0.8


def main() -> None:
    program, name = sys.argv[1:]
    with ExitStack() as stack:
        stage = Stage(str(Path(shutil.which(program) or program).resolve()), stack)
        sys.exit(
            0 if {"kills": kills, "crowd": crowd, "voice": voice}[name](stage) else 1
        )


if __name__ == "__main__":
    main()
