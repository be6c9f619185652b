"""Runs in Blender. Writes the scene of a `.blend` as a GLB: the last two arguments."""

import sys

import bpy
import numpy

# The exporter of Blender 3.4 uses a name that NumPy has dropped.
if bpy.app.version < (3, 5):
    numpy.bool = bool

source, target = sys.argv[-2:]
bpy.ops.wm.open_mainfile(filepath=source, load_ui=False, use_scripts=False)
# The link's own bookkeeping would become fields.
for block in [*bpy.data.scenes, *bpy.data.objects, *bpy.data.materials]:
    for name in [name for name in block.keys() if name.startswith("maquette_")]:  # noqa: SIM118
        del block[name]
modifiers = [it for obj in bpy.context.scene.objects for it in obj.modifiers]
bpy.ops.export_scene.gltf(
    filepath=target,
    export_format="GLB",
    # Applying modifiers can cost a model its shape keys.
    export_apply=any(it.type != "ARMATURE" for it in modifiers),
    export_cameras=True,
    export_lights=True,
    export_extras=True,
    use_active_scene=True,
    use_renderable=True,
)
