"""Runs in Blender. Compares its scene with the editor's GLB export, without the add-on's help.

Each side becomes a list of surfaces and lamps in the world. A surface is the triangles of
one object that have one material.
"""

import json
import math
import re
import struct
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Quaternion

Z_UP = Matrix.Rotation(math.pi / 2, 4, "X")

# A name, numbers in metres, and a colour with the slack that it is allowed.
Entry = tuple[str, list[float], list[float]]


def encoded(linear: Any) -> Any:
    light = np.array(linear[:3])
    return np.where(
        light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055
    )


def surface(name: str, world: Any, positions: Any, triangles: Any, color: Any) -> Entry:
    """Its size, its centre and its box."""
    matrix = np.array(world)
    corners = (positions @ matrix[:3, :3].T + matrix[:3, 3])[triangles]
    areas = np.linalg.norm(
        np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1
    )
    centre = np.average(corners.mean(axis=1), axis=0, weights=areas + 1e-12)
    box = [*corners.min(axis=(0, 1)), *corners.max(axis=(0, 1))]
    return name, [math.sqrt(areas.sum() / 2), *centre, *box], list(color)


def lamp(name: str, kind: str, world: Any, watts: float, color: Any) -> Entry:
    aim = world.col[2].xyz.normalized()
    return (
        f"{name} ({kind})",
        [*world.translation, *aim, math.log(watts + 1e-6)],
        list(encoded(color)),
    )


def plain(name: str) -> str:
    """Blender numbers namesakes, and the editor the parts that further materials need."""
    return re.sub(r"\.\d{3,}$", "", name)


def of_scene(scene: Any) -> list[Entry]:
    entries = []
    scene.view_layers[0].update()
    for obj in (it for it in scene.objects if not it.hide_render):
        name = plain(obj.name)
        if obj.type == "LIGHT":
            kind = obj.data.type.lower().replace("sun", "directional")
            entries.append(
                lamp(name, kind, obj.matrix_world, obj.data.energy, obj.data.color)
            )
        elif obj.type == "MESH":
            evaluated = obj.evaluated_get(scene.view_layers[0].depsgraph)
            mesh = evaluated.to_mesh()
            mesh.calc_loop_triangles()
            positions = np.array([vertex.co for vertex in mesh.vertices])
            triangles = np.array([it.vertices for it in mesh.loop_triangles])
            slots = np.array([it.material_index for it in mesh.loop_triangles])
            for slot in np.unique(slots).tolist():
                material = (
                    obj.material_slots[slot].material if obj.material_slots else None
                )
                color = (
                    np.array([0xB4, 0xBC, 0xCE]) / 255
                    if material is None
                    else color_of(material)
                )
                entries.append(
                    surface(
                        name,
                        obj.matrix_world,
                        positions,
                        triangles[slots == slot],
                        color * encoded(obj.color),
                    )
                )
            evaluated.to_mesh_clear()
    return entries


def color_of(material: Any) -> Any:
    nodes = material.node_tree.nodes
    socket = next(it for it in nodes if it.type == "BSDF_PRINCIPLED").inputs[
        "Base Color"
    ]
    if not socket.is_linked:
        return encoded(socket.default_value)
    node = socket.links[0].from_node
    return (
        encoded(node.inputs[2].default_value) if node.type == "MIX_RGB" else np.ones(3)
    )


def of_glb(path: str) -> list[Entry]:
    data = Path(path).read_bytes()
    (length,) = struct.unpack_from("<I", data, 12)
    root, binary = json.loads(data[20 : 20 + length]), data[28 + length :]

    def array(index: int, width: int) -> Any:
        accessor = root["accessors"][index]
        start = root["bufferViews"][accessor["bufferView"]].get(
            "byteOffset", 0
        ) + accessor.get("byteOffset", 0)
        kind = {5121: "u1", 5123: "u2", 5125: "u4", 5126: "f4"}[
            accessor["componentType"]
        ]
        return np.frombuffer(binary, kind, accessor["count"] * width, start)

    entries = []
    pending = [(index, Z_UP, "") for index in root["scenes"][0]["nodes"]]
    for index, above, parent in pending:
        node = root["nodes"][index]
        extras, (x, y, z, w) = (
            node.get("extras", {}),
            node.get("rotation", [0, 0, 0, 1]),
        )
        world = above @ Matrix.LocRotScale(
            node.get("translation"), Quaternion((w, x, y, z)), node.get("scale")
        )
        is_bare = not node.keys() & {"translation", "rotation", "scale", "children"}
        name = (
            parent
            if "blender.part" in extras and is_bare
            else plain(node.get("name", ""))
        )
        pending += [(child, world, name) for child in node.get("children", [])]
        if light := node.get("extensions", {}).get("KHR_lights_punctual"):
            light = root["extensions"]["KHR_lights_punctual"]["lights"][light["light"]]
            watts = (
                light.get("intensity", 1)
                / 683
                * (1 if light["type"] == "directional" else 4 * math.pi)
            )
            entries.append(
                lamp(name, light["type"], world, watts, light.get("color", [1, 1, 1]))
            )
        for part in (
            root["meshes"][node["mesh"]]["primitives"] if "mesh" in node else []
        ):
            factors = root["materials"][part["material"]].get(
                "pbrMetallicRoughness", {}
            )
            positions = array(part["attributes"]["POSITION"], 3).reshape(-1, 3)
            color = encoded(factors.get("baseColorFactor", [1, 1, 1]))
            entries.append(
                surface(
                    name,
                    world,
                    positions,
                    array(part["indices"], 1).reshape(-1, 3),
                    color,
                )
            )
    return entries


def differences(scene: Any, glb: str) -> tuple[int, list[str]]:
    """How many entries agree to 1 mm and two levels of colour, and the others."""
    ours, count, found = of_scene(scene), 0, []
    for name, numbers, color in of_glb(glb):
        alike = [
            it
            for it in ours
            if it[0] == name
            and len(it[1]) == len(numbers)
            and np.allclose(it[1], numbers, rtol=0, atol=1e-3)
            and np.allclose(it[2], color, rtol=0, atol=2 / 255)
        ]
        if alike:
            ours.remove(alike[0])
            count += 1
        else:
            found.append(
                f"only in Maquette: {name} {np.round(numbers, 3)} {np.round(color, 2)}"
            )
    found += [
        f"only in Blender {bpy.app.version_string}: {it[0]} {np.round(it[1], 3)} {np.round(it[2], 2)}"
        for it in ours
    ]
    return count, found
