"""What a scene was last seen to hold, and when each part of that was changed in Blender.

It is saved in the `.blend`. The editor knows the time of the latest change that its
document has, so after any break the two can tell which changes it still needs.
"""

from dataclasses import dataclass, field
from typing import Any

Properties = dict[str, Any]

# The property that is stamped when an object is deleted.
EXISTENCE = "existence"


@dataclass
class Book:
    """The objects or the materials, by key."""

    values: dict[str, Properties] = field(default_factory=dict)
    stamps: dict[str, dict[str, float]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.unsent: dict[str, set[str]] = {}

    def observe(self, key: str, found: Properties, time: float) -> None:
        """Notes whatever differs from last time as a change that was made in Blender."""
        known = self.values.setdefault(key, {})
        for name, value in found.items():
            if name not in known or known[name] != value:
                known[name] = value
                self.stamp(key, name, time)

    def observe_deletion(self, key: str, time: float) -> None:
        self.forget(key)
        self.stamp(key, EXISTENCE, time)

    def accept(self, key: str, told: Properties) -> None:
        """Notes values that came from the editor, so that they are not sent back."""
        known, stamps = self.values.setdefault(key, {}), self.stamps.get(key, {})
        stamps.pop(EXISTENCE, None)
        for name, value in told.items():
            # Being told its own change is no sign that the editor has saved that.
            if name not in known or known[name] != value:
                known[name] = value
                stamps.pop(name, None)

    def forget(self, key: str) -> None:
        for table in (self.values, self.stamps, self.unsent):
            table.pop(key, None)

    def stamp(self, key: str, name: str, time: float) -> None:
        self.stamps.setdefault(key, {})[name] = time
        self.unsent.setdefault(key, set()).add(name)

    def resend_since(self, time: float) -> None:
        self.unsent = {
            key: names
            for key, stamps in self.stamps.items()
            if (names := {name for name, stamp in stamps.items() if stamp > time})
        }

    def take_unsent(self) -> dict[str, Properties | None]:
        """The changed properties of each key, or `None` for one that was deleted."""
        unsent, self.unsent = self.unsent, {}
        return {
            key: {
                name: value for name, value in self.values[key].items() if name in names
            }
            if key in self.values
            else None
            for key, names in unsent.items()
        }

    def names(self) -> dict[str, str]:
        return {key: values.get("name", "") for key, values in self.values.items()}
