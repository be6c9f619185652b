"""Runs in Blender. Copies the add-on to the user's own, and switches it on."""

import shutil
from pathlib import Path

import bpy

ADD_ON = "maquette_link"

folder = Path(bpy.utils.user_resource("SCRIPTS", path="addons", create=True))
shutil.copytree(Path(__file__).with_name(ADD_ON), folder / ADD_ON, dirs_exist_ok=True)
bpy.utils.refresh_script_paths()
bpy.ops.preferences.addon_refresh()
bpy.ops.preferences.addon_enable(module=ADD_ON)
bpy.ops.wm.save_userpref()
