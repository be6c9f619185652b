"""Times `maquette compile` beside Beamdog's compiler, on the same scripts. `run` starts it."""

import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

from nwn.nwscript.comp import CompilationError, Compiler, Optimization

MAQUETTE, SOURCES = (Path(argument) for argument in sys.argv[1:])
# The corpus has few whole scripts, so each is compiled under several names, as many as a large mod has.
COPIES = 30


def beamdog(files: dict[str, bytes]) -> Compiler:
    return Compiler(
        lambda name: files.get(name.lower()),
        debug_info=False,
        optimizations={Optimization.DEAD_FUNCTIONS},
    )


def accepts(files: dict[str, bytes], script: Path) -> bool:
    try:
        beamdog(files).compile(script.stem)
    except CompilationError:
        return False
    return True


def main() -> None:
    folder = Path("scripts")
    for source in SOURCES.glob("k2*"):
        shutil.copytree(
            source, folder, dirs_exist_ok=True, copy_function=shutil.copyfile
        )
        folder.chmod(0o755)
    files = {path.name.lower(): path.read_bytes() for path in folder.glob("*.nss")}
    scripts: list[Path] = []
    for script in [
        path for path in sorted(folder.glob("*.nss")) if accepts(files, path)
    ]:
        for _ in range(COPIES):
            scripts.append(shutil.copyfile(script, folder / f"copy{len(scripts)}.nss"))
            files[scripts[-1].name] = script.read_bytes()

    ours, theirs = [], []
    for _ in range(3):
        start = time.perf_counter()
        subprocess.run([MAQUETTE, "compile", *scripts], check=True, capture_output=True)
        ours.append(time.perf_counter() - start)
        start, compiler = time.perf_counter(), beamdog(files)
        for script in scripts:
            script.with_suffix(".ncs").write_bytes(compiler.compile(script.stem)[0])
        theirs.append(time.perf_counter() - start)
    mine, peer = statistics.median(ours), statistics.median(theirs)
    print(
        f"{len(scripts)} scripts: Maquette {mine:.2f} s, Beamdog {peer:.2f} s, {peer / mine:.1f}x"
    )


main()
