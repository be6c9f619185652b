"""The Maquette tab of the 3D viewport's sidebar."""

from typing import Any

import bpy

from . import windows
from .connection import cards
from .link import LINKS, link_scene, open_document
from .tags import SCENE


def redraw() -> None:
    for _, area in windows.viewports():
        area.tag_redraw()


class OpenDocument(bpy.types.Operator):  # type: ignore[misc]
    """Show a document that Maquette offers, as a scene of its own"""

    bl_idname, bl_label = "maquette.open", "Open"
    __annotations__ = {"document": bpy.props.StringProperty()}

    def execute(self, _context: Any) -> set[str]:
        for card in cards():
            if card.document == self.document:
                open_document(card)
        return {"FINISHED"}


class SendScene(bpy.types.Operator):  # type: ignore[misc]
    """Link this scene to the document, and add all its objects to that"""

    bl_idname, bl_label = "maquette.send", "Send This Scene"
    __annotations__ = {"document": bpy.props.StringProperty()}

    def execute(self, context: Any) -> set[str]:
        for card in cards():
            if card.document == self.document:
                link_scene(context.scene, card)
        return {"FINISHED"}


class TogglePause(bpy.types.Operator):  # type: ignore[misc]
    """Stop exchanging changes, or catch up and go on"""

    bl_idname, bl_label = "maquette.pause", "Pause"

    def execute(self, context: Any) -> set[str]:
        link = LINKS.get(context.scene.get(SCENE))
        if link and link.is_paused:
            link.is_paused, link.status = False, "Waiting for Maquette"
        elif link:
            link.pause("Paused")
        return {"FINISHED"}


class LinkPanel(bpy.types.Panel):  # type: ignore[misc]
    bl_idname, bl_label, bl_category = "MAQUETTE_PT_link", "Maquette", "Maquette"
    bl_space_type, bl_region_type = "VIEW_3D", "UI"

    def draw(self, context: Any) -> None:
        link = LINKS.get(context.scene.get(SCENE))
        if link:
            self.layout.label(
                text=link.status, icon="LINKED" if link.is_welcomed else "UNLINKED"
            )
            self.layout.operator(
                TogglePause.bl_idname, text="Resume" if link.is_paused else "Pause"
            )
        offered = [
            card for card in cards() if not link or card.document != link.document
        ]
        for card in offered:
            box = self.layout.box()
            box.label(text=card.title, icon="FILE")
            for operator in (OpenDocument, SendScene):
                box.operator(operator.bl_idname).document = card.document
        if not link and not offered:
            self.layout.label(text="In Maquette, choose")
            self.layout.label(text="Blender > Wait for Blender")


CLASSES = [OpenDocument, SendScene, TogglePause, LinkPanel]
