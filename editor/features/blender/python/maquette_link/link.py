"""The conversation between one scene and its document.

Each side waits for its last changes to be acknowledged before it sends more, so a slow
side gets fewer and larger messages. Where changes cross on the way, Blender's win: the
editor has its own in its undo history.
"""

import os
import time
from typing import Any

import bpy

from . import windows
from .connection import VERSION, Attachments, Card, Connection, Message, cards
from .ledger import EXISTENCE, Properties
from .tags import SCENE, Tags, new_id
from .tracker import Tracker
from .update import Update

DOCUMENT = "maquette_document"

# In seconds: how often to look for the editor, the least time between scans that nothing
# has asked for, and how long the editor's changes must rest to become an undo step.
RETRY, SWEEP, REST = 0.25, 0.5, 0.3

Changes = dict[str, Properties | None]

# The links of the open file, by the tokens of their scenes.
LINKS: dict[str, "Link"] = {}


def find_links() -> None:
    """Takes up the links of a file that has been opened."""
    for scene in bpy.data.scenes:
        if SCENE in scene and scene[SCENE] not in LINKS and not scene.library:
            LINKS[scene[SCENE]] = link = Link(scene)
            is_saved = os.path.exists(bpy.data.filepath)
            link.tracker.scan(
                scene, os.path.getmtime(bpy.data.filepath) if is_saved else time.time()
            )


def link_scene(scene: Any, card: Card) -> "Link":
    """Links a scene to a document, which gets all that the scene has."""
    for link in LINKS.values():
        if link.document == card.document or link.tracker.tags.owns(scene):
            link.pause("Another scene has its document")
            link.document = ""
    scene[SCENE] = scene.get(SCENE) or new_id()
    scene[DOCUMENT] = card.document
    LINKS[scene[SCENE]] = link = Link(scene)
    link.tracker.objects.values.clear()
    link.tracker.objects.stamps.clear()
    link.tracker.materials.values.clear()
    return link


def open_document(card: Card) -> "Link":
    """Shows the scene of a document, which is made if the file has none."""
    find_links()
    link = next(
        (it for it in LINKS.values() if it.document == card.document and it.scene), None
    )
    if link is None:
        scene = bpy.context.scene
        if scene.objects or SCENE in scene:
            scene = bpy.data.scenes.new(card.title)
        scene.name = card.title
        link = link_scene(scene, card)
    link.is_paused = False
    for window in windows.all_windows()[:1]:
        window.scene = link.scene
    return link


def spelled(changes: Changes) -> Message:
    """The editor takes each object's properties as a list."""
    return {
        key: None if values is None else [{name: it} for name, it in values.items()]
        for key, values in changes.items()
    }


def gathered(changes: Message) -> Changes:
    return {
        key: None
        if items is None
        else {name: it for item in items for name, it in item.items()}
        for key, items in changes.items()
    }


class Link:
    def __init__(self, scene: Any) -> None:
        self.tracker = Tracker(Tags(scene[SCENE]), scene)
        self.document: str = scene.get(DOCUMENT, "")
        self.status, self.is_paused = "Waiting for Maquette", False
        self.connection: Connection | None = None
        self.drags = windows.Drags()
        self.retry_at = self.sweep_at = 0.0
        self.push_undo_at: float | None = None
        self.start_over()

    def start_over(self) -> None:
        self.is_welcomed = False
        # How many messages with changes have gone each way.
        self.sent = self.received = 0
        # The changes to objects and to materials that the editor has yet to acknowledge.
        self.pending: dict[int, tuple[Changes, Changes]] = {}
        self.told_file = ""
        self.tracker.pictures.sent.clear()

    @property
    def scene(self) -> Any:
        return next((it for it in bpy.data.scenes if self.tracker.tags.owns(it)), None)

    def pause(self, status: str) -> None:
        self.disconnect(status)
        self.is_paused = True

    def disconnect(self, status: str) -> None:
        if self.connection:
            self.connection.socket.close()
        self.connection, self.status = None, status
        self.start_over()

    def store(self) -> None:
        if scene := self.scene:
            self.tracker.scan(scene, time.time())
            self.tracker.store(scene)
            scene[DOCUMENT] = self.document

    def tick(self) -> None:
        # Undoing to before the link began takes the scene away, and must delete nothing.
        scene, now = self.scene, time.monotonic()
        if self.is_paused:
            return
        if scene is None:
            self.disconnect("Its scene has gone")
            return
        try:
            if self.connection is None and now >= self.retry_at:
                self.retry_at = now + RETRY
                card = next(
                    (it for it in cards() if it.document == self.document), None
                )
                self.connection = Connection(card) if card else None
            while self.connection and (received := self.connection.receive()):
                self.take(scene, *received)
            is_due = self.tracker.is_disturbed or now >= self.sweep_at
            if self.is_welcomed and not self.pending:
                scene.view_layers[0].update()
                if is_due or self.tracker.is_disturbed:
                    self.send_changes(scene)
                self.drags.notice_end()
        except OSError:
            self.disconnect("Waiting for Maquette")
        if self.push_undo_at is not None and now >= self.push_undo_at:
            self.push_undo_at = None
            windows.push_undo()

    def take(self, scene: Any, message: Message, data: memoryview) -> None:
        if "version" in message:
            self.take_welcome(scene, message)
            return
        self.document = message["document"]
        self.tracker.mesh_names |= message["mesh_names"]
        self.pending = {n: it for n, it in self.pending.items() if n > message["seen"]}
        if message["number"] == self.received:
            return

        self.send_changes(scene)
        told_objects, told_materials = (
            gathered(message["objects"]),
            gathered(message["materials"]),
        )
        if message["is_whole"]:
            unsettled = {key for objects, _ in self.pending.values() for key in objects}
            gone = self.tracker.found.keys() - told_objects.keys() - unsettled
            told_objects |= dict.fromkeys(gone)
        for ours in self.pending.values():
            for told, changes in zip((told_objects, told_materials), ours):
                for key in told.keys() & changes.keys():
                    theirs, own = told[key], changes[key]
                    if own is None:
                        del told[key]
                    elif theirs is not None:
                        told[key] = {
                            name: it for name, it in theirs.items() if name not in own
                        }
        message["library"] = gathered(message["library"])
        update = Update(self.tracker, scene, message, data)
        update.apply(told_objects, told_materials)
        if message["focus"] is not None:
            found = self.tracker.found
            windows.show(
                scene, [found[key] for key in message["focus"] if key in found]
            )
        self.received = message["number"]
        self.send({"notices": update.notices}, Attachments())
        # The first must be a step at once, or the user's first undo would go behind it.
        self.push_undo_at = time.monotonic() + (0 if message["is_whole"] else REST)

    def take_welcome(self, scene: Any, welcome: Message) -> None:
        if welcome["version"] != VERSION:
            self.pause(
                "This add-on is for another version of Maquette: install it again"
            )
            return
        tracker = self.tracker
        tracker.scan(scene, time.time())
        tracker.objects.resend_since(welcome["heard"])
        tracker.materials.resend_since(welcome["heard"])
        self.is_welcomed, self.status = True, f"Linked to {welcome['title']}"
        self.send_changes(scene)

    def send_changes(self, scene: Any) -> None:
        tracker, now, started = self.tracker, time.time(), time.monotonic()
        tracker.scan(scene, now)
        self.sweep_at = started + min(
            max(SWEEP, 50 * (time.monotonic() - started)), 10 * SWEEP
        )
        objects, materials = (
            tracker.objects.take_unsent(),
            tracker.materials.take_unsent(),
        )
        is_first = self.sent == 0
        if not (objects or materials or is_first):
            if self.told_file != bpy.data.filepath:
                self.send({}, Attachments())
            return

        shape = [
            {key: sorted(it or [EXISTENCE]) for key, it in each.items()}
            for each in (objects, materials)
        ]
        message: Message = {"time": now, "continues": self.drags.continues(shape)}
        self.sent += 1
        self.pending[self.sent] = objects, materials
        spares = self.spares(objects) if is_first else {}
        if is_first:
            known = tracker.objects.values.items()
            message["shared"] = [key for key, it in known if it.get("kind") != "frame"]

        attachments, records = Attachments(), {}
        library: Changes = {}
        for key, values in [*objects.items(), *spares.items()]:
            values = values or {}
            if "mesh" in values and values["mesh"] not in records:
                # The editor's undo cannot stop in the middle of a drag.
                for digest, _ in tracker.sources.of(key)[: message["continues"]]:
                    tracker.sources.drop(key, digest)
                record = tracker.take_reading(scene, key).record(attachments)
                records[values["mesh"]] = record | {
                    "alias": tracker.mesh_names.get(values["mesh"])
                }
            tracker.readings.pop(key, None)
            for material in filter(None, values.get("materials", [])):
                library[material] = tracker.materials.values.get(material, {})
            if "kind" in values and key in tracker.originals:
                values["like"] = tracker.originals.pop(key)
        described = [it or {} for it in [*materials.values(), *library.values()]]
        message |= {
            "objects": spelled(objects),
            "spares": spelled(spares),
            "materials": spelled(materials),
            "library": spelled(library),
            "meshes": records,
            "pictures": tracker.pictures.records(described, attachments),
        }
        self.send(message, attachments)

    def spares(self, changes: Changes) -> Changes:
        """The whole of each changed object and those above it, in case the editor has lost them."""
        known = self.tracker.objects.values
        spares: Changes = {}
        for key in changes:
            while key in known and key not in spares:
                spares[key] = dict(known[key])
                key = known[key].get("parent") or ""
        return spares

    def send(self, message: Message, attachments: Attachments) -> None:
        assert self.connection is not None
        self.told_file = bpy.data.filepath
        counts = {"number": self.sent, "seen": self.received, "file": self.told_file}
        self.connection.send(message | counts, attachments)
