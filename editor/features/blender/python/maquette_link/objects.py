"""Where an object is, and what a lamp or a camera does, in the editor's terms."""

import math
from typing import Any

import bpy
from mathutils import Matrix

from . import colors
from .ledger import Properties

# The custom property of an object whose kind does not follow from its type.
KIND = "maquette_kind"

KINDS = {
    **dict.fromkeys(["MESH", "CURVE", "SURFACE", "FONT", "META"], "mesh"),
    "LIGHT": "light",
    "CAMERA": "camera",
}

# The editor's lamps and cameras face along +Y, and Blender's along -Z.
AIM = Matrix(((1, 0, 0, 0), (0, 0, -1, 0), (0, 1, 0, 0), (0, 0, 0, 1)))
IDENTITY = Matrix.Identity(4)

# Straight ahead, an area lamp is this much brighter than a point lamp of its power.
AREA_GAIN = 4.0


def kind_of(obj: Any) -> str:
    return str(obj.get(KIND) or KINDS.get(obj.type, "group"))


def create(name: str, kind: str) -> Any:
    data = None
    if kind in ("mesh", "walkmesh"):
        data = bpy.data.meshes.new(name)
    elif kind == "light":
        data = bpy.data.lights.new(name, "POINT")
    elif kind == "camera":
        data = bpy.data.cameras.new(name)
        data.sensor_fit = "VERTICAL"
    obj = bpy.data.objects.new(name, data)
    if kind in ("walkmesh", "marker", "frame"):
        obj[KIND] = kind
    obj.empty_display_type = "ARROWS" if kind == "marker" else "PLAIN_AXES"
    obj.empty_display_size = 0.5 if kind == "marker" else 0.2
    obj.hide_select = kind == "frame"
    if kind == "walkmesh":
        # Its faces would flicker through the floor that they lie on.
        obj.display_type = "WIRE"
    return obj


def node_from_object(obj: Any) -> Any:
    return AIM if obj is not None and obj.type in ("LIGHT", "CAMERA") else IDENTITY


def is_sheared(matrix: Any) -> bool:
    x, y, z = (axis.normalized() for axis in matrix.to_3x3().col)
    return bool(max(abs(x.dot(y)), abs(y.dot(z)), abs(z.dot(x))) > 1e-3)


def place(obj: Any, parent: Any) -> tuple[Any, list[float]]:
    """An object's parent in the editor, and its matrix there.

    A node cannot be sheared. So an object that keeps its shape under a stretched
    parent, as Blender's Keep Transform leaves it, has no parent in the editor.
    """
    if obj.constraints or obj.parent != parent or obj.parent_type != "OBJECT":
        local = (
            parent.matrix_world.inverted_safe() if parent else IDENTITY
        ) @ obj.matrix_world
    else:
        # Going by the world would let a parent's move disturb the last digits.
        local = (obj.matrix_parent_inverse if parent else IDENTITY) @ obj.matrix_basis
    if parent and is_sheared(local) and not is_sheared(obj.matrix_world):
        parent, local = None, obj.matrix_world
    matrix = node_from_object(parent) @ local @ node_from_object(obj).transposed()
    numbers = [number for axis in matrix.col for number in axis[:3]]
    return parent, [number if math.isfinite(number) else 0.0 for number in numbers]


def set_place(obj: Any, parent: Any, numbers: list[float]) -> None:
    matrix = Matrix([numbers[0::3], numbers[1::3], numbers[2::3], (0, 0, 0, 1)])
    local = node_from_object(parent).transposed() @ matrix @ node_from_object(obj)
    if obj.parent != parent:
        obj.parent = parent
    if parent is not None:
        basis = obj.matrix_parent_inverse.inverted_safe() @ local
        if is_sheared(basis):
            obj.matrix_parent_inverse = IDENTITY
        else:
            local = basis
    # Setting the whole matrix would spell the rotation and the scale anew.
    old = obj.matrix_basis
    turned = max(
        (local.col[axis] - old.col[axis]).length / (old.col[axis].length or 1)
        for axis in range(3)
    )
    if turned < 1e-6:
        obj.location = local.translation - obj.delta_location
    else:
        obj.matrix_basis = local


def gain(lamp: Any) -> float:
    exposure: float = getattr(lamp, "exposure", 0.0)
    return (AREA_GAIN if lamp.type == "AREA" else 1.0) * 2**exposure


def read_lamp(lamp: Any) -> Properties:
    found = {
        "light": "spot" if lamp.type == "AREA" else lamp.type.lower(),
        "color": colors.to_text(lamp.color),
        "power": lamp.energy * gain(lamp),
        "shadows": lamp.use_shadow,
    }
    if lamp.type != "SUN":
        found["reach"] = lamp.cutoff_distance if lamp.use_custom_distance else 0.0
    if lamp.type == "SPOT":
        found |= {"cone": lamp.spot_size, "softness": lamp.spot_blend}
    elif lamp.type == "AREA":
        found |= {"cone": math.pi, "softness": 1.0}
    return found


def write_lamp(obj: Any, told: Properties) -> None:
    wanted = read_lamp(obj.data) | told
    is_area = (wanted["light"], wanted.get("softness")) == ("spot", 1.0) and wanted[
        "cone"
    ] > 3.14
    if not (is_area and obj.data.type == "AREA"):
        obj.data.type = wanted["light"].upper()
    lamp = obj.data  # It has the properties of its new type.
    if "color" in told:
        lamp.color = colors.from_text(told["color"])[:3]
    lamp.energy, lamp.use_shadow = wanted["power"] / gain(lamp), wanted["shadows"]
    if "reach" in told:
        lamp.use_custom_distance = told["reach"] > 0
        lamp.cutoff_distance = told["reach"] or lamp.cutoff_distance
    if lamp.type == "SPOT" and "cone" in wanted:
        lamp.spot_size, lamp.spot_blend = wanted["cone"], wanted["softness"]


def read(obj: Any) -> Properties:
    """All but an object's place, its mesh and its materials."""
    kind = kind_of(obj)
    found = {"kind": kind, "name": obj.name, "visible": not obj.hide_render}
    if kind == "mesh":
        found["tint"] = colors.to_text(obj.color, obj.color[3])
    elif kind == "light":
        found |= read_lamp(obj.data)
    elif kind == "camera":
        found["field_of_view"] = obj.data.angle_y
    return found


def write(obj: Any, told: Properties, view_layer: Any) -> None:
    if "visible" in told and obj.hide_render == told["visible"]:
        obj.hide_render = not told["visible"]
        if obj.name in view_layer.objects:
            obj.hide_set(obj.hide_render, view_layer=view_layer)
    if "tint" in told:
        obj.color = colors.from_text(told["tint"])
    if obj.type in ("LIGHT", "CAMERA") and told.keys() - {
        "name",
        "parent",
        "matrix",
        "visible",
    }:
        if obj.data.users > 1:
            obj.data = obj.data.copy()
        if obj.type == "LIGHT":
            write_lamp(obj, told)
        elif "field_of_view" in told:
            obj.data.angle_y = told["field_of_view"]
