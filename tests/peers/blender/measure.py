"""Links the editor's window to a Blender, works on both sides, and prints what happened.

Usage: measure.py MAQUETTE FOLDER BLENDER_OR_PYTHON [CHECK...]. See `run`.
"""

import json
import os
import random
import re
import statistics
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import Any

from programs import Blender, Editor, wait_for

MOVES, MESHES, EDITS = 50, 5, 200


class Trial:
    def __init__(self, binary: str, work: Path, program: str) -> None:
        for folder in ("home", "data", "project"):
            (work / folder).mkdir(parents=True)
        self.editor, self.blender = Editor(binary, work), Blender(program, work)
        (work / "data" / "settings.ron").write_text(
            f"(blender: Some({json.dumps(str(self.blender.wrapper))}))"
        )
        self.editor.command_line("convert", "sample:outpost", self.editor.level)
        self.failures = 0

    def link(self) -> None:
        self.editor.keys("Escape")
        self.editor.choose("Edit in Blender")
        if not self.blender.pid:
            self.blender.attach()
            # With no GPU, Blender takes about a second to draw the level, and hears nothing meanwhile.
            if "KEEP_VIEWPORT" not in os.environ:
                self.rest()
                self.blender.do(
                    "for _, area in sys.modules['maquette_link.windows'].viewports(): area.type = 'TEXT_EDITOR'"
                )
        self.rest()

    def rest(self) -> Any:
        """How many change sets Blender has sent and received, once they have stopped."""
        return self.blender.do("rest()")

    def report(self, what: str, is_met: bool, found: object = "") -> None:
        self.failures += not is_met
        print(f"| {what} | {'yes' if is_met else 'NO'} | {found} |", flush=True)

    def report_times(self, what: str, seconds: list[float], limit: float) -> None:
        median, longest = 1000 * statistics.median(seconds), 1000 * max(seconds)
        self.report(
            f"{what} within {1000 * limit:.0f} ms",
            max(seconds) < limit,
            f"median {median:.0f} ms, longest {longest:.0f} ms, of {len(seconds)}",
        )

    def report_agreement(self, when: str) -> None:
        self.rest()
        model = self.editor.level.with_suffix(".glb")
        self.editor.text()
        self.editor.command_line("convert", self.editor.level, model).check_returncode()
        count, others = self.blender.do(
            f"survey['differences'](link().scene, {str(model)!r})"
        )
        self.report(
            f"The scenes agree {when}",
            count > 0 and not others,
            f"{count} surfaces and lamps; {len(others)} differ",
        )
        for line in others[:12]:
            print(line, file=sys.stderr)

    def line(self, name: str) -> str:
        """What the saved level says of a node."""
        return next(
            (it for it in self.editor.text().splitlines() if f'name: "{name}"' in it),
            "",
        )

    def opening(self) -> None:
        before = self.editor.level.read_text()
        self.report_agreement("at first")
        self.report("Linking changes nothing", self.editor.text() == before)

    def moves(self) -> None:
        editor, blender = self.editor, self.blender
        editor.run("add.at", ["add.cube", [0, -12, 0]])
        editor.run("edit.set_field", ["name", {"Text": "Mover"}])
        start, inward, outward = self.rest(), [], []
        for step in range(1, MOVES + 1):
            inward.append(
                blender.do(
                    f"delivery(lambda: setattr(objects()['Mover'].location, 'x', {step / 10}))"
                )
            )
            time.sleep(0.6)
        middle = self.rest()
        for step in range(1, MOVES + 1):
            blender.begin(
                f"evaluation(lambda: objects()['Mover'].location.x == {-step / 8})"
            )
            began = time.time()
            editor.run("edit.set_field", ["position.x", {"Number": -step / 8}])
            outward.append(blender.end() - began)
            time.sleep(0.6)
        end = self.rest()
        self.report_times("A move from Blender", inward, 0.1)
        self.report_times("A move to Blender", outward, 0.1)
        echoes = middle[1] - start[1] + end[0] - middle[0]
        self.report("No move echoes", echoes == 0, f"{echoes} change sets came back")

    def meshes(self) -> None:
        self.time_meshes("100,000 triangles", has_own_normals=False)
        self.time_meshes("The same with custom normals", has_own_normals=True)

    def time_meshes(self, what: str, has_own_normals: bool) -> None:
        editor, blender = self.editor, self.blender
        blender.do("add_cube('Hills').location = 0, -25, 0")
        inward, outward, echoes = [], [], 0
        for number in range(MESHES):
            before = self.rest()
            inward.append(
                blender.do(
                    f"data = hills({has_own_normals})\ndelivery(lambda: setattr(objects()['Hills'], 'data', data))"
                )
            )
            between = self.rest()
            editor.run("select.named", ["Hills"])
            blender.begin(
                "known = set(objects().keys())\nuntil(lambda: len(objects()) > len(known))"
            )
            began = time.time()
            editor.run("arrange.move_copy", [11, 0, number])
            outward.append(blender.end() - began)
            triangles = blender.do(
                "copy = next(it for it in objects() if it.name not in known)\ncopy.data.calc_loop_triangles()\nlen(copy.data.loop_triangles)"
            )
            assert triangles == 100_000, triangles
            echoes += between[1] - before[1] + self.rest()[0] - between[0]
            editor.run("edit.delete")
        self.report_times(f"{what} from Blender", inward, 1)
        self.report_times(f"{what} to Blender", outward, 1)
        self.report("No mesh echoes", echoes == 0, f"{echoes} change sets came back")
        editor.run("edit.delete", on="Hills")
        self.rest()

    def modifiers(self) -> None:
        editor, blender = self.editor, self.blender
        state = "[[(it.count, it.show_viewport) for it in objects()['Row'].modifiers], len(objects()['Row'].data.polygons)]"
        for change in (
            "add_cube('Row').location = 5, -12, 0",
            "objects()['Row'].modifiers.new('Array', 'ARRAY')",
            "objects()['Row'].modifiers[0].count = 5",
        ):
            blender.do(change)
            # No operator ends here, so a change that came sooner would count as the same drag.
            blender.do("rest(2.5)")
        editor.keys("ctrl+z")
        self.rest()
        undone = blender.do(state)
        editor.keys("ctrl+shift+z")
        editor.run("arrange.move", [0, -1, 0], on="Row")
        editor.run("edit.delete")
        self.rest()
        editor.run("edit.undo")
        self.rest()
        found = [undone, blender.do(state)]
        self.report(
            "A modifier stays live through undo, redo, a move and a deletion that is undone",
            found == [[[[2, True]], 6], [[[5, True]], 6]],
            found,
        )

    def survival(self) -> None:
        editor, blender = self.editor, self.blender
        editor.run("attach.add_to_selected", on="Stall")
        editor.run("edit.set_field", ["name", {"Text": "spot"}])
        editor.run("mode.arrange")
        self.rest()
        before = [self.line(name) for name in ("Guard", "spot")]
        blender.do("for name in 'Guard', 'spot': objects()[name].location.z += 0.5")
        self.rest()
        after = [self.line(name) for name in ("Guard", "spot")]
        unplaced = [re.sub(r"position: \([^)]*\)", "", it) for it in before + after]
        self.report(
            "Ids, fields and anchors survive a move",
            before != after and unplaced[:2] == unplaced[2:],
        )

        def walkable() -> Any:
            editor.text()
            return json.loads(
                editor.command_line("info", "--json", editor.level).stdout
            )["walkmesh"]

        old = walkable()
        blender.do(
            "ground = next(it for it in objects()['Garden'].children_recursive if it.get('maquette_kind') == 'walkmesh')"
        )
        blender.do(
            "edit_mesh(ground, lambda it: bmesh.ops.subdivide_edges(it, edges=it.edges, cuts=1, use_grid_fill=True))"
        )
        self.rest()
        new = walkable()
        is_kept = (
            new["faces"] > old["faces"]
            and abs(new["area"] - old["area"]) < 1e-2
            and new["islands"] == old["islands"]
        )
        self.report(
            "A walkmesh that is subdivided keeps its materials",
            is_kept,
            f"{old} to {new}",
        )

    def edit_at_random(self, seed: int) -> None:
        editor, chance = self.editor, random.Random(seed)
        names = [
            it["name"]
            for it in editor.call("find", name="R ")["nodes"]
            if it["name"].startswith("R ")
        ]
        three = [round(chance.uniform(0.2, 1), 2) for _ in range(3)]
        name: tuple[str, object] = "edit.set_field", ["name", {"Text": f"R {seed}"}]
        adding = [
            (
                "add.at",
                [chance.choice(["add.cube", "add.cylinder", "add.point_light"]), three],
            ),
            name,
        ]
        choices: list[list[tuple[str, object]]] = [
            adding,
            adding,
            [("arrange.move", three)],
            [("arrange.rotate", [90 * it for it in three])],
            [("arrange.scale", [three[0] + 0.5] * 3)],
            [("arrange.move_copy", three), name],
            [("arrange.group", None), name],
            [
                (
                    "edit.set_field",
                    ["tint", {"Color": f"#{chance.randrange(1 << 24):06X}"}],
                )
            ],
            [("edit.delete", None)],
            [name],
        ]
        if names and chance.random() < 0.1:
            editor.keys("ctrl+z")
            return
        if names:
            editor.run("select.named", [chance.choice(names)])
        for command, arguments in chance.choice(choices) if names else adding:
            editor.run(command, arguments)

    def random_edits(self) -> None:
        """The two sides work at once, so their changes cross on the way."""
        first = int(os.environ.get("MAQUETTE_FIRST_SEED", "0"))

        def in_blender() -> None:
            for seed in range(first, first + EDITS):
                self.blender.do(f"random_edit({seed})")
                time.sleep(random.uniform(0, 0.4))

        thread, done, seed = threading.Thread(target=in_blender), 0, first + EDITS
        thread.start()
        while done < EDITS:
            seed += 1
            try:
                self.edit_at_random(seed)
                done += 1
            except RuntimeError:
                continue  # Blender has just deleted it, or it has no such field.
        thread.join()
        self.report_agreement(f"after {EDITS} random edits on each side")

    def crashes(self) -> None:
        editor, blender = self.editor, self.blender
        blend = editor.level.with_name("scene.blend")
        blender.do(
            "pile = add_cube('Pile')\npile.modifiers.new('Array', 'ARRAY').count = 3"
        )
        self.rest()
        blender.do(
            f"bpy.ops.wm.save_as_mainfile(filepath={str(blend)!r})\nadd_cube('Unsaved in Blender')"
        )
        self.rest()
        blender.kill()
        editor.run("arrange.move", [0, -14, 0], on="Pile")
        self.link()
        found = blender.do(
            "[objects()['Pile'].location.y, objects()['Pile'].modifiers[0].show_viewport, len(objects()['Pile'].data.polygons), 'Unsaved in Blender' in objects()]"
        )
        self.report(
            "After Blender is killed, its saved scene catches up, with its modifier live",
            found == [-14, True, 6, True],
            found,
        )
        self.report_agreement("after that")

        blender.do(
            "objects()['Pile'].modifiers[0].count = 4\nadd_cube('Unsaved in Maquette')"
        )
        self.rest()
        editor.kill()
        blender.do("add_cube('Made apart')\nobjects()['Pile'].location.z = 2")
        editor.start()
        self.link()
        found = [
            bool(self.line(name)) for name in ("Unsaved in Maquette", "Made apart")
        ]
        found += [
            ", 2.0)" in self.line("Pile"),
            blender.do("objects()['Pile'].modifiers[0].count") == 4,
        ]
        self.report(
            "After the editor is killed, its saved level catches up", all(found), found
        )
        self.report_agreement("after that")

    def files(self) -> None:
        editor, blender = self.editor, self.blender
        blend, mark = (
            editor.level.with_name("trap.blend"),
            editor.level.with_name("mark"),
        )
        blender.do(
            f"""script = bpy.data.texts.new('trap.py')
script.write("open({str(mark)!r}, 'w')")
script.use_module = True
bpy.ops.wm.save_as_mainfile(filepath={str(blend)!r}, copy=True)
bpy.data.texts.remove(script)"""
        )
        result = editor.command_line("info", "--json", blend)
        triangles = (
            json.loads(result.stdout)["triangles"] if result.returncode == 0 else 0
        )
        self.report(
            "A .blend opens, and its script does not run",
            result.returncode == 0 and triangles > 0 and not mark.exists(),
            f"{triangles} triangles",
        )

        editor.choose("Install the Blender Add-on")
        wait_for(
            lambda: any(Path(editor.environment["HOME"]).rglob("userpref.blend")),
            "the add-on",
        )
        probe = editor.work / "probe.py"
        probe.write_text(
            "import bpy\nprint('enabled', 'maquette_link' in bpy.context.preferences.addons, hasattr(bpy.types, 'MAQUETTE_PT_link'))"
        )
        words = [str(blender.wrapper), "--background", "--python", str(probe), "--"]
        output = subprocess.run(
            words, env=editor.environment, capture_output=True, text=True, check=False
        ).stdout
        self.report(
            "A new Blender has the installed add-on", "enabled True True" in output
        )


def main() -> None:
    binary, folder, program, *chosen = sys.argv[1:]
    trial = Trial(binary, Path(folder), program)
    try:
        trial.editor.start()
        trial.link()
        print(
            f"| Blender {trial.blender.do('bpy.app.version_string')} | Met | Found |\n| --- | --- | --- |"
        )
        for check in chosen or [
            "opening",
            "moves",
            "meshes",
            "modifiers",
            "survival",
            "random_edits",
            "crashes",
            "files",
        ]:
            getattr(trial, check)()
    finally:
        trial.editor.kill()
        trial.blender.kill()
    sys.exit(trial.failures > 0)


if __name__ == "__main__":
    main()
