"""Has two of Piper's voices speak 50 of the test sentences to `maquette ask`.

A recording works if it gives the same level and the same answer as its sentence does
when typed. Its time is that of the whole program, which also reads the model.

Usage: speech.py MAQUETTE TESTS CACHE [OFFSET]
An offset of 1 or 2 takes 50 other sentences.
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import wave
from pathlib import Path

from huggingface_hub import hf_hub_download
from piper import PiperVoice

VOICES = ["ljspeech", "john"]
COUNT = 50


def sentences(tests: Path, offset: int) -> list[str]:
    """An even sample of those that need no selection."""
    lines = (tests / "sentences.txt").read_text().splitlines()
    said = [line.split(" | ")[0] for line in lines if " | " in line and line[0] != "["]
    return [said[index * len(said) // COUNT + offset] for index in range(COUNT)]


def record(name: str, texts: list[str], cache: Path) -> list[Path]:
    stem = f"en/en_US/{name}/medium/en_US-{name}-medium.onnx"
    model, _ = (
        hf_hub_download("rhasspy/piper-voices", stem + ending, local_dir=cache)
        for ending in ["", ".json"]
    )
    voice = PiperVoice.load(model)
    files = [cache / f"{name} {text.strip('.?')}.wav" for text in texts]
    for text, file in zip(texts, files, strict=True):
        if not file.exists():
            with wave.open(str(file), "wb") as recording:
                voice.synthesize_wav(text, recording)
    return files


def ask(maquette: str, project: Path, *arguments: str) -> tuple[object, str, float]:
    """Returns what came of it, what the program said on the side, and its seconds."""
    output = project.parent / "out.level"
    output.unlink(missing_ok=True)
    command = [maquette, "ask", str(project / "outpost.level"), *arguments]
    start = time.perf_counter()
    run = subprocess.run(
        [*command, "-o", str(output)], capture_output=True, text=True, check=False
    )
    seconds = time.perf_counter() - start
    result = (
        None if run.returncode else (run.stdout.lower(), output.read_text().lower())
    )
    return result, run.stderr.strip(), seconds


def main(maquette: str, tests: Path, cache: Path, offset: int) -> None:
    texts = sentences(tests, offset)
    model = ["--model", str(cache / "whisper"), "--download-model"]
    with tempfile.TemporaryDirectory() as folder:
        project = Path(shutil.copytree(tests / "project", Path(folder) / "project"))
        level = project / "outpost.level"
        subprocess.run([maquette, "convert", "sample:outpost", level], check=True)
        tagged = '{"tag": Text("loot"), "has_inventory"'
        level.write_text(level.read_text().replace('{"has_inventory"', tagged))
        typed = [ask(maquette, project, text)[0] for text in texts]
        assert all(typed)
        for name in VOICES:
            files = record(name, texts, cache)
            # The first run may have to download the model.
            ask(maquette, project, "--speech", str(files[0]), *model)
            right, refused, ratios = 0, 0, []
            for text, file, expected in zip(texts, files, typed, strict=True):
                result, said, seconds = ask(
                    maquette, project, "--speech", str(file), *model
                )
                with wave.open(str(file)) as sound:
                    ratios.append(seconds * sound.getframerate() / sound.getnframes())
                right += result == expected
                refused += result is None
                if result != expected:
                    print(f"  {text} -> {said.removeprefix(f'error: {level}: ')}")
            print(
                f"{name}: {right} of {COUNT} work, {refused} are refused, and "
                f"{COUNT - right - refused} differ. They take a median of "
                f"{statistics.median(ratios):.2f} times their length, at most "
                f"{max(ratios):.2f}, and {sum(ratio > 2 for ratio in ratios)} over 2",
                flush=True,
            )


main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]), int([*sys.argv, "0"][4]))
