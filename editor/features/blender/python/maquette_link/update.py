"""Making the editor's changes in a scene."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import bpy
import numpy as np

from . import colors, materials, meshes, objects, windows
from .connection import Message
from .ledger import Properties
from .sources import switch_off_modifiers
from .tags import free_name
from .tracker import Tracker


class Update:
    """One message's worth of changes. The tracker must have scanned just before."""

    def __init__(
        self, tracker: Tracker, scene: Any, message: Message, data: memoryview
    ) -> None:
        self.tracker, self.scene = tracker, scene
        self.message, self.data = message, data
        self.view_layer = scene.view_layers[0]
        self.built: dict[str, Any] = {}

        self.notices: list[str] = []

    def apply(
        self,
        told_objects: dict[str, Properties | None],
        told_materials: dict[str, Properties | None],
    ) -> None:
        tracker = self.tracker
        tracker.pictures.take(self.message["pictures"], self.data)
        for key, told in told_materials.items():
            if told and (
                key in tracker.found_materials or "one_sided" in told and "name" in told
            ):
                self.write_material(key, told)
        for key, told in told_objects.items():
            if told is None:
                self.delete(key)
            elif "kind" in told:
                self.provide(key, told)
        changed = {
            key: it for key, it in told_objects.items() if it and key in tracker.found
        }
        self.view_layer.update()

        self.place(changed)
        for key, told in changed.items():
            obj = tracker.found[key]
            if "name" in told and obj.name != told["name"] and not obj.library:
                obj.name = free_name(told["name"], bpy.data.objects, obj)
            objects.write(obj, told, self.view_layer)
            if "mesh" in told:
                self.reshape(key, told["mesh"])
        self.read_back(changed)

    def read_back(self, changed: dict[str, Properties]) -> None:
        """Enters what Blender has made of each value in the ledger, so nothing echoes."""
        tracker = self.tracker
        self.view_layer.update()
        shared: dict[Any, meshes.Reading] = {}
        for key, told in changed.items():
            if "mesh" in told:
                tracker.reshaped.add(key)
            found = tracker.read(self.scene, key, shared)
            if "mesh" in told and "mesh" in found:
                tracker.mesh_names[found["mesh"]] = told["mesh"]
                tracker.readings.pop(key, None)
            known = tracker.objects.values.get(key, {})
            if found["kind"] == "mesh" and told.keys() & {"mesh", "materials"}:
                wanted = (known | told).get("materials", [])
                found["materials"] = wanted
                told = told | {"materials": wanted}
                self.assign(key, wanted)
            # A parent that could not be given is a change that the editor must hear of.
            has_parent = found["parent"] == told.get("parent", found["parent"])
            names = told.keys() | (found.keys() - known.keys())
            names |= {"matrix"} if "parent" in told else set()
            if "light" in found and not told.keys() <= {
                "name",
                "parent",
                "matrix",
                "visible",
            }:
                names |= objects.read_lamp(tracker.found[key].data).keys()
            agreed = {name: found[name] for name in names & found.keys()}
            if not has_parent:
                agreed |= {"parent": told["parent"], "matrix": None}
            tracker.objects.accept(key, agreed)
            tracker.doubted.add(key)
        self.view_layer.update()
        tracker.reshaped -= {key for key, told in changed.items() if "mesh" in told}

    def write_material(self, key: str, told: Properties) -> Any:
        tracker = self.tracker
        material = tracker.found_materials.get(key)
        if material is None:
            material = materials.create(free_name(told["name"], bpy.data.materials))
            tracker.tags.set_key(material, key)
            tracker.found_materials[key] = material
        elif not material.library and "name" in told:
            material.name = free_name(told["name"], bpy.data.materials, material)
        found = materials.read(material, tracker.pictures)
        news = {name: value for name, value in told.items() if found.get(name) != value}
        materials.write(material, news, tracker.pictures)
        tracker.materials.accept(key, materials.read(material, tracker.pictures))
        return material

    @cached_property
    def deleted(self) -> dict[str | None, Any]:
        """The objects that earlier changes have taken out of the scene, by key."""
        outside = set(bpy.data.objects) - set(self.scene.objects)
        return {self.tracker.tags.key(obj): obj for obj in outside}

    def provide(self, key: str, told: Properties) -> None:
        """Sees that the scene has an object of the right kind for a key."""
        tracker = self.tracker
        if key not in tracker.found and key in self.deleted:
            obj = self.deleted.pop(key)
            self.scene.collection.objects.link(obj)
            obj.hide_render = False
            tracker.found[key] = obj
        if (
            key not in tracker.found
            or objects.kind_of(tracker.found[key]) != told["kind"]
        ):
            self.replace(key, told["kind"], told)

    def replace(self, key: str, kind: str, told: Properties) -> Any:
        """Makes a new object for a key, since Blender cannot change one's type."""
        tracker = self.tracker
        old, known = tracker.found.get(key), tracker.objects.values.get(key, {})
        name = (known | told).get("name", "")
        if old is not None:
            old.name = f"{name} before Maquette"
        obj = objects.create(free_name(name, bpy.data.objects), kind)
        self.scene.collection.objects.link(obj)
        if old is not None:
            for child in old.children:
                place = objects.place(child, old)[1]
                objects.set_place(child, obj, place)
            objects.set_place(obj, *objects.place(old, old.parent))
            obj.hide_render, obj.color = old.hide_render, old.color
            self.unlink(old)
            tracker.tags.set_key(old, "")
            old.use_fake_user = old.data is not None
        tracker.tags.set_key(obj, key)
        tracker.found[key] = obj
        return obj

    def delete(self, key: str) -> None:
        """Takes an object out of the scene. It is kept whole, in case that is undone."""
        self.tracker.objects.forget(key)
        if obj := self.tracker.found.pop(key, None):
            self.unlink(obj)
            if not obj.library:
                obj.name = f"Deleted {key}"

    def unlink(self, obj: Any) -> None:
        with object_mode(obj, self.view_layer):
            collections = [
                self.scene.collection,
                *self.scene.collection.children_recursive,
            ]
            for collection in collections:
                if collection.objects.get(obj.name) == obj:
                    collection.objects.unlink(obj)
        obj.parent = None

    def place(self, changed: dict[str, Properties]) -> None:
        tracker = self.tracker
        places = {}
        for key, told in changed.items():
            known = tracker.objects.values.get(key, {})
            # After a break everything is told again, and must not disturb a constraint.
            if "parent" not in known or not is_same_place(known, known | told):
                places[key] = known | told
        # Two objects may be changing places, which would be a loop half way through.
        for key, place in places.items():
            if tracker.found[key].parent not in (
                None,
                tracker.found.get(place.get("parent", "")),
            ):
                tracker.found[key].parent = None
        for key, place in places.items():
            obj, parent = tracker.found[key], tracker.found.get(place.get("parent", ""))
            above = parent
            while above not in (None, obj):
                above = above.parent
            if place.get("matrix"):
                objects.set_place(
                    obj, parent if above is None else None, place["matrix"]
                )

    def reshape(self, key: str, name: str) -> None:
        tracker = self.tracker
        obj, known = tracker.found[key], tracker.objects.values.get(key, {})
        if tracker.mesh_names.get(known.get("mesh", "")) == name:
            return
        if obj.type != "MESH":
            self.notices.append(f"“{obj.name}” is now a plain mesh in Blender")
            obj = self.replace(key, "mesh", {})
        sources = tracker.sources.of(key)
        with object_mode(obj, self.view_layer):
            for digest, source in sources:
                if tracker.mesh_names.get(digest) == name:
                    source.put_on(obj)
                    return
            old, obj.data = obj.data, self.mesh(obj.name, name)
        if any(modifier.show_viewport for modifier in obj.modifiers):
            switch_off_modifiers(obj)
            old.name, old.use_fake_user = f"{obj.name} before Maquette", True
            self.notices.append(
                f"“{obj.name}” has its modifiers switched off in Blender"
            )
        elif old.shape_keys:
            old.name, old.use_fake_user = f"{obj.name} before Maquette", True
        elif old.users == 0:
            bpy.data.meshes.remove(old)

    def mesh(self, title: str, name: str) -> Any:
        record = self.message["meshes"][name]
        if name in self.built:
            return self.built[name] if record["is_shared"] else self.built[name].copy()
        slots = meshes.attached(self.data, record["slots"], "u4")
        surfaces = []
        if record["is_walkmesh"]:
            named = [
                row for row, it in enumerate(self.message["surfaces"]) if it["name"]
            ]
            surfaces = np.union1d(np.array(named, "u4"), slots).tolist()
            slots = np.searchsorted(surfaces, slots)
        self.built[name] = mesh = meshes.build(title, record, self.data, slots)
        for row in surfaces:
            mesh.materials.append(self.surface(row))
        for _ in range(0 if surfaces or not slots.any() else slots.max() + 1):
            mesh.materials.append(None)
        return mesh

    def surface(self, row: int) -> Any:
        table = self.message["surfaces"]
        told = table[row] if row < len(table) else {"name": "", "color": "#808080"}
        name = f"Walk {row} {told['name']}".strip()
        material = bpy.data.materials.get(name)
        if material is None or material.get(meshes.SURFACE) != row:
            material = materials.create(free_name(name, bpy.data.materials))
            material[meshes.SURFACE] = min(row, 2**31 - 1)
            color = colors.to_text(colors.from_text(told["color"]))
            materials.write(material, {"color": color}, self.tracker.pictures)
        return material

    def assign(self, key: str, wanted: list[str | None]) -> None:
        tracker, obj = self.tracker, self.tracker.found[key]
        for index, material_key in zip(tracker.used_slots.get(key, []), wanted):
            material = tracker.found_materials.get(material_key or "")
            if (
                material is None
                and material_key
                and material_key in self.message["library"]
            ):
                material = self.write_material(
                    material_key, self.message["library"][material_key]
                )
            while material and len(obj.data.materials) <= index:
                obj.data.materials.append(None)
            if (
                index < len(obj.material_slots)
                and obj.material_slots[index].material != material
            ):
                if obj.data.users > 1:
                    obj.material_slots[index].link = "OBJECT"
                obj.material_slots[index].material = material


def is_same_place(old: Properties, new: Properties) -> bool:
    if old["parent"] != new["parent"] or not old.get("matrix"):
        return False
    return bool(np.allclose(old["matrix"], new["matrix"], rtol=1e-6, atol=1e-6))


@contextmanager
def object_mode(obj: Any, view_layer: Any) -> Iterator[None]:
    """Leaves any other mode for a while, since those keep their own copy of a mesh."""
    mode = obj.mode
    if mode != "OBJECT":
        with windows.context():
            bpy.ops.object.mode_set(mode="OBJECT")
    yield
    if mode != "OBJECT" and obj.users_scene and view_layer.objects.active:
        with windows.context():
            bpy.ops.object.mode_set(mode=mode)
