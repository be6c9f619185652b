"""Runs in Blender. Compares Maquette's shadows and materials with those of Cycles.

Each scene is built here and reaches Maquette as glTF. Cycles draws direct light alone, as the
viewport does, and neither program applies a tone curve.
"""

import math
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

# The glTF exporter of Blender 3.4 uses a name that NumPy has dropped.
vars(np).setdefault("bool", bool)

SIZE = (400, 300)
LEAST_OVERLAP = 0.85
MOST_DIFFERENCE = 0.1
SKY_ID = "fffffffffffffffd"

Point = tuple[float, float, float]
Picture = Any


def start(eye: Point, target: Point) -> None:
    """Empties the scene, and gives it a camera and a black world."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.render.resolution_x, scene.render.resolution_y = SIZE
    scene.render.dither_intensity = 0
    scene.render.film_transparent = True
    scene.cycles.samples, scene.cycles.max_bounces = 24, 0
    scene.cycles.use_denoising = False
    scene.view_settings.view_transform = "Standard"
    scene.world = bpy.data.worlds.new("World")
    scene.world.color = (0, 0, 0)
    scene.camera = place("Camera", bpy.data.cameras.new("Camera"), eye, target)


def place(name: str, data: Any, at: Point, target: Point) -> Any:
    thing = bpy.data.objects.new(name, data)
    thing.location = at
    thing.rotation_euler = (
        (Vector(target) - Vector(at)).to_track_quat("-Z", "Y").to_euler()
    )
    bpy.context.scene.collection.objects.link(thing)
    return thing


def add_light(kind: str, at: Point, energy: float) -> Any:
    light = bpy.data.lights.new("Light", kind)
    light.energy, light.shadow_soft_size = energy, 0.01
    if kind == "SPOT":
        light.spot_size = math.radians(80)
    place("Light", light, at, (0, 0, 0))
    return light


def paint(metallic: float, roughness: float) -> None:
    """Gives the newest object a material."""
    material = bpy.data.materials.new("Paint")
    material.use_nodes = True
    inputs = material.node_tree.nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value = (0.8, 0.5, 0.25, 1)
    inputs["Metallic"].default_value = metallic
    inputs["Roughness"].default_value = roughness
    bpy.context.object.data.materials.append(material)


def add_sky(file: Path) -> None:
    """Lights the world with a panorama: a blue dome over dark ground, with one bright window."""
    up, across = np.mgrid[0:1:128j, 0:1:256j]
    dome = np.where(up[..., None] > 0.5, (0.3, 0.4, 0.6), (0.12, 0.1, 0.08))
    window = (abs(across - 0.65) < 0.05) & (abs(up - 0.7) < 0.07)
    image = bpy.data.images.new("Sky", 256, 128, float_buffer=True)
    image.pixels = np.dstack([dome + 5 * window[..., None], np.ones_like(up)]).ravel()
    image.filepath_raw, image.file_format = str(file), "HDR"
    image.save()
    world = bpy.context.scene.world
    world.use_nodes = True
    texture = world.node_tree.nodes.new("ShaderNodeTexEnvironment")
    texture.image = bpy.data.images.load(str(file))
    world.node_tree.links.new(
        texture.outputs[0], world.node_tree.nodes["Background"].inputs[0]
    )


def read(file: Path) -> Picture:
    """The linear light of a picture, where it is opaque."""
    pixels = np.array(bpy.data.images.load(str(file)).pixels).reshape(-1, 4)
    colour = pixels[:, :3]
    linear = np.where(
        colour <= 0.04045, colour / 12.92, ((colour + 0.055) / 1.055) ** 2.4
    )
    return linear.mean(axis=1) * pixels[:, 3]


def by_cycles(stem: Path) -> Picture:
    bpy.context.scene.render.filepath = f"{stem}-cycles.png"
    bpy.ops.render.render(write_still=True)
    return read(Path(f"{stem}-cycles.png"))


def by_maquette(
    program: str, stem: Path, sky: Path | None = None, shadows: bool = True
) -> Picture:
    model, level, picture = (
        Path(f"{stem}.glb"),
        Path(f"{stem}.level"),
        Path(f"{stem}.png"),
    )
    bpy.ops.export_scene.gltf(
        filepath=str(model), export_cameras=True, export_lights=True
    )
    subprocess.run([program, "convert", model, level], check=True)
    text = level.read_text()
    root = r'(\(id: "1", name: "[^"]*")(?:, fields: \{(.*)\})?'
    text = re.sub(root, r'\1, fields: {"ambient": Color("#000000"), \2}', text, count=1)
    if not shadows:
        text = text.replace('"strength":', '"shadows": Bool(false), "strength":')
    if sky:
        text = text.replace(
            "resources: [", f'resources: [Image(id: "{SKY_ID}", path: "{sky.name}"),'
        )
        text = text.replace('"ambient":', '"sky_shown": Bool(false), "ambient":')
    level.write_text(text)
    options = [
        "--camera",
        "Camera",
        "--size",
        "{}x{}".format(*SIZE),
        "--background",
        "00000000",
    ]
    subprocess.run([program, "render", level, "-o", picture, *options], check=True)
    return read(picture)


def shadow_overlap(
    program: str, folder: Path, kind: str, energy: float
) -> tuple[float, float]:
    """The intersection over the union of the two shadows, and the ratio of the mean light."""
    start((9, -11, 8), (0, 0, 0))
    shapes = bpy.ops.mesh
    shapes.primitive_plane_add(size=40)
    paint(0, 1)
    for add, at in [
        (shapes.primitive_cube_add, (-2, 1, 1)),
        (shapes.primitive_cone_add, (2, 1.5, 1)),
        (shapes.primitive_torus_add, (-1, -2, 1.2)),
        (shapes.primitive_monkey_add, (2, -1.5, 1.5)),
    ]:
        add(location=at)
        paint(0, 1)
    light = add_light(kind, (-4, -3, 7), energy)
    stem = folder / kind.lower()
    ours, theirs = by_maquette(program, stem), by_cycles(stem)
    light.cycles.cast_shadow = False
    stem = folder / f"{kind.lower()}-unshadowed"
    unshadowed = [by_maquette(program, stem, shadows=False), by_cycles(stem)]
    a, b = (
        (lit < free / 2) & (free > 0.01)
        for lit, free in zip([ours, theirs], unshadowed)
    )
    return (a & b).sum() / (a | b).sum(), ours.mean() / theirs.mean()


def grid_ratio(program: str, folder: Path, has_sky: bool) -> float:
    """The ratio of the mean light of spheres that go from paint to metal, and from smooth to rough."""
    start((0, -34, 0), (0, 0, 0))
    for row in range(5):
        for column in range(5):
            bpy.ops.mesh.primitive_uv_sphere_add(
                location=(column * 3.4 - 6.8, 0, row * 3.4 - 6.8)
            )
            bpy.ops.object.shade_smooth()
            bpy.context.object.scale = (1.4, 1.4, 1.4)
            # The viewport's sky casts no shadows, so no sphere may hide it from another.
            bpy.context.object.visible_shadow = False
            bpy.context.object.visible_diffuse = bpy.context.object.visible_glossy = (
                False
            )
            paint(row / 4, column / 4)
    sky = folder / "sky.hdr" if has_sky else None
    if sky:
        add_sky(sky)
    else:
        add_light("SUN", (4, -10, 5), 2.5)
    stem = folder / ("grid-sky" if has_sky else "grid-sun")
    return float(by_maquette(program, stem, sky).mean() / by_cycles(stem).mean())


def main() -> int:
    program, folder = sys.argv[-2], Path(sys.argv[-1])
    rows, passes = (
        [
            f"| Scene, beside Blender {bpy.app.version_string} | Shadows overlap | Mean light |"
        ],
        True,
    )
    rows.append("| --- | ---: | ---: |")
    for kind, energy in [("SUN", 2.5), ("POINT", 1500.0), ("SPOT", 1500.0)]:
        overlap, ratio = shadow_overlap(program, folder, kind, energy)
        rows.append(
            f"| Shapes under a {kind.lower()} light | {overlap:.1%} | {ratio - 1:+.1%} |"
        )
        passes &= overlap >= LEAST_OVERLAP
    for has_sky in [False, True]:
        ratio = grid_ratio(program, folder, has_sky)
        rows.append(
            f"| 25 spheres under a {'sky' if has_sky else 'sun'} | | {ratio - 1:+.1%} |"
        )
        passes &= abs(ratio - 1) <= MOST_DIFFERENCE
    (folder / "table").write_text("\n".join(rows) + "\n")
    return 0 if passes else 1


sys.exit(main())
