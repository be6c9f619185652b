"""Keeps scenes in step with documents that are open in Maquette.

This file ties the links to Blender's timers and handlers. A script that runs with no
window, where timers do not fire, calls `tick` itself.
"""

import traceback
from typing import Any

import bpy

from . import panel
from .link import LINKS, find_links

bl_info = {
    "name": "Maquette Link",
    "description": "Edit Maquette's levels live",
    "blender": (3, 4, 0),
    "version": (1, 0, 0),
    "location": "3D Viewport > Sidebar > Maquette",
    "category": "Import-Export",
}

# The seconds between ticks, while a link is connected and while none is.
BUSY, IDLE = 0.01, 0.25


def tick() -> float:
    """Exchanges changes, and returns the seconds until that is next due."""
    find_links()
    for link in LINKS.values():
        status = link.status
        try:
            link.tick()
        except Exception as error:  # noqa: BLE001 Blender would drop the timer.
            traceback.print_exc()
            link.pause(f"Stopped by a fault: {error}")
        if link.status != status:
            panel.redraw()
    return BUSY if any(link.connection for link in LINKS.values()) else IDLE


def on_update(_scene: Any, depsgraph: Any) -> None:
    for link in LINKS.values():
        if link.tracker.tags.owns(depsgraph.scene.original):
            link.tracker.note_updates(depsgraph.updates)


def on_undo(*_: Any) -> None:
    for link in LINKS.values():
        link.tracker.doubt_all()


def before_saving(*_: Any) -> None:
    for link in LINKS.values():
        link.store()


def before_loading(*_: Any) -> None:
    for link in LINKS.values():
        link.pause("Closed")
    LINKS.clear()


HANDLERS = {
    "depsgraph_update_post": on_update,
    "undo_post": on_undo,
    "redo_post": on_undo,
    "save_pre": before_saving,
    "load_pre": before_loading,
}


def register() -> None:
    for name, handler in HANDLERS.items():
        getattr(bpy.app.handlers, name).append(bpy.app.handlers.persistent(handler))
    for kind in panel.CLASSES:
        bpy.utils.register_class(kind)
    bpy.app.timers.register(tick, persistent=True)


def unregister() -> None:
    before_loading()
    if bpy.app.timers.is_registered(tick):
        bpy.app.timers.unregister(tick)
    for kind in panel.CLASSES:
        bpy.utils.unregister_class(kind)
    for name, handler in HANDLERS.items():
        getattr(bpy.app.handlers, name).remove(handler)
