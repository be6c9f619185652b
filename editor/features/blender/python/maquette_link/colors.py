"""Colours, which are linear in Blender and `#RRGGBB` or `#RRGGBBAA` in the editor."""

from collections.abc import Sequence


def to_text(linear: Sequence[float], alpha: float = 1.0) -> str:
    def encoded(light: float) -> float:
        return (
            12.92 * light if light <= 0.0031308 else 1.055 * light ** (1 / 2.4) - 0.055
        )

    channels = [*map(encoded, linear[:3]), alpha]
    levels = [round(min(max(channel, 0.0), 1.0) * 255) for channel in channels]
    return "#" + bytes(levels[:3] if levels[3] == 255 else levels).hex().upper()


def from_text(text: str) -> list[float]:
    """Red, green, blue and alpha."""

    def decoded(level: float) -> float:
        return level / 12.92 if level <= 0.04045 else ((level + 0.055) / 1.055) ** 2.4

    levels = [level / 255 for level in bytes.fromhex(text[1:].ljust(8, "F"))]
    return [*map(decoded, levels[:3]), levels[3]]
