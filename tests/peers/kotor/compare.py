"""Compares Maquette with PyKotor, as a reader and for speed. `run` starts it."""

import json
import logging
import math
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from pykotor.common.misc import Game
from pykotor.resource.formats.bif import read_bif
from pykotor.resource.formats.bwm import bytes_bwm, read_bwm
from pykotor.resource.formats.erf import read_erf
from pykotor.resource.formats.gff import read_gff
from pykotor.resource.formats.key import read_key
from pykotor.resource.formats.lyt import read_lyt
from pykotor.resource.formats.mdl import read_mdl
from pykotor.resource.formats.rim import read_rim
from pykotor.resource.formats.tlk import read_tlk
from pykotor.resource.formats.tpc import TPCTextureFormat, TPCTGAReader, read_tpc
from pykotor.resource.formats.twoda import read_2da
from pykotor.resource.formats.vis import read_vis
from pykotor.tools.indoormap import build_mod_from_indoor_file

PEER, CORPUS, PLAN = (Path(argument) for argument in sys.argv[1:])
# These are read only along with another file, or are not the game's.
COMPANIONS = {".mdx", ".bif", ".txi", ".png", ".json", ".indoor"}
# Neither side reads these as values.
TEXTS_AND_SCRIPTS = {".md", ".ini", ".nss", ".ncs"}


def ours(*arguments: str | Path) -> Any:
    done = subprocess.run([PEER, *arguments], check=True, stdout=subprocess.PIPE)
    return json.loads(done.stdout or "null")


def of_struct(struct: Any) -> list[Any]:
    fields = []
    for label, kind, value in struct:
        convert: dict[str, Callable[[Any], Any]] = {
            "Struct": of_struct,
            "List": lambda items: [of_struct(item) for item in items],
            "LocalizedString": lambda string: [
                string.stringref,
                [[2 * language + gender, text] for language, gender, text in string],
            ],
            "ResRef": str,
            "Binary": list,
            "Vector3": list,
            "Vector4": list,
        }
        fields.append([label, convert.get(kind.name, lambda same: same)(value)])
    return [struct.struct_id, fields]


def of_model(path: Path) -> list[Any]:
    model = read_mdl(path, source_ext=path.with_suffix(".mdx"))

    def parts(node: Any) -> Iterator[list[Any]]:
        mesh = node.mesh and [
            len(node.mesh.faces),
            [list(position) for position in node.mesh.vertex_positions],
            [list(uv) for uv in node.mesh.vertex_uv1 or []],
        ]
        yield [node.name, list(node.position), mesh]
        for child in node.children:
            yield from parts(child)

    return [
        list(parts(model.root)),
        [[clip.name, clip.anim_length] for clip in model.anims],
    ]


def of_key(path: Path) -> list[Any]:
    key = read_key(path)
    sums = {}
    for number, bif in enumerate(key.bif_entries):
        file = path.parent / bif.filename.replace("\\", "/")
        if file.exists():
            for index, resource in enumerate(read_bif(file).resources):
                sums[number << 20 | index] = sum(resource.data)
    return [
        [
            str(entry.resref).lower(),
            entry.restype.type_id,
            entry.resource_id,
            sums.get(entry.resource_id),
        ]
        for entry in key.key_entries
    ]


def with_pool_size(table: bytes) -> bytes:
    """Some tools leave a 2DA's pool size at 0, and PyKotor then reads every cell as empty."""
    at = table.index(0)
    columns, rows = (
        table[:at].count(b"\t"),
        int.from_bytes(table[at + 1 : at + 5], "little"),
    )
    at += 5
    for _ in range(rows):
        at = table.index(b"\t", at) + 1
    at += 2 * rows * columns
    return table[:at] + (len(table) - at - 2).to_bytes(2, "little") + table[at + 2 :]


def theirs(path: Path) -> Any:
    match path.suffix:
        case ".mod" | ".erf" | ".rim":
            archive = read_rim(path) if path.suffix == ".rim" else read_erf(path)
            return [
                [str(r.resref).lower(), r.restype.type_id, len(r.data), sum(r.data)]
                for r in archive
            ]
        case ".wok":
            return [
                [
                    [list(f.v1), list(f.v2), list(f.v3)],
                    f.material.value,
                    [f.trans1, f.trans2, f.trans3],
                ]
                for f in read_bwm(path).faces
            ]
        case ".mdl":
            return of_model(path)
        case ".lyt":
            return [
                [room.model.lower(), list(room.position)]
                for room in read_lyt(path).rooms
            ]
        case ".vis":
            return {room: sorted(seen) for room, seen in read_vis(path)}
        case ".2da":
            table = read_2da(with_pool_size(path.read_bytes()))
            columns = table.get_headers()
            return [
                columns,
                [[row.get_string(column) for column in columns] for row in table],
            ]
        case ".tlk":
            return [entry.text for _, entry in read_tlk(path)]
        case ".key":
            return of_key(path)
        case ".tga":
            # It takes a file of under 100 bytes for no picture, unless it is told the format.
            picture = TPCTGAReader(path).load()
            picture.convert(TPCTextureFormat.RGBA)
            return [list(picture.dimensions()), sum(picture.get(0, 0).data)]
        case ".tpc":
            return list(read_tpc(path).dimensions())
        case _:
            return of_struct(read_gff(path).root)


def differences(a: Any, b: Any, place: str = "") -> Iterator[str]:
    if isinstance(a, list) and isinstance(b, list) and len(a) == len(b):
        for index, (left, right) in enumerate(zip(a, b, strict=True)):
            is_field = (
                isinstance(left, list) and len(left) == 2 and isinstance(left[0], str)
            )
            yield from differences(
                left, right, f"{place}/{left[0] if is_field else index}"
            )
    elif isinstance(a, int | float) and isinstance(b, int | float):
        if not math.isclose(a, b, rel_tol=1e-7, abs_tol=1e-12):
            yield f"{place}: {a} and {b}"
    elif a != b:
        yield f"{place}: {str(a)[:80]} and {str(b)[:80]}"


def compare(title: str, folder: Path) -> Iterator[str]:
    skipped = COMPANIONS | TEXTS_AND_SCRIPTS
    paths = [path for path in sorted(folder.rglob("*.*")) if path.suffix not in skipped]
    for path, described in zip(paths, ours("describe", *paths), strict=True):
        if path.suffix == ".vis":
            described = {room: sorted(seen) for room, seen in described.items()}
        found = list(differences(described, theirs(path)))
        if found:
            yield f"{path}: {len(found)} values differ, such as {found[0]}"
    print(f"{title}: compared {len(paths)} files")


def unpack(module: Path) -> Path:
    folder = Path(module.stem)
    folder.mkdir()
    for resource in read_erf(module):
        (folder / f"{resource.resref}.{resource.restype.extension}").write_bytes(
            resource.data
        )
    return folder


def moved_creature() -> Iterator[str]:
    ours("move", CORPUS / "mod/capsule.mod", "moved.mod")
    before, after = unpack(CORPUS / "mod/capsule.mod"), unpack(Path("moved.mod"))
    changed = [
        path.name
        for path in before.iterdir()
        if path.read_bytes() != (after / path.name).read_bytes()
    ]
    fields = [
        found.split(":")[0]
        for found in differences(
            theirs(before / changed[0]), theirs(after / changed[0])
        )
    ]
    print(f"moving a creature changed {changed}: {fields}")
    if len(changed) != 1 or sorted(field.split("/")[-2] for field in fields) != [
        "XPosition",
        "YPosition",
    ]:
        yield "moving a creature changed something else"


def race(
    title: str, target: int, our_time: float, work: Callable[[], object]
) -> Iterator[str]:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        work()
        times.append((time.perf_counter() - start) * 1e3)
    ratio = statistics.median(times) / our_time
    print(
        f"{title}: {our_time:.2f} ms, PyKotor {statistics.median(times):.0f} ms, {ratio:.0f} times"
    )
    if ratio < target:
        yield f"{title} should be at least {target} times as fast"


def races() -> Iterator[str]:
    model, walkmesh = CORPUS / "kits/endarspire/room_4.mdl", CORPUS / "bwm/203tell.wok"
    yield from race(
        "read a room's model",
        50,
        ours("model", model),
        lambda: read_mdl(model, source_ext=model.with_suffix(".mdx")),
    )
    data = walkmesh.read_bytes()
    yield from race(
        "rewrite a walkmesh",
        50,
        ours("walkmesh", walkmesh, "timed.wok"),
        lambda: bytes_bwm(read_bwm(data)),
    )
    # PyKotor builds only beside an installation, though it takes nothing from this one.
    for folder in ["modules", "override", "data", "lips", "texturepacks", "rims"]:
        Path("game", folder).mkdir(parents=True)
    Path("game/chitin.key").write_bytes(
        b"KEY V1  " + bytes(8) + bytes([64, 0, 0, 0]) * 2 + bytes(40)
    )
    Path("game/swkotor.exe").touch()
    shutil.copy(CORPUS / "tlk/test.tlk", "game/dialog.tlk")
    # It finds kits and their rooms only by id.
    plan = json.loads(PLAN.read_text())
    for room in plan["rooms"]:
        room.update(
            kit="endarspire", component=room["component"].lower().replace(" ", "_")
        )
    Path("plan.indoor").write_text(json.dumps(plan))
    yield from race(
        "build six rooms",
        10,
        ours("build", "plan.indoor", CORPUS / "kits", "spire.mod"),
        lambda: build_mod_from_indoor_file(
            "plan.indoor",
            output_mod_path="theirs.mod",
            installation_path="game",
            kits_path=CORPUS / "kits",
            game=Game.K1,
        ),
    )
    if sum(r.restype.extension == "wok" for r in read_erf("theirs.mod")) != 6:
        yield "PyKotor did not build the same six rooms"


def faults() -> Iterator[str]:
    yield from races()
    yield from compare("the corpus", CORPUS)
    yield from moved_creature()
    ours("build", "sample:outpost", CORPUS / "kits", "outpost.mod")
    for module in ["spire.mod", "outpost.mod"]:
        yield from compare(module, unpack(Path(module)))
    Path("rebuilt").mkdir()
    for path in sorted(CORPUS.rglob("*.wok")):
        ours("walkmesh", path, Path("rebuilt", path.name))
        if theirs(path) != theirs(Path("rebuilt", path.name)):
            yield f"{path}: rebuilding it changed its faces or its links"


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    found = list(faults())
    print(*found or ["everything agrees"], sep="\n")
    sys.exit(bool(found))
