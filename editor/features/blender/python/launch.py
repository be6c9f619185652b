"""Runs in a Blender that the editor starts. It links that to the document named last."""

import sys
from pathlib import Path

import addon_utils
import bpy

ADD_ON = "maquette_link"

# An installed copy may be from another version of the editor.
if addon_utils.check(ADD_ON)[1]:
    addon_utils.disable(ADD_ON)
for name in [name for name in sys.modules if name.partition(".")[0] == ADD_ON]:
    del sys.modules[name]
sys.path.insert(0, str(Path(__file__).parent))
add_on = __import__(ADD_ON)
add_on.register()

if not bpy.data.filepath:
    # The start-up file's cube, lamp and camera are no part of the document.
    for obj in list(bpy.context.scene.objects):
        bpy.data.objects.remove(obj)
    for _, area in add_on.windows.viewports():
        area.spaces.active.shading.color_type = "TEXTURE"
        area.spaces.active.overlay.show_relationship_lines = False
        area.spaces.active.clip_end = 10_000

# The splash screen would hide the scene. It is due before the first timer.
view = bpy.context.preferences.view
if view.show_splash and not bpy.app.background:
    was_dirty, view.show_splash = bpy.context.preferences.is_dirty, False

    def restore() -> None:
        view.show_splash, bpy.context.preferences.is_dirty = True, was_dirty

    bpy.app.timers.register(restore)

for card in add_on.connection.cards():
    if card.document == sys.argv[-1]:
        add_on.link.open_document(card)
