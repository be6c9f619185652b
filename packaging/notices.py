"""Prints the notices of all that is built into Maquette on any platform.

It fails if a crate can be had only under a licence that is not listed here.
"""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
ALLOWED = {
    "0BSD",
    "Apache-2.0",
    "Apache-2.0 WITH LLVM-exception",
    "BSD-2-Clause",
    "BSD-3-Clause",
    "BSL-1.0",
    "CC0-1.0",
    # It covers the list of root certificates, and asks only that its text goes along.
    "CDLA-Permissive-2.0",
    "ISC",
    "MIT",
    "MIT-0",
    # It binds only the crate's own files, which we do not change.
    "MPL-2.0",
    "Unicode-3.0",
    "Unlicense",
    "Zlib",
}
INTRODUCTION = """Maquette includes the following work of others. Each crate is unchanged, and its
source is published in Rust's package registry under the name and version given here."""
NOTICE = re.compile(r"(un)?licen[cs]e|copying|copyright|notice", re.IGNORECASE)


def is_allowed(expression: str) -> bool:
    """Works out an SPDX expression, innermost brackets first."""
    while inner := re.search(r"\(([^()]*)\)", expression):
        verdict = "MIT" if is_allowed(inner[1]) else "refused"
        expression = expression.replace(inner[0], verdict)
    choices = re.split(r" OR |/", expression)
    return any(
        all(part.strip() in ALLOWED for part in one.split(" AND ")) for one in choices
    )


def shipped_crates() -> list[Any]:
    command = ["cargo", "metadata", "--locked", "--all-features", "--format-version=1"]
    metadata = json.loads(subprocess.check_output(command, cwd=ROOT))
    nodes = {node["id"]: node for node in metadata["resolve"]["nodes"]}
    reached, pending = set(), [metadata["resolve"]["root"]]
    while pending:
        if (crate := pending.pop()) not in reached:
            reached.add(crate)
            for edge in nodes[crate]["deps"]:
                if any(use["kind"] is None for use in edge["dep_kinds"]):
                    pending.append(edge["pkg"])
    return [
        crate
        for crate in metadata["packages"]
        if crate["id"] in reached and crate["source"]
    ]


def main() -> None:
    users = defaultdict(list)
    for font in sorted((ROOT / "fonts").glob("LICENSE-*")):
        users[font.read_text(encoding="utf-8").strip()].append(
            font.name.removeprefix("LICENSE-")
        )
    for crate in shipped_crates():
        title, licence = (
            f"{crate['name']} {crate['version']}",
            crate["license"] or "no licence",
        )
        if not is_allowed(licence):
            sys.exit(f"{title} is under {licence}, which is not allowed")
        folder = Path(crate["manifest_path"]).parent
        files = [file for file in sorted(folder.iterdir()) if NOTICE.match(file.name)]
        texts = [
            file.read_text("utf-8", "replace").strip()
            for file in files
            if file.is_file()
        ]
        authors = ", ".join(crate["authors"]) or f"the authors of {crate['name']}"
        for text in texts or [
            f"By {authors}. It has no licence file, and names {licence}."
        ]:
            users[text].append(f"{title} ({licence})")
    sections = [
        "\n".join(["=" * 79, *names, "", text]) for text, names in users.items()
    ]
    notices = "\n\n".join([INTRODUCTION, *sections])
    sys.stdout.buffer.write(f"{notices}\n".encode())


if __name__ == "__main__":
    main()
