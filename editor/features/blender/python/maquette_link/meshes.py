"""Meshes as arrays, in both directions.

Normals, texture coordinates and colours belong to the corners of faces. The editor
sends polygons, and is sent the triangles of what the modifiers make.
"""

import hashlib
import math
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from .connection import Attachments, Message

LIGHTMAP = "Lightmap"
MOST_UV_SETS = 4

# The custom property of a material that stands for a row of the surface table.
SURFACE = "maquette_surface"

# The attributes that hold some properties from Blender 4.0.
ATTRIBUTES = {
    "co": ("position", "vector"),
    "vertex_index": (".corner_vert", "value"),
    "edge_index": (".corner_edge", "value"),
}

# The cosine of the largest angle between two normals that count as one.
ALIKE = math.cos(math.radians(2))


@dataclass
class Reading:
    """The triangles of an object."""

    arrays: dict[str, Any]
    uvs: list[Any]
    # The material slots that have triangles. `slots` counts only these.
    used_slots: list[int]
    is_walkmesh: bool

    def __post_init__(self) -> None:
        digest = hashlib.sha1(usedforsecurity=False)
        for name, array in [*self.arrays.items(), *(("uvs", it) for it in self.uvs)]:
            digest.update(f"{name} {array.size}".encode())
            # The last digits of a normal depend on the mode that the object is in.
            digest.update(
                np.rint(array * 50).astype("i1") if name == "normals" else array
            )
        self.digest = digest.hexdigest()[:20]

    def record(self, attachments: Attachments) -> Message:
        spans = {
            name: attachments.add(it.tobytes()) for name, it in self.arrays.items()
        }
        uvs = [attachments.add(array.tobytes()) for array in self.uvs]
        return {**spans, "uvs": uvs, "is_walkmesh": self.is_walkmesh}


def column(items: Any, name: str, kind: str, width: int = 1) -> Any:
    array = np.empty(len(items) * width, kind)
    items.foreach_get(name, array)
    return array if kind != "f4" or np.isfinite(array).all() else np.nan_to_num(array)


def fill(items: Any, name: str, array: Any) -> None:
    items.foreach_set(name, array)


def stored(mesh: Any, items: Any, name: str) -> tuple[Any, str]:
    """Where a property of a mesh's elements is fastest to read and write."""
    attribute, field = ATTRIBUTES[name]
    if bpy.app.version >= (4, 0) and attribute in mesh.attributes:
        return mesh.attributes[attribute].data, field
    return items, name


def set_smooth(mesh: Any, is_smooth: bool) -> None:
    if hasattr(mesh, "shade_smooth"):  # From Blender 4.0.
        (mesh.shade_smooth if is_smooth else mesh.shade_flat)()
    else:
        mesh.polygons.foreach_set("use_smooth", np.full(len(mesh.polygons), is_smooth))


def corner_normals(mesh: Any) -> Any:
    if hasattr(mesh, "calc_normals_split"):  # Before Blender 4.1.
        mesh.calc_normals_split()
        return column(mesh.loops, "normal", "f4", 3)
    return column(mesh.corner_normals, "vector", "f4", 3)


def uv_items(layer: Any) -> tuple[Any, str]:
    return (layer.uv, "vector") if hasattr(layer, "uv") else (layer.data, "uv")


def read(evaluated: Any, is_walkmesh: bool) -> Reading:
    mesh = evaluated.to_mesh()
    try:
        if mesh is None:  # A curve with no surface has none.
            return Reading({}, [], [0], is_walkmesh)
        return read_mesh(mesh, evaluated.material_slots, is_walkmesh)
    finally:
        evaluated.to_mesh_clear()


def read_mesh(mesh: Any, material_slots: Any, is_walkmesh: bool) -> Reading:
    mesh.calc_loop_triangles()
    arrays = {
        "positions": column(*stored(mesh, mesh.vertices, "co"), "f4", 3),
        "corners": column(*stored(mesh, mesh.loops, "vertex_index"), "i4"),
        "triangles": column(mesh.loop_triangles, "loops", "i4", 3),
    }
    slots = np.zeros(len(mesh.loop_triangles), "i4")
    if len(material_slots) > 1:
        faces = column(mesh.loop_triangles, "polygon_index", "i4")
        slots = column(mesh.polygons, "material_index", "i4")[faces]
        slots = slots.clip(0, len(material_slots) - 1)
    if is_walkmesh:
        arrays["slots"] = surfaces_of(slots, material_slots)
        return Reading(arrays, [], [], is_walkmesh)

    used = np.flatnonzero(np.bincount(slots))
    arrays["slots"] = np.searchsorted(used, slots).astype("i4")
    arrays["normals"] = corner_normals(mesh)
    layers = {it.name: column(*uv_items(it), "f4", 2) for it in mesh.uv_layers}
    if LIGHTMAP in layers:
        arrays["lightmap_uvs"] = layers.pop(LIGHTMAP)
    if len(mesh.color_attributes) > 0:
        layer = mesh.color_attributes.active_color or mesh.color_attributes[0]
        colors = column(layer.data, "color", "f4", 4).reshape(-1, 4)
        arrays["colors"] = (
            colors[arrays["corners"]] if layer.domain == "POINT" else colors
        )
    uvs = [*layers.values()][:MOST_UV_SETS]
    return Reading(arrays, uvs, used.tolist() or [0], is_walkmesh)


def surfaces_of(slots: Any, material_slots: Any) -> Any:
    """The surface of each triangle. One with some other material gets the commonest."""
    rows = [
        it.material.original.get(SURFACE, -1) if it.material else -1
        for it in material_slots
    ]
    surfaces = np.array(rows or [-1], "i8")[slots]
    known, counts = np.unique(surfaces[surfaces >= 0], return_counts=True)
    surfaces[surfaces < 0] = known[counts.argmax()] if len(known) else 0
    return surfaces.astype("u4")


def attached(data: memoryview, span: list[int], kind: str) -> Any:
    return np.frombuffer(data[span[0] : span[0] + span[1]], kind).copy()


def build(name: str, record: Message, data: memoryview, slots: Any) -> Any:
    """Makes a mesh of the editor's polygons, whose faces have these material slots."""
    positions = attached(data, record["positions"], "f4")
    corners = attached(data, record["corners"], "i4")
    sizes = attached(data, record["sizes"], "i4")
    starts = (np.cumsum(sizes) - sizes).astype("i4")

    mesh = bpy.data.meshes.new(name)
    mesh.vertices.add(len(positions) // 3)
    mesh.loops.add(len(corners))
    mesh.polygons.add(len(sizes))
    fill(*stored(mesh, mesh.vertices, "co"), positions)
    fill(*stored(mesh, mesh.loops, "vertex_index"), corners)
    mesh.polygons.foreach_set("loop_start", starts)
    if bpy.app.version < (3, 6):
        mesh.polygons.foreach_set("loop_total", sizes)
    if slots.any():
        mesh.polygons.foreach_set("material_index", slots.astype("i4"))
    mesh.update(calc_edges=True)

    names = ["UVMap", *(f"UVMap {number}" for number in range(2, MOST_UV_SETS + 1))]
    for layer, span in [*zip(names, record["uvs"]), (LIGHTMAP, record["lightmap_uvs"])]:
        if span[1]:
            fill(
                *uv_items(mesh.uv_layers.new(name=layer, do_init=False)),
                attached(data, span, "f4"),
            )
    if record["colors"][1]:
        colors = mesh.color_attributes.new("Color", "FLOAT_COLOR", "CORNER")
        colors.data.foreach_set("color", attached(data, record["colors"], "f4"))
    if record["normals"][1]:
        normals = attached(data, record["normals"], "f4").reshape(-1, 3)
        shade(mesh, normals, corners, starts, sizes)
    else:
        set_smooth(mesh, False)
    return mesh


def shade(mesh: Any, normals: Any, corners: Any, starts: Any, sizes: Any) -> None:
    """Gives a mesh its normals, by smooth faces and sharp edges if those are enough.

    Custom normals are the last resort, since they are in the way of modelling.
    """

    def differ(first: Any, second: Any) -> Any:
        return np.einsum("ij,ij->i", first, second) < ALIKE

    faces = (
        (mesh.polygon_normals, "vector")
        if hasattr(mesh, "polygon_normals")
        else (mesh.polygons, "normal")
    )
    flat = column(*faces, "f4", 3).reshape(-1, 3).repeat(sizes, axis=0)
    is_flat = np.einsum("ij,ij->i", normals, flat).min() > 0.99999
    set_smooth(mesh, not is_flat)
    if is_flat:
        return

    own = np.arange(len(corners))
    following = own + 1
    following[starts + sizes - 1] = starts
    is_rising = corners < corners[following]
    edges = column(*stored(mesh, mesh.loops, "edge_index"), "i4")
    some_corner = np.zeros(len(mesh.edges), "i8")
    some_corner[edges] = own
    is_sharp = np.zeros(len(mesh.edges), bool)
    for end in (
        np.where(is_rising, own, following),
        np.where(is_rising, following, own),
    ):
        is_sharp[edges[differ(normals[end], normals[end[some_corner[edges]]])]] = True
    if is_sharp.any():
        mesh.edges.foreach_set("use_edge_sharp", is_sharp)
    if hasattr(mesh, "use_auto_smooth"):  # Before Blender 4.1.
        mesh.use_auto_smooth, mesh.auto_smooth_angle = True, math.pi
    if not differ(normals, corner_normals(mesh).reshape(-1, 3)).any():
        return
    # Blender takes only Python's own sequences here, which are slow to make.
    of_vertices = np.zeros((len(mesh.vertices), 3), "f4")
    of_vertices[corners] = normals
    if np.array_equal(of_vertices[corners], normals):
        mesh.normals_split_custom_set_from_vertices(list(zip(*of_vertices.T.tolist())))
    else:
        mesh.normals_split_custom_set(list(zip(*normals.T.tolist())))
