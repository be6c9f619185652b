"""The meshes and modifiers from which the editor's triangles were made.

When undo in the editor brings back some triangles, their source comes back here.
They are kept outside Blender's data, where its own undo cannot reach them.
"""

from collections import OrderedDict
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import bmesh
import bpy

# The sources that are kept have at most about so many faces in all.
MOST_FACES = 1_000_000

# What even the smallest source counts as.
FEWEST_FACES = 500

COLLECTIONS = [
    "objects",
    "collections",
    "node_groups",
    "textures",
    "materials",
    "images",
]


@dataclass(frozen=True)
class Reference:
    """A datablock by name, since undo leaves a pointer to one dangling."""

    collection: str
    name: str


def detached(value: Any) -> Any:
    if isinstance(value, bpy.types.ID):
        homes = [
            it for it in COLLECTIONS if getattr(bpy.data, it).get(value.name) == value
        ]
        return Reference(homes[0], value.name) if homes else None
    is_array = hasattr(value, "__len__") and not isinstance(value, str | set)
    return [detached(item) for item in value] if is_array else value


def resolved(value: Any) -> Any:
    is_reference = isinstance(value, Reference)
    return (
        getattr(bpy.data, value.collection).get(value.name) if is_reference else value
    )


class Modifier:
    def __init__(self, modifier: Any) -> None:
        self.name, self.kind = modifier.name, modifier.type
        self.settings = {
            it.identifier: detached(getattr(modifier, it.identifier))
            for it in modifier.bl_rna.properties
            if not it.is_readonly and it.type != "COLLECTION"
        }
        inputs = modifier.items() if modifier.type == "NODES" else []
        self.inputs = {name: detached(value) for name, value in inputs}

    def put_on(self, modifier: Any) -> None:
        for name, value in self.settings.items():
            # Some settings can be made only in some states of the others.
            with suppress(AttributeError, TypeError, ValueError, RuntimeError):
                if detached(getattr(modifier, name)) != value:
                    setattr(modifier, name, resolved(value))
        for name, value in self.inputs.items():
            with suppress(TypeError):
                modifier[name] = resolved(value)


class Source:
    def __init__(self, obj: Any) -> None:
        if obj.data.is_editmode:
            self.mesh = bmesh.from_edit_mesh(obj.data).copy()
        else:
            self.mesh = bmesh.new()
            self.mesh.from_mesh(obj.data)
        self.size = max(len(self.mesh.faces), FEWEST_FACES)
        self.materials = [detached(slot.material) for slot in obj.material_slots]
        self.groups = [group.name for group in obj.vertex_groups]
        self.modifiers = [Modifier(modifier) for modifier in obj.modifiers]
        self.shading = {
            name: getattr(obj.data, name)
            for name in ("use_auto_smooth", "auto_smooth_angle")
            if hasattr(obj.data, name)
        }

    def put_on(self, obj: Any) -> None:
        if obj.data.users > 1:
            obj.data = obj.data.copy()
        while len(obj.data.materials) < len(self.materials):
            obj.data.materials.append(None)
        for slot, material in zip(obj.material_slots, self.materials):
            slot.material = resolved(material)
        for name in self.groups[len(obj.vertex_groups) :]:
            obj.vertex_groups.new(name=name)
        self.mesh.to_mesh(obj.data)
        for name, value in self.shading.items():
            setattr(obj.data, name, value)
        obj.data.update()

        switch_off_modifiers(obj)
        for kept in self.modifiers:
            modifier = obj.modifiers.get(kept.name)
            is_there = modifier is not None and modifier.type == kept.kind
            kept.put_on(
                modifier if is_there else obj.modifiers.new(kept.name, kept.kind)
            )


def switch_off_modifiers(obj: Any) -> None:
    for modifier in obj.modifiers:
        modifier.show_viewport = modifier.show_render = False


class Sources:
    """The latest ones, by an object's key and the digest of its triangles."""

    def __init__(self) -> None:
        self.kept: OrderedDict[tuple[str, str], Source] = OrderedDict()
        self.size = 0

    def keep(self, key: str, digest: str, obj: Any) -> None:
        self.drop(key, digest)
        self.kept[key, digest] = source = Source(obj)
        self.size += source.size
        while self.size > MOST_FACES and len(self.kept) > 2:
            self.drop(*next(iter(self.kept)))

    def drop(self, key: str, digest: str) -> None:
        if source := self.kept.pop((key, digest), None):
            self.size -= source.size

    def of(self, key: str) -> list[tuple[str, Source]]:
        """An object's sources with their digests, newest first."""
        found = [(digest, it) for (own, digest), it in self.kept.items() if own == key]
        return found[::-1]
