"""Compares Maquette's bake of a closed room with Cycles'. It runs inside Blender: see `run`.

The room goes to Blender as a GLB with Maquette's own lightmap coordinates, so both programs bake the
same texels. Error is the root mean square over the texels inside the room, as a share of their mean
light, against a long bake by the same program.
"""

import json
import math
import resource
import struct
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy
import numpy as np

MAQUETTE, ROOM, WORK = sys.argv[-3], Path(sys.argv[-2]), Path(sys.argv[-1])
SIZE = 192
Pixels = Any


def maquette(*arguments: object) -> float:
    """Runs the program, and returns the processor time that it took."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([MAQUETTE, *map(str, arguments)], check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def pixels_of(image: Any) -> Pixels:
    width, height = image.size
    return np.array(image.pixels[:]).reshape(height, width, 4)[..., :3]


def load(path: Path) -> Pixels:
    return pixels_of(bpy.data.images.load(str(path)))


def linear(encoded: Pixels) -> Pixels:
    return np.where(
        encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4
    )


def build_room(glb: Path) -> Any:
    """Makes one matte object of a GLB's cubes, on the atlas's coordinates, with the lamp and the eye."""
    data = glb.read_bytes()
    (length,) = struct.unpack_from("<I", data, 12)
    gltf, binary = json.loads(data[20 : 20 + length]), data[28 + length :]

    def read(index: int, kind: str, width: int) -> Pixels:
        accessor = gltf["accessors"][index]
        start = gltf["bufferViews"][accessor["bufferView"]].get("byteOffset", 0)
        return np.frombuffer(binary, kind, accessor["count"] * width, start).reshape(
            -1, width
        )

    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene, mesh = bpy.context.scene, bpy.data.meshes.new("room")
    corners, places, slots = [], [], []
    for node in (node for node in gltf["nodes"] if "mesh" in node):
        (primitive,) = gltf["meshes"][node["mesh"]]["primitives"]
        record = gltf["materials"][primitive["material"]]
        lightmap = record["extensions"]["MOZ_lightmap"]
        area = lightmap["extensions"]["KHR_texture_transform"]
        indices = read(primitive["indices"], "<u2", 1).ravel()
        x, y, z = (
            read(primitive["attributes"]["POSITION"], "<f4", 3)[indices] * node["scale"]
            + node["translation"]
        ).T
        u, v = (
            read(primitive["attributes"][f"TEXCOORD_{lightmap['texCoord']}"], "<f4", 2)[
                indices
            ]
            * area["scale"]
            + area["offset"]
        ).T
        corners += list(zip(x, -z, y, strict=True))
        places += list(zip(u, 1 - v, strict=True))
        slots += [len(mesh.materials)] * (len(indices) // 3)
        material = bpy.data.materials.new(node["name"])
        material.use_nodes = True
        nodes = material.node_tree.nodes
        paint = nodes.new("ShaderNodeBsdfDiffuse")
        paint.inputs["Color"].default_value = record["pbrMetallicRoughness"][
            "baseColorFactor"
        ]
        material.node_tree.links.new(
            paint.outputs[0], nodes["Material Output"].inputs[0]
        )
        nodes.active = nodes.new("ShaderNodeTexImage")
        mesh.materials.append(material)
    mesh.from_pydata(corners, [], np.arange(len(corners)).reshape(-1, 3).tolist())
    mesh.uv_layers.new().data.foreach_set("uv", np.ravel(places))
    mesh.polygons.foreach_set("material_index", slots)

    lamp, eye = bpy.data.lights.new("lamp", "POINT"), bpy.data.cameras.new("eye")
    # A lamp of 4 pi squared watts shows a white surface a metre away as white.
    lamp.energy, lamp.shadow_soft_size = 0.5 * 4 * math.pi**2, 0.0
    eye.angle = math.radians(60)
    for content, at in [
        (lamp, (0.3, -0.3, 2.1)),
        (eye, (0, -2.3, 1.3)),
        (mesh, (0, 0, 0)),
    ]:
        placed = bpy.data.objects.new(content.name, content)
        placed.location = at
        scene.collection.objects.link(placed)
    scene.camera = bpy.data.objects["eye"]
    scene.camera.rotation_euler = (math.pi / 2, 0, 0)
    scene.render.engine = "CYCLES"
    scene.cycles.use_denoising = scene.cycles.use_adaptive_sampling = False
    scene.cycles.sample_clamp_indirect = 0
    return bpy.data.objects["room"]


def render(bounces: int) -> Pixels:
    scene = bpy.context.scene
    scene.cycles.max_bounces = scene.cycles.diffuse_bounces = bounces
    scene.cycles.samples = 32
    scene.render.resolution_x = scene.render.resolution_y = SIZE
    scene.render.image_settings.file_format = "OPEN_EXR"
    scene.render.filepath = str(WORK / f"cycles-{bounces}.exr")
    bpy.ops.render.render(write_still=True)
    return load(Path(scene.render.filepath))


def bake_with_cycles(
    room: Any, shape: tuple[int, ...], samples: int
) -> tuple[Pixels, float]:
    image = bpy.data.images.new("light", shape[1], shape[0], float_buffer=True)
    for material in room.data.materials:
        material.node_tree.nodes.active.image = image
    bpy.context.scene.cycles.samples = bpy.context.scene.cycles.seed = samples
    bpy.context.view_layer.objects.active = room
    room.select_set(True)
    started = time.process_time()
    bpy.ops.object.bake(type="DIFFUSE", pass_filter={"DIRECT", "INDIRECT"}, margin=0)
    taken = time.process_time() - started
    return pixels_of(image), taken


def bake_with_maquette(samples: int, *options: str) -> tuple[Pixels, float]:
    taken = maquette(
        "bake", ROOM, "-o", WORK / "trial.level", "--samples", samples, *options
    )
    return load(WORK / "trial.bake.0.hdr"), taken


def curve(
    name: str,
    bake: Callable[[int], tuple[Pixels, float]],
    truth: Pixels,
    inside: Pixels,
    counts: list[int],
) -> list[tuple[float, float]]:
    """The error and the processor time at each count of samples."""
    points = []
    for samples in counts:
        light, taken = bake(samples)
        error = float(
            np.sqrt(np.mean((light - truth)[inside] ** 2)) / truth[inside].mean()
        )
        print(
            f"> {name}, {samples} samples: error {error:.2%} in {taken:.2f} s of processor time"
        )
        points.append((error, taken))
    return points


def main() -> None:
    maquette("bake", ROOM, "-o", WORK / "room.level")
    maquette("convert", WORK / "room.level", WORK / "room.glb")
    maquette(
        "render",
        WORK / "room.level",
        "-o",
        WORK / "room.png",
        "--camera",
        "Eye",
        "--size",
        f"{SIZE}x{SIZE}",
    )
    room = build_room(WORK / "room.glb")
    direct, bounced = (np.minimum(render(bounces), 1).mean() for bounces in (0, 8))
    ours = linear(load(WORK / "room.png")).mean()
    print(
        f"> Mean light beside eight bounces: Maquette {ours / bounced - 1:+.1%}, direct light alone {direct / bounced - 1:+.1%}"
    )

    our_truth, _ = bake_with_maquette(4096, "--no-denoise")
    their_truth, _ = bake_with_cycles(room, our_truth.shape, 2048)
    # Texels on the edge of a chart are covered differently, and those outside the room are black.
    inside = np.minimum(our_truth, their_truth).min(axis=2) > 1e-3
    for axis in (0, 1):
        inside &= np.roll(inside, 1, axis) & np.roll(inside, -1, axis)
    print(
        f"> {inside.sum()} texels, whose mean light differs by {our_truth[inside].mean() / their_truth[inside].mean() - 1:+.1%}"
    )

    theirs = curve(
        "Cycles",
        lambda samples: bake_with_cycles(room, our_truth.shape, samples),
        their_truth,
        inside,
        [16, 32, 64, 128, 256, 512],
    )
    errors, times = np.log(np.array(sorted(theirs))).T
    for name, options in [
        ("Maquette", []),
        ("Maquette with no denoiser", ["--no-denoise"]),
    ]:

        def bake(samples: int, options: list[str] = options) -> tuple[Pixels, float]:
            return bake_with_maquette(samples, *options)

        for error, taken in curve(name, bake, our_truth, inside, [16, 64, 256]):
            # Beyond the errors that Cycles was run to, its nearest time is used.
            ratio = math.exp(np.interp(math.log(error), errors, times)) / taken
            print(f">   {ratio:.1f} times as fast as Cycles to an error of {error:.2%}")
    if abs(ours / bounced - 1) > 0.1:
        sys.exit("the mean light is over 10% from Cycles'")


main()
