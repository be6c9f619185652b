"""Runs in Blender, and does there what `measure.py` asks.

Run by a Python that has `bpy`, it first does what Blender would with its arguments.
"""

import ast
import inspect
import json
import os
import random
import runpy
import select
import socket
import sys
import threading
import time
import traceback
from collections.abc import Callable, Generator
from pathlib import Path
from typing import Any

import bpy

# Only `bpy` makes this one importable.
bmesh = __import__("bmesh")
survey = runpy.run_path(str(Path(__file__).with_name("survey.py")))

# Work that waits for the link. It is resumed at each tick.
Waiting = Generator[None, None, Any]


def link() -> Any:
    return next(iter(sys.modules["maquette_link.link"].LINKS.values()))


def objects() -> Any:
    return link().scene.objects


def operators() -> Any:
    return sys.modules["maquette_link.windows"].context()


def until(condition: Callable[[], object]) -> Waiting:
    """Returns the time at which a condition came true."""
    deadline = time.time() + 60
    while not condition():
        assert time.time() < deadline, "it never came true"
        yield
    return time.time()


def rest(seconds: float = 1.0) -> Waiting:
    """Waits until nothing has gone either way for a while, and returns the counts."""
    yield from until(lambda: link().received)
    counts, since = None, time.time()
    while True:
        is_busy = link().pending or link().tracker.is_disturbed
        if is_busy or counts != (link().sent, link().received):
            counts, since = (link().sent, link().received), time.time()
        elif time.time() > since + seconds:
            return counts
        yield


def delivery(change: Callable[[], object]) -> Waiting:
    """The seconds from the start of a change until the editor says that it has made it."""
    answered: list[float] = []

    # Blender may be drawing when the answer comes.
    def listen(stream: socket.socket) -> None:
        select.select([stream], [], [], 60)
        answered.append(time.time())

    threading.Thread(
        target=listen, args=[link().connection.socket], daemon=True
    ).start()
    sent, start = link().sent, time.time()
    change()
    end = yield from until(lambda: link().sent > sent and not link().pending)
    return min([end, *answered]) - start


def evaluation(condition: Callable[[], object]) -> Waiting:
    """Returns the time at which Blender first evaluated a scene that meets a condition."""
    times: list[float] = []

    def note(*_: Any) -> None:
        if condition():
            times.append(time.time())

    bpy.app.handlers.depsgraph_update_post.append(note)
    end = yield from until(condition)
    bpy.app.handlers.depsgraph_update_post.remove(note)
    return min([end, *times])


def edit_mesh(obj: Any, change: Callable[[Any], object]) -> None:
    mesh = bmesh.new()
    mesh.from_mesh(obj.data)
    mesh.verts.ensure_lookup_table()
    change(mesh)
    mesh.to_mesh(obj.data)
    obj.data.update()


def add(name: str, data: Any) -> Any:
    obj = bpy.data.objects.new(name, data)
    link().scene.collection.objects.link(obj)
    return obj


def add_cube(name: str) -> Any:
    obj = add(name, bpy.data.meshes.new(name))
    edit_mesh(obj, lambda mesh: bmesh.ops.create_cube(mesh, size=1))
    return obj


def hills(has_own_normals: bool) -> Any:
    """A smooth mesh of 100,000 triangles with texture coordinates, which no object has yet."""
    mesh, data = bmesh.new(), bpy.data.meshes.new("Hills")
    mesh.loops.layers.uv.new()
    bmesh.ops.create_grid(mesh, x_segments=250, y_segments=200, size=5, calc_uvs=True)
    for vertex in mesh.verts:
        vertex.co.z = random.random() * 0.02
    for face in mesh.faces:
        face.smooth = True
    mesh.to_mesh(data)
    if has_own_normals:
        if hasattr(data, "use_auto_smooth"):
            data.use_auto_smooth = True
        data.normals_split_custom_set_from_vertices([(0, 0, 1)] * len(data.vertices))
    return data


def paint(name: str, color: list[float]) -> Any:
    material = bpy.data.materials.new(name)
    material.use_nodes = True
    shader(material).inputs["Base Color"].default_value = [*color, 1]
    return material


def shader(material: Any) -> Any:
    return next(it for it in material.node_tree.nodes if it.type == "BSDF_PRINCIPLED")


def random_edit(seed: int) -> str:
    """Makes an edit to the objects whose names start with R."""
    chance = random.Random(seed)
    own = [obj for obj in objects() if obj.name.startswith("R ")]
    meshes = [obj for obj in own if obj.type == "MESH"]
    lamps = [obj for obj in own if obj.type == "LIGHT"]
    three = [chance.uniform(0.2, 1) for _ in range(3)]
    kinds = [
        "move",
        "turn",
        "scale",
        "vertex",
        "modifier",
        "material",
        "recolour",
        "add",
        "lamp",
        "relight",
        "duplicate",
        "delete",
        "rename",
        "parent",
    ]
    kind = chance.choice(kinds) if len(meshes) > 2 else "add"
    obj = chance.choice(meshes) if meshes else None
    if obj is None or kind == "add":
        add_cube(f"R {seed}").location = [10 * it for it in three]
    elif kind == "lamp" or (kind == "relight" and not lamps):
        add(
            f"R {seed}", bpy.data.lights.new("Lamp", chance.choice(["POINT", "SPOT"]))
        ).location = three
    elif kind == "relight":
        lamp = chance.choice(lamps)
        lamp.data.color, lamp.data.energy, lamp.rotation_euler = (
            three,
            100 * three[0],
            three,
        )
    elif kind == "move":
        obj.location = [10 * it for it in three]
    elif kind == "turn":
        obj.rotation_euler = three
    elif kind == "scale":
        obj.scale = [three[0] + 0.5] * 3
    elif kind == "vertex":
        edit_mesh(obj, lambda mesh: setattr(chance.choice(mesh.verts), "co", three))
    elif kind == "modifier" and len(obj.modifiers) < 2:
        obj.modifiers.new("Random", chance.choice(["ARRAY", "BEVEL", "SOLIDIFY"]))
    elif kind == "recolour" and obj.active_material:
        shader(obj.active_material).inputs["Base Color"].default_value = [*three, 1]
    elif kind in ("material", "recolour", "modifier"):
        obj.data.materials.append(paint(f"Paint {seed}", three))
        chance.choice(obj.data.polygons).material_index = len(obj.data.materials) - 1
        obj.data.update()
    elif kind == "duplicate":
        copy = obj.copy()
        copy.name, copy.data, copy.location = f"R {seed}", obj.data.copy(), three
        link().scene.collection.objects.link(copy)
    elif kind == "delete":
        bpy.data.objects.remove(chance.choice(own))
    elif kind == "rename":
        obj.name = f"R {seed}"
    else:
        obj.parent = chance.choice(
            [
                None,
                *(
                    it
                    for it in meshes
                    if it != obj and it not in obj.children_recursive
                ),
            ]
        )
    return kind


def evaluate(code: str) -> Any:
    *statements, last = ast.parse(code).body
    if not isinstance(last, ast.Expr):
        statements.append(last)
    exec(compile(ast.Module(statements, []), "<asked>", "exec"), globals())  # noqa: S102
    if isinstance(last, ast.Expr):
        return eval(compile(ast.Expression(last.value), "<asked>", "eval"), globals())
    return None


def serve() -> Waiting:
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(os.environ["PUPPET"] + "~")
    listener.listen()
    os.rename(os.environ["PUPPET"] + "~", os.environ["PUPPET"])
    while not select.select([listener], [], [], 0)[0]:
        yield
    caller = listener.accept()[0]
    stream = caller.makefile("rw")
    while True:
        while not select.select([caller], [], [], 0)[0]:
            yield
        if not (line := stream.readline()):
            os._exit(0)
        try:
            value = evaluate(json.loads(line))
            reply = [True, (yield from value) if inspect.isgenerator(value) else value]
        except Exception:  # noqa: BLE001 Whoever asked is told.
            reply = [False, traceback.format_exc()]
        print(json.dumps(reply, default=str), file=stream, flush=True)


def main() -> None:
    server, options = serve(), sys.argv[1 : sys.argv.index("--")]
    if bpy.app.binary_path:
        bpy.app.timers.register(lambda: next(server) or 0.003, persistent=True)
        return
    if "--factory-startup" not in options:
        bpy.ops.wm.read_userpref()
    for file in (option for option in options if option.endswith(".blend")):
        bpy.ops.wm.open_mainfile(filepath=file, use_scripts=False)
    runpy.run_path(options[options.index("--python") + 1], run_name="__main__")
    while "--background" not in options:
        pause = sys.modules["maquette_link"].tick()
        next(server)
        time.sleep(min(pause, 0.01))


main()
