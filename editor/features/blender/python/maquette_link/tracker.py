"""Finding what has changed in a scene."""

import json
from dataclasses import asdict
from typing import Any

import bpy

from . import materials, meshes, objects
from .ledger import Book, Properties
from .sources import Sources
from .tags import Tags, new_id

LEDGER = "maquette_ledger"


class Tracker:
    """Keeps a scene's ledger up to date. It reads only what may have changed."""

    def __init__(self, tags: Tags, scene: Any) -> None:
        self.tags = tags
        stored = json.loads(scene.get(LEDGER, "{}"))
        self.objects = Book(**stored.get("objects", {}))
        self.materials = Book(**stored.get("materials", {}))
        # What the editor calls the triangles that have each digest.
        self.mesh_names: dict[str, str] = stored.get("mesh_names", {})
        self.pictures = materials.Pictures()
        self.sources = Sources()

        # The datablocks by key. Each scan finds them anew, since undo may free them.
        self.found: dict[str, Any] = {}
        self.found_materials: dict[str, Any] = {}
        # The object that each duplicate was made from, until the editor is told.
        self.originals: dict[str, str] = {}
        self.used_slots: dict[str, list[int]] = {}
        self.readings: dict[str, meshes.Reading] = {}

        # The keys of what must be read again.
        self.doubted: set[str] = set()
        self.reshaped: set[str] = set()
        self.is_disturbed = True
        self.doubt_all()

    def store(self, scene: Any) -> None:
        digests = {values.get("mesh") for values in self.objects.values.values()}
        names = {
            digest: name
            for digest, name in self.mesh_names.items()
            if digest in digests
        }
        books = {"objects": asdict(self.objects), "materials": asdict(self.materials)}
        scene[LEDGER] = json.dumps(books | {"mesh_names": names})

    def doubt_all(self) -> None:
        self.doubted |= self.objects.values.keys() | self.materials.values.keys()
        self.is_disturbed = True

    def note_updates(self, updates: Any) -> None:
        self.is_disturbed = True
        for update in updates:
            if key := self.tags.key(update.id.original):
                self.doubted.add(key)
                if update.is_updated_geometry:
                    self.reshaped.add(key)
            elif isinstance(update.id, bpy.types.Light | bpy.types.Camera):
                known = self.objects.values.items()
                self.doubted |= {key for key, it in known if "tint" not in it}
            elif isinstance(update.id, bpy.types.Image):
                self.doubted |= self.materials.values.keys()

    def scan(self, scene: Any, time: float) -> None:
        """Enters the changes in the ledger, as made at a time."""
        scene.view_layers[0].update()
        self.find(scene)
        for key in self.objects.values.keys() - self.found.keys():
            self.objects.observe_deletion(key, time)

        shared: dict[Any, meshes.Reading] = {}
        for key, obj in self.found.items():
            known = self.objects.values.get(key)
            # Neither a new name nor this switch always reaches the dependency graph.
            is_same = known and (known.get("name"), known.get("visible")) == (
                obj.name,
                not obj.hide_render,
            )
            if key in self.doubted or not is_same:
                self.objects.observe(key, self.read(scene, key, shared), time)
        for key, material in self.found_materials.items():
            known = self.materials.values.get(key, {})
            if key in self.doubted or known.get("name") != material.name:
                self.materials.observe(
                    key, materials.read(material, self.pictures), time
                )
        self.doubted.clear()
        self.reshaped.clear()
        self.is_disturbed = False

    def find(self, scene: Any) -> None:
        tags = self.tags
        self.found_materials, _ = tags.sort_out(
            bpy.data.materials, self.materials.names()
        )
        self.found, strangers = tags.sort_out(scene.objects, self.objects.names())
        copies = {obj: original for obj in strangers if (original := tags.key(obj))}
        keys = {obj: new_id() for obj in strangers}
        for obj, key in keys.items():
            # The parts of a linked file that is duplicated whole are the new one's parts.
            instance, _, part = copies.get(obj, "").partition("/")
            holder = obj.parent
            while part and holder and copies.get(holder) != instance:
                holder = holder.parent
            if part and holder:
                key = f"{keys[holder]}/{part}"
            elif obj in copies:
                self.originals[key] = copies[obj]
            tags.set_key(obj, key)
            self.found[key] = obj

    def read(
        self, scene: Any, key: str, shared: dict[Any, meshes.Reading]
    ) -> Properties:
        """An object's properties. `shared` has the meshes that were read just before."""
        obj = self.found[key]
        parent_key = (obj.parent and self.tags.key(obj.parent)) or ""
        is_linked = obj.parent and self.found.get(parent_key) == obj.parent
        parent, matrix = objects.place(obj, obj.parent if is_linked else None)
        found = objects.read(obj) | {"parent": parent and parent_key, "matrix": matrix}
        if found["kind"] not in ("mesh", "walkmesh"):
            return found

        evaluated = obj.evaluated_get(scene.view_layers[0].depsgraph)
        known = self.objects.values.get(key, {})
        # A disabled object is not evaluated, so it would seem to have lost its modifiers.
        if "mesh" in known and (obj.hide_viewport or not evaluated.is_evaluated):
            return found
        if key in self.reshaped or key not in self.used_slots or "mesh" not in known:
            is_plain = (
                obj.type == "MESH" and not obj.modifiers and found["kind"] == "mesh"
            )
            owner = obj.data if is_plain else obj
            if owner not in shared:
                shared[owner] = meshes.read(evaluated, found["kind"] == "walkmesh")
            reading = shared[owner]
            found["mesh"], self.used_slots[key] = reading.digest, reading.used_slots
            if reading.digest != known.get("mesh"):
                self.readings[key] = reading
            elif obj.type == "MESH" and obj.modifiers:
                self.sources.keep(key, reading.digest, obj)
        if found["kind"] == "mesh":
            slots = evaluated.material_slots
            used = [
                slots[it].material if it < len(slots) else None
                for it in self.used_slots[key]
            ]
            found["materials"] = [it and self.material_key(it.original) for it in used]
        return found

    def material_key(self, material: Any) -> str | None:
        if meshes.SURFACE in material:
            return None
        key = self.tags.key(material)
        if key is None or self.found_materials.get(key) != material:
            key = new_id()
            self.tags.set_key(material, key)
            self.found_materials[key] = material
        return key

    def take_reading(self, scene: Any, key: str) -> meshes.Reading:
        """An object's triangles, to be sent. What they are made from is remembered."""
        obj = self.found[key]
        reading = self.readings.pop(key, None) or meshes.read(
            obj.evaluated_get(scene.view_layers[0].depsgraph),
            objects.kind_of(obj) == "walkmesh",
        )
        if obj.type == "MESH":
            self.sources.keep(key, reading.digest, obj)
        return reading
