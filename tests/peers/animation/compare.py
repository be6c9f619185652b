"""Runs in Blender. Plays a clip of MODEL.glb, and compares its bones with MODEL.tsv."""

import sys
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

# The glTF importer of Blender 3.4 uses a name that NumPy has dropped.
vars(np).setdefault("bool", bool)

MOST_ERROR = 0.001


def play(model: str, clip: str) -> Any:
    """Opens the model, and returns its armature with the clip on it."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = 24
    bpy.ops.import_scene.gltf(filepath=f"{model}.glb")
    armature = next(it for it in bpy.data.objects if it.type == "ARMATURE")
    animation = armature.animation_data
    animation.action = animation.nla_tracks[clip].strips[0].action
    for bone in armature.pose.bones:
        bone.matrix_basis.identity()
    return armature


def main(model: str, clip: str) -> bool:
    """Prints the worst error, and returns whether it is small enough."""
    armature = play(model, clip)
    rows = [line.split("\t") for line in Path(f"{model}.tsv").read_text().splitlines()]
    places = np.array([row[2:] for row in rows], dtype=float)
    size = np.ptp(places[[row[0] == "0" for row in rows]], axis=0).max()
    worst = 0.0
    for (frame, name, *_), ours in zip(rows, places, strict=True):
        if bpy.context.scene.frame_current != int(frame):
            bpy.context.scene.frame_set(int(frame))
        theirs = armature.matrix_world @ armature.pose.bones[name].head
        worst = max(worst, (theirs - Vector(ours)).length / size)
    frames = int(rows[-1][0]) + 1
    print(f"{model}: {frames} frames, worst bone off by {worst:.4%} of its size")
    return worst <= MOST_ERROR


if not main(*sys.argv[sys.argv.index("--") + 1 :]):
    raise ValueError("a bone is too far from where Maquette has it")
