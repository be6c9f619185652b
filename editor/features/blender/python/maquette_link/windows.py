"""What a link does in Blender's windows, if it has any."""

import time
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import bpy

from .objects import KIND

# The longest pause within a drag, in seconds, where Blender does not say that one is on.
HESITATION = 2.0


def all_windows() -> list[Any]:
    return [] if bpy.app.background else list(bpy.context.window_manager.windows)


def context() -> AbstractContextManager[Any]:
    """What operators need, and a timer lacks."""
    windows = all_windows()
    return bpy.context.temp_override(window=windows[0]) if windows else nullcontext()


def viewports(scene: Any = None) -> list[tuple[Any, Any]]:
    """Each 3D viewport with its window, or only those that show a scene."""
    windows = [window for window in all_windows() if scene in (None, window.scene)]
    return [
        (it, area)
        for it in windows
        for area in it.screen.areas
        if area.type == "VIEW_3D"
    ]


def push_undo() -> None:
    """Makes the editor's changes a step, or Blender's next undo would take them along."""
    if all_windows():
        with context():
            bpy.ops.ed.undo_push(message="Maquette")


def show(scene: Any, chosen: list[Any]) -> None:
    """Selects some objects and frames them. With none, it frames everything."""
    view_layer = scene.view_layers[0]
    if view_layer.objects.active and view_layer.objects.active.mode != "OBJECT":
        return
    for obj in chosen:
        if obj.get(KIND) == "walkmesh":
            obj.display_type = "TEXTURED"
    # A room is an empty, so it is framed by what is under it.
    whole = set(chosen)
    select(view_layer, [obj for obj in scene.objects if is_within(obj, whole)])
    for window, area in viewports(scene):
        region = next(region for region in area.regions if region.type == "WINDOW")
        with bpy.context.temp_override(window=window, area=area, region=region):
            (bpy.ops.view3d.view_selected if chosen else bpy.ops.view3d.view_all)()
    select(view_layer, chosen)


def is_within(obj: Any, tops: set[Any]) -> bool:
    while obj is not None and obj not in tops:
        obj = obj.parent
    return obj is not None


def select(view_layer: Any, chosen: list[Any]) -> None:
    for obj in list(view_layer.objects.selected):
        obj.select_set(False, view_layer=view_layer)
    for obj in chosen:
        if obj.visible_get(view_layer=view_layer):
            obj.select_set(True, view_layer=view_layer)
            view_layer.objects.active = obj


class Drags:
    """Tells which changes are parts of one drag, so that they are one step in the editor.

    A drag is a run of changes to the same properties, up to the end of an operator.
    """

    def __init__(self) -> None:
        self.operator: object = None
        # What the drag that may be under way changes, and when it last did.
        self.changed: object = None
        self.time = 0.0

    def notice_end(self) -> None:
        ended = bpy.context.window_manager.operators
        operator = (len(ended), ended[-1].as_pointer()) if ended else None
        if operator != self.operator:
            self.operator, self.changed = operator, None

    def continues(self, changed: object) -> bool:
        """Whether a change to some properties goes on from the one before."""
        windows, now = all_windows(), time.monotonic()
        # Blender says what is under way only from 4.2.
        running = [
            it for window in windows for it in getattr(window, "modal_operators", [])
        ]
        is_dragging = any(it.bl_idname.startswith("TRANSFORM_OT") for it in running)
        is_same = changed == self.changed and (
            is_dragging or now - self.time < HESITATION
        )
        self.changed, self.time = changed, now
        self.notice_end()
        return is_same and bool(windows)
