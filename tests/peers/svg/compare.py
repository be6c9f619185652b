"""Compares what Maquette makes of SVG drawings with what rsvg-convert and resvg do.

Each drawing under a folder is saved as a .prop. rsvg-convert draws the original and the SVG that is
exported from that .prop, and Maquette draws the .prop as its viewport does. Two pictures are the
same if, over white, under 0.5% of their pixels differ by more than 32 in any channel.

    python3 tests/peers/svg/compare.py target/release/maquette FOLDER [--zoom 2] [--keep DIR]

It needs rsvg-convert, NumPy and Pillow. With `--resvg PROGRAM` it also tells our faults from the
drawings on which the two other programs disagree.
"""

import argparse
import os
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

MOST_DIFFERENCE = 32
MOST_SHARE = 0.005

# Each trial compares two of a drawing's pictures.
TRIALS = {
    "round trip": ("rsvg", "again"),
    "viewport and rsvg-convert": ("rsvg", "viewport"),
    "viewport and resvg": ("resvg", "viewport"),
    "resvg and rsvg-convert": ("resvg", "rsvg"),
}


@dataclass
class Setup:
    program: Path
    rsvg: str
    resvg: Path | None
    zoom: str
    # The family that fontconfig gives rsvg-convert in place of a missing one.
    fallback: str


def run(*command: str | Path) -> bool:
    try:
        return (
            subprocess.run(
                command, capture_output=True, timeout=60, check=False
            ).returncode
            == 0
        )
    except subprocess.TimeoutExpired:
        return False


def over_white(file: Path) -> Image.Image:
    picture = Image.open(file).convert("RGBA")
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture)


def differing_share(first: Path, second: Path) -> float:
    if not (first.exists() and second.exists()):
        return 1.0
    a, b = (np.asarray(over_white(file), dtype=np.int16) for file in (first, second))
    if a.shape != b.shape:
        return 1.0
    return float((np.abs(a - b).max(axis=2) > MOST_DIFFERENCE).mean())


def try_drawing(setup: Setup, drawing: Path, stem: Path) -> dict[str, float] | None:
    """The share of pixels that differ in each trial, or None if rsvg-convert cannot draw it."""
    picture = {
        name: Path(f"{stem}.{name}.png") for pair in TRIALS.values() for name in pair
    }
    prop, back = Path(f"{stem}.prop"), Path(f"{stem}.svg")
    if not run(setup.rsvg, "-z", setup.zoom, drawing, "-o", picture["rsvg"]):
        return None
    if run(setup.program, "convert", drawing, prop):
        if run(setup.program, "convert", prop, back):
            run(setup.rsvg, "-z", setup.zoom, back, "-o", picture["again"])
        size = "{}x{}".format(*Image.open(picture["rsvg"]).size)
        view = ("--page", "--size", size, "--background", "FFFFFF")
        run(setup.program, "render", prop, "-o", picture["viewport"], *view)
    if setup.resvg:
        fonts = (
            "--serif-family",
            setup.fallback,
            "--sans-serif-family",
            setup.fallback,
        )
        # A folder with nothing in it keeps resvg from the linked files that the others refuse.
        files = ("--resources-dir", stem.parent)
        run(setup.resvg, "-z", setup.zoom, *fonts, *files, drawing, picture["resvg"])
    return {
        trial: differing_share(picture[a], picture[b])
        for trial, (a, b) in TRIALS.items()
        if setup.resvg or "resvg" not in (a, b)
    }


def report(title: str, shares: list[float]) -> None:
    same = sum(share < MOST_SHARE for share in shares)
    print(f"{title}: {same} of {len(shares)} are the same, {same / len(shares):.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--resvg", type=Path, help="the resvg program")
    parser.add_argument("--rsvg", default="rsvg-convert", help="librsvg's program")
    parser.add_argument("--zoom", default="1")
    parser.add_argument(
        "--keep", type=Path, help="an empty folder to leave the pictures in"
    )
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    # rsvg-convert takes `systemLanguage` from the locale, and the others assume English.
    os.environ["LANGUAGE"] = "en"
    fallback = subprocess.check_output(
        ["fc-match", "-f", "%{family[0]}", "sans-serif"], text=True
    )
    setup = Setup(options.program, options.rsvg, options.resvg, options.zoom, fallback)
    drawings = sorted(options.folder.rglob("*.svg"))
    names = [
        it.relative_to(options.folder).with_suffix("").as_posix() for it in drawings
    ]

    with (
        tempfile.TemporaryDirectory() as scratch,
        ThreadPoolExecutor(options.jobs) as pool,
    ):
        out = options.keep or Path(scratch)
        out.mkdir(parents=True, exist_ok=True)
        jobs = {
            name: pool.submit(try_drawing, setup, drawing, out / name.replace("/", "_"))
            for name, drawing in zip(names, drawings, strict=True)
        }
        results = {
            name: shares for name, job in jobs.items() if (shares := job.result())
        }

    for name, shares in results.items():
        for trial, share in shares.items():
            if share >= MOST_SHARE:
                print(f"{trial}: {name} differs in {share:.1%}")
    print(f"rsvg-convert draws {len(results)} of {len(drawings)} drawings")
    for trial in next(iter(results.values())):
        report(trial, [shares[trial] for shares in results.values()])
    if setup.resvg:
        agreed = [
            it for it in results.values() if it["resvg and rsvg-convert"] < MOST_SHARE
        ]
        trial = "viewport and rsvg-convert"
        report(f"{trial}, where resvg agrees", [shares[trial] for shares in agreed])


if __name__ == "__main__":
    main()
