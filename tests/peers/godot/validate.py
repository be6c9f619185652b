"""Checks each level's JSON against its schema, and that its ids and indices lead somewhere."""

import json
import sys
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator


def faults(level: dict[str, Any], validator: Draft202012Validator) -> list[str]:
    found = [
        f"{error.json_path}: {error.message}" for error in validator.iter_errors(level)
    ]
    if found:
        return found
    nodes = level["entities"] + level["nodes"]
    ids = {node["id"] for node in nodes}
    if len(ids) < len(nodes):
        found.append("two nodes have one id")
    named = [node["parent"] for node in nodes]
    for node in nodes:
        named += node.get("room", {}).get("sees", [])
        fields = level["classes"].get(node.get("class"), {}).get("fields", {})
        for key, field in fields.items():
            if field["type"] == "reference" and key in node["fields"]:
                named += node["fields"][key] if field["list"] else [node["fields"][key]]
    triangles = level["walkmesh"]["triangles"]
    for index, triangle in enumerate(triangles):
        named.append(triangle["room"])
        for other in triangle["neighbours"]:
            if other >= 0 and index not in triangles[other]["neighbours"]:
                found.append(f"triangle {other} does not lead back to {index}")
    return found + [
        f"there is no node {name}" for name in set(named) - ids - {None, "1"}
    ]


def main(schema: str, *files: str) -> int:
    validator = Draft202012Validator(json.loads(Path(schema).read_bytes()))
    validator.check_schema(validator.schema)
    levels = {
        file: json.loads(Path(file).read_bytes())
        for file in files
        if Path(file).exists()
    }
    levels = {
        file: it for file, it in levels.items() if it["format"] == "maquette-level"
    }
    found = [
        f"{file}: {fault}"
        for file, it in levels.items()
        for fault in faults(it, validator)
    ]
    print(*found or [f"ok: the JSON of {len(levels)} levels is valid"], sep="\n")
    return int(bool(found))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
