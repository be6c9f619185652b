"""Compares what Maquette makes of SVG drawings with what rsvg-convert does.

Each drawing under a folder is drawn by rsvg-convert as it is, and again after Maquette has saved it
as a .prop and exported that as SVG. Maquette's viewport is compared with the first picture too.
Two pictures are the same if, over white, under 0.5% of their
pixels differ by more than 32 in any channel.

    python3 tests/peers/svg/compare.py target/release/maquette FOLDER [--keep DIR]

It needs rsvg-convert, NumPy and Pillow.
"""

import argparse
import subprocess
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from PIL import Image

MOST_DIFFERENCE = 32
MOST_SHARE = 0.005
TRIALS = ("round trip", "viewport")


def run(*command: str | Path) -> bool:
    try:
        return subprocess.run(command, capture_output=True, timeout=60, check=False).returncode == 0
    except subprocess.TimeoutExpired:
        return False


def over_white(file: Path) -> Image.Image:
    picture = Image.open(file).convert("RGBA")
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture)


def differing_share(first: Path, second: Path) -> float:
    a, b = (np.asarray(over_white(file), dtype=np.int16) for file in (first, second))
    if a.shape != b.shape:
        return 1.0
    return float((np.abs(a - b).max(axis=2) > MOST_DIFFERENCE).mean())


def try_drawing(program: Path, drawing: Path, stem: Path, trials: list[str]) -> dict[str, float] | None:
    """The share of pixels that differ in each trial, or None if rsvg-convert cannot draw it."""
    theirs, prop, back = (Path(f"{stem}.{end}") for end in ("theirs.png", "prop", "svg"))
    if not run("rsvg-convert", drawing, "-o", theirs):
        return None
    shares = dict.fromkeys(trials, 1.0)
    if not run(program, "convert", drawing, prop):
        return shares
    again, seen = Path(f"{stem}.again.png"), Path(f"{stem}.seen.png")
    if "round trip" in trials and run(program, "convert", prop, back) and run("rsvg-convert", back, "-o", again):
        shares["round trip"] = differing_share(theirs, again)
    size = "{}x{}".format(*Image.open(theirs).size)
    view = ("--page", "--size", size, "--background", "FFFFFF")
    if "viewport" in trials and run(program, "render", prop, "-o", seen, *view):
        shares["viewport"] = differing_share(theirs, seen)
    return shares


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("program", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--keep", type=Path, help="a folder to leave the files and pictures in")
    parser.add_argument("--only", choices=TRIALS)
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    trials = [options.only] if options.only else list(TRIALS)
    drawings = sorted(options.folder.rglob("*.svg"))
    names = [drawing.relative_to(options.folder).with_suffix("").as_posix() for drawing in drawings]

    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.jobs) as pool:
        out = options.keep or Path(scratch)
        out.mkdir(parents=True, exist_ok=True)
        jobs = [
            pool.submit(try_drawing, options.program, drawing, out / name.replace("/", "_"), trials)
            for drawing, name in zip(drawings, names, strict=True)
        ]
        results = [job.result() for job in jobs]

    same: Counter[str] = Counter()
    for name, shares in zip(names, results, strict=True):
        for trial, share in (shares or {}).items():
            if share < MOST_SHARE:
                same[trial] += 1
            else:
                print(f"{trial}: {name} differs in {share:.1%}")
    count = sum(shares is not None for shares in results)
    print(f"rsvg-convert draws {count} of {len(drawings)} drawings")
    for trial in trials:
        print(f"{trial}: {same[trial]} of {count} are the same, {same[trial] / count:.1%}")


if __name__ == "__main__":
    main()
