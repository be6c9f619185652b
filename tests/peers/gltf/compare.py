"""Runs inside Blender: compares what it reads from each export with what Maquette shows.

The arguments are the file for the table, then the folders that `run` has filled.
"""

import json
import sys
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import bpy
import numpy

# Blender 3.4's importer uses this alias, which NumPy 1.24 removed.
vars(numpy).setdefault("bool", bool)

# How far a corner of the bounds, or a bone, may be off, as a fraction of the model's size.
TOLERANCE = 1e-4
# Between the flat pieces of an export, in metres.
LAYER = 1e-4

# Not every build of Blender reads these.
COMPRESSIONS = {
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_meshopt_compression",
    "KHR_texture_basisu",
}

Point = tuple[float, ...]


@dataclass
class Model:
    triangles: int
    # The least and the greatest corner, or none for a model with no triangles.
    bounds: list[Point]
    bones: list[Point]
    actions: int = 0


def bounds_of(points: list[Point]) -> list[Point]:
    axes = list(zip(*points))
    return [tuple(map(min, axes)), tuple(map(max, axes))] if points else []


def read_obj(path: Path) -> Model:
    lines = (
        [line.split() for line in path.read_text().splitlines()]
        if path.exists()
        else []
    )
    points = [tuple(map(float, line[1:4])) for line in lines if line[0] == "v"]
    faces = [line[1:] for line in lines if line[0] == "f"]
    used = {int(corner.split("/")[0]) - 1 for face in faces for corner in face}
    z_up: list[Point] = [(x, -z, y) for x, y, z in (points[index] for index in used)]
    if z_up and not any(point[2] for point in z_up):
        # A drawing: in glTF each of its pieces lies one layer over the last.
        pieces = sum(kind == "f" for kind, _ in groupby(line[0] for line in lines))
        z_up.append((*z_up[0][:2], (pieces - 1) * LAYER))
    return Model(len(faces), bounds_of(z_up), [])


def read_gltf(path: Path) -> Model:
    from io_scene_gltf2.blender.imp.gltf2_blender_animation import BlenderAnimation

    # The importer would end by starting the first animation, which hides the file's own pose.
    BlenderAnimation.restore_animation = lambda *_: None
    for kind in (bpy.data.objects, bpy.data.actions):
        bpy.data.batch_remove(list(kind))
    bpy.ops.import_scene.gltf(filepath=str(path))

    model = Model(0, [], [], len(bpy.data.actions))
    points: list[Point] = []
    for thing in bpy.context.evaluated_depsgraph_get().objects:
        world = thing.matrix_world
        if thing.type == "ARMATURE":
            model.bones += [tuple(world @ bone.head) for bone in thing.pose.bones]
        elif thing.type == "MESH" and thing.data.polygons:
            mesh = thing.data
            model.triangles += sum(len(face.vertices) - 2 for face in mesh.polygons)
            points += [tuple(world @ vertex.co) for vertex in mesh.vertices]
    model.bounds = bounds_of(points)
    return model


def json_of(path: Path) -> dict[str, list[object]]:
    data = path.read_bytes()
    if data.startswith(b"glTF"):
        data = data[20 : 20 + int.from_bytes(data[12:16], "little")]
    records: dict[str, list[object]] = json.loads(data)
    return records


def read_source(path: Path) -> Model | None:
    """What Blender finds in a source, if that is glTF that it can read."""
    if path.suffix.lower() not in (".glb", ".gltf"):
        return None
    is_compressed = COMPRESSIONS.intersection(json_of(path).get("extensionsUsed", []))
    return None if is_compressed else read_gltf(path)


def distance(a: Point, b: Point) -> float:
    return max(abs(p - q) for p, q in zip(a, b))


def stray(points: list[Point], expected: list[Point], model: Model) -> float:
    """How far the worst point is from the nearest expected one, by the model's size."""
    if len(points) != len(expected):
        return float("inf")
    size = distance(model.bounds[0], model.bounds[1]) if model.bounds else 0.0
    gaps = (min(distance(point, other) for other in expected) for point in points)
    return max(gaps, default=0.0) / (size or 1.0)


def check(folder: Path) -> tuple[list[str], list[str], bool]:
    """Returns the table's rows for one file, the validator's remarks, and whether all is well."""
    source = Path((folder / "source").read_text())
    shown = read_obj(folder / "shown.obj")
    joints = json.loads((folder / "info.json").read_text())["joints"]
    original = read_source(source)
    # Blender shows all of a file's scenes at once, so only the source says what to expect of several.
    if original and len(json_of(source).get("scenes", [])) > 1:
        shown = original
    rows, remarks, passed = [], [], True
    for extension in ("glb", "gltf"):
        read = read_gltf(folder / f"model.{extension}")
        issues = (folder / f"model.{extension}.issues").read_text().splitlines()
        errors = sum(issue.startswith("error") for issue in issues)
        off = stray(read.bounds, shown.bounds, shown)
        agrees = (read.triangles, len(read.bones)) == (shown.triangles, joints)
        if original:
            off = max(
                off,
                stray(read.bounds, original.bounds, shown),
                stray(read.bones, original.bones, shown),
            )
            agrees &= read.triangles == original.triangles
            agrees &= read.actions == original.actions
        is_good = agrees and off <= TOLERANCE and errors == 0
        passed &= is_good
        rows.append(
            f"| {source.name} | {extension} | {shown.triangles} / {read.triangles} "
            f"| {joints} / {len(read.bones)} | {read.actions} | {off:.0e} "
            f"| {errors} | {len(issues) - errors} | {'ok' if is_good else 'MISMATCH'} |"
        )
        remarks += [f"{source.name} as {extension}: {issue}" for issue in issues]
    return rows, remarks, passed


def main() -> None:
    table, *folders = map(Path, sys.argv[sys.argv.index("--") + 1 :])
    results = [check(folder) for folder in folders]
    lines = [
        "| File | As | Triangles, ours / Blender's | Bones, ours / Blender's | Actions "
        + "| Off by | Errors | Warnings | Result |",
        "| --- " * 9 + "|",
        *(row for rows, _, _ in results for row in rows),
        *(remark for _, remarks, _ in results for remark in remarks),
    ]
    table.write_text("\n".join(lines) + "\n")
    sys.exit(0 if all(passed for _, _, passed in results) else 1)


main()
