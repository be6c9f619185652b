"""The custom properties that say which of a document's ids a datablock stands for."""

import secrets
from collections.abc import Iterable
from typing import Any

SCENE, ID = "maquette_scene", "maquette_id"


def new_id() -> str:
    """Twelve hexadecimal digits, as the editor's own ids have."""
    return f"{secrets.randbelow(15 << 44) + (1 << 44):x}"


def free_name(wanted: str, collection: Any, owner: Any = None) -> str:
    """A name that fits, and that takes no other datablock's away."""
    stem = wanted.encode()[:56].decode(errors="ignore") or "Unnamed"
    name, number = stem, 0
    while collection.get(name) not in (None, owner):
        # Counting up from 1 would take quadratic time for a crowd of namesakes.
        number = number + 1 if number < 9 else secrets.randbelow(999_990) + 10
        name = f"{stem}.{number:03}"
    return name


class Tags:
    """Those of one scene. A datablock from another scene counts as having none."""

    def __init__(self, token: str) -> None:
        self.token = token

    def owns(self, scene: Any) -> bool:
        return bool(scene.get(SCENE) == self.token)

    def key(self, block: Any) -> str | None:
        token, _, key = str(block.get(ID, "")).partition(":")
        return key if token == self.token else None

    def set_key(self, block: Any, key: str) -> None:
        block[ID] = f"{self.token}:{key}"

    def sort_out(
        self, blocks: Iterable[Any], names: dict[str, str]
    ) -> tuple[dict[str, Any], list[Any]]:
        """The datablocks by key, and those that need a key of their own.

        A duplicate has its original's key. `names` tells them apart.
        """
        found: dict[str, Any] = {}
        strangers = []
        for block in blocks:
            key = self.key(block)
            if key is None:
                strangers.append(block)
            elif key not in found:
                found[key] = block
            elif block.name == names.get(key):
                strangers.append(found[key])
                found[key] = block
            else:
                strangers.append(block)
        return found, strangers
