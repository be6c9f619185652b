"""Measures each peer and then Maquette, and prints a Markdown table. See tests/peers/run."""

import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

CUBE = "kind: Mesh(source: Solid(Cube))"


def figure(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"


@dataclass
class Row:
    case: str
    peer: str
    theirs: float
    ours: float
    unit: str
    target: float
    # Whether the target is a factor that we must stay within, and not one that we must beat.
    is_limit: bool = False

    def __str__(self) -> str:
        ratio = self.ours / self.theirs if self.is_limit else self.theirs / self.ours
        is_met = ratio <= self.target if self.is_limit else ratio >= self.target
        found, wanted = (
            ("× as much", "at most") if self.is_limit else ("× less", "at least")
        )
        cells = [
            self.case,
            f"{self.peer}: {figure(self.theirs)} {self.unit}",
            f"{figure(self.ours)} {self.unit}",
            f"{figure(ratio)}{found}",
            f"{wanted} {self.target:g}×" + ("" if is_met else ", **missed**"),
        ]
        return "| " + " | ".join(cells) + " |"


def run(*command: str | Path) -> tuple[bytes, float]:
    """Returns what a command prints, and its peak resident memory in MiB.

    Each command has a home of its own, so that it starts with default settings.
    """
    print(*command, file=sys.stderr)
    with tempfile.TemporaryDirectory() as home:
        folders = ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "MAQUETTE_DATA")
        environment = os.environ | dict.fromkeys(folders, home)
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, env=environment
        ) as process:
            assert process.stdout
            printed = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command[0]} failed")
    return printed, usage.ru_maxrss / 1024


def medians(printed: bytes) -> dict[str, float]:
    return {case["name"]: case["median_ms"] for case in json.loads(printed)["cases"]}


def frame_rows(maquette: str, egui: str) -> list[Row]:
    theirs = medians(run(egui)[0])
    beside_egui = [
        ("Hover, full editor screen", "hover@100000", 107),
        ("Drag one of 100,000 shapes", "drag-2d@100000", 433),
    ]
    beside_floor = [
        ("Zoom, 100,000 shapes in view", "zoom-2d@100000", 0.25),
        ("Zoom, a map of a million cells", "redraw-map@1024000", 0.15),
        ("Orbit, 10M triangles in view", "orbit-3d@50000", 0.6),
        ("Open 100,000 nodes", "open@100000", 3),
    ]
    names = [name for _, name, _ in beside_egui + beside_floor]
    report, _ = run(maquette, "bench", "--json", "floor@5000", *names)
    print(f"On {json.loads(report)['adapter']}.\n")
    ours = medians(report)
    return [
        Row(case, "egui", theirs[name], ours[name], "ms", by)
        for case, name, by in beside_egui
    ] + [
        Row(case, "The floor", ours["floor@5000"], ours[name], "ms", by, True)
        for case, name, by in beside_floor
    ]


def watch(*arguments: str | Path) -> Any:
    script = Path(__file__).with_name("screen_latency.py")
    seen = json.loads(run(sys.executable, script, *arguments)[0])
    print(seen, file=sys.stderr)
    if not seen["samples"]:
        sys.exit("the pan did not reach the screen")
    return seen


def screen_rows(maquette: str, corpus: Path) -> list[Row]:
    model, tiles = corpus / "obj/dungeon.obj", corpus / "tiled/examples/desert.tmx"
    framing = Path(__file__).with_name("frame.py")
    with tempfile.TemporaryDirectory() as cache:
        ours = ["--", "env", f"MESA_SHADER_CACHE_DIR={cache}", maquette]
        first, solid, flat = (
            watch(*ours, model),
            watch(*ours, model),
            watch(*ours, tiles),
        )
    blender = watch(
        "--hold", "shift", "--", "blender", "--python", framing, "--", model
    )
    tiled = watch("--", "tiled", tiles)
    pan, ready, memory = "drag_ms_median", "ready_s", "resident_mib"
    return [
        Row("3D pan, input to screen", "Blender", blender[pan], solid[pan], "ms", 35),
        Row("2D pan, input to screen", "Tiled", tiled[pan], flat[pan], "ms", 1, True),
        Row(
            "Start to a drawn document",
            "Blender",
            blender[ready],
            solid[ready],
            "s",
            25,
        ),
        Row(
            "The first start", "A later one", solid[ready], first[ready], "s", 1.5, True
        ),
        Row("Memory with a model", "Blender", blender[memory], solid[memory], "MiB", 2),
        Row(
            "Memory with a map", "Tiled", tiled[memory], flat[memory], "MiB", 1.3, True
        ),
    ]


def write_level(path: Path, nodes: int) -> None:
    with path.open("w") as file:
        file.write("(version: 1, workspace: Level, nodes: [\n")
        for index in range(nodes):
            place = f"order: {index}, position: ({index % 400}, {index // 400}, 0)"
            file.write(
                f'(id: "{index + 2:x}", name: "Cube {index}", {place}, {CUBE}),\n'
            )
        file.write("])\n")


def file_rows(maquette: str) -> list[Row]:
    times = medians(run(maquette, "bench", "--json", "open", "save")[0])
    peaks = []
    with tempfile.TemporaryDirectory() as folder:
        for nodes in (1, 10_000, 100_000):
            write_level(Path(folder, "in.level"), nodes)
            peaks.append(
                run(maquette, "convert", f"{folder}/in.level", f"{folder}/out.level")[1]
            )
    # A level of one node stands for what the program takes by itself.
    base, low, high = peaks
    cases = [
        ("Open ten times the nodes", times["open@10000"], times["open@100000"], "ms"),
        ("Save ten times the nodes", times["save@10000"], times["save@100000"], "ms"),
        ("Memory to read and write them", low - base, high - base, "MiB"),
    ]
    return [
        Row(case, "10,000", few, many, unit, 12, True)
        for case, few, many, unit in cases
    ]


def main(maquette: str, egui: str, corpus: str) -> None:
    rows = frame_rows(maquette, egui)
    rows += screen_rows(maquette, Path(corpus))
    rows += file_rows(maquette)
    print(
        "| Case | Peer | Maquette | Ratio | Target |\n| --- | --- | ---: | ---: | --- |"
    )
    print(*rows, sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
