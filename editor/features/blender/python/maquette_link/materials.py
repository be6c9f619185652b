"""The editor's materials as a Principled BSDF, and back.

A change from the editor touches only the inputs that it is about, so any other nodes
that the user has added stay.
"""

import os
import zlib
from typing import Any

import bpy

from . import colors
from .connection import Attachments, Message
from .ledger import Properties

# The custom property of an image that came from the editor as bytes.
PICTURE = "maquette_picture"

WHITE = [1.0, 1.0, 1.0, 1.0]

# The inputs that each map feeds. Blender 4 renamed some.
EMISSION = "Emission" if bpy.app.version < (4, 0) else "Emission Color"
SPECULAR = "Specular" if bpy.app.version < (4, 0) else "Specular IOR Level"
MAPS = {
    "color_map": ["Base Color"],
    "metal_rough_map": ["Roughness", "Metallic"],
    "normal_map": ["Normal"],
    "emission_map": [EMISSION],
}
UNPLACED = [0.0, 0.0, 1.0, 1.0, 0.0]


class Pictures:
    """Images by key. That of a file is its path. Each travels once on a connection."""

    def __init__(self) -> None:
        self.received: dict[str, tuple[str, bytes]] = {}
        self.images: dict[str, str] = {}
        self.sent: set[str] = set()

    def key(self, image: Any) -> str | None:
        if image is None:
            return None
        if image.packed_file:
            checksum = f"{zlib.crc32(image.packed_file.data):x}"
            given, _, key = image.get(PICTURE, "").partition(" ")
            key = key if given == checksum else f"{image.name}#{checksum}"
        elif image.source == "FILE" and image.filepath:
            key = os.path.abspath(
                bpy.path.abspath(image.filepath, library=image.library)
            )
        else:
            return None
        self.images[key] = image.name
        return str(key)

    def records(self, materials: list[Properties], attachments: Attachments) -> Message:
        records = {}
        for key in {
            it[name] for it in materials for name in MAPS if it.get(name)
        } - self.sent:
            if image := bpy.data.images.get(self.images.get(key, "")):
                data = image.packed_file and attachments.add(image.packed_file.data)
                records[key] = {"name": image.name, "data": data}
                self.sent.add(key)
        return records

    def take(self, records: Message, data: memoryview) -> None:
        for key, record in records.items():
            self.sent.add(key)
            if span := record["data"]:
                self.received[key] = record["name"], bytes(data[span[0] : sum(span)])

    def image(self, key: str) -> Any:
        image = bpy.data.images.get(self.images.get(key, ""))
        if image and self.key(image) == key:
            return image
        name, data = self.received.get(key, (os.path.basename(key), b""))
        image = bpy.data.images.new(name, 1, 1)
        if data:
            image.pack(data=data, data_len=len(data))
            image[PICTURE] = f"{zlib.crc32(data):x} {key}"
        else:
            image.filepath_raw = key
        image.source = "FILE"
        self.images[key] = image.name
        return image


def feeder(socket: Any) -> Any:
    return socket.links[0].from_node if socket.is_linked else None


def upstream(socket: Any, kind: str) -> Any:
    """The nearest node of a type that an input depends on."""
    sockets, seen = [socket], set()
    for each in sockets:
        node = feeder(each)
        if node is not None and node not in seen:
            if node.type == kind:
                return node
            seen.add(node)
            sockets.extend(node.inputs)
    return None


def principled(material: Any) -> Any:
    if material.node_tree is None or (
        bpy.app.version < (5, 0) and not material.use_nodes
    ):
        return None
    output = material.node_tree.get_output_node("ALL")
    return output and upstream(output.inputs["Surface"], "BSDF_PRINCIPLED")


def factor_socket(socket: Any) -> Any:
    """What holds an input's own value: itself, or a node that multiplies its picture."""
    node = feeder(socket)
    if node is None or upstream(socket, "TEX_IMAGE") is None:
        return socket
    if "MULTIPLY" not in (
        getattr(node, "blend_type", ""),
        getattr(node, "operation", ""),
    ):
        return None
    free = [it for it in node.inputs if it.enabled and not it.is_linked]
    return next((it for it in free if it.type == socket.type), None)


def factor(socket: Any) -> Any:
    holder = factor_socket(socket)
    if socket.type == "RGBA":
        return list(holder.default_value) if holder else WHITE
    return min(max(holder.default_value, 0.0), 1.0) if holder else 1.0


def set_factor(socket: Any, value: Any) -> None:
    holder = factor_socket(socket)
    if holder is None and value not in (1.0, WHITE):
        source = socket.links[0].from_socket
        if socket.type == "RGBA":
            node = feed(socket, "ShaderNodeMixRGB")
            node.blend_type, node.inputs[0].default_value = "MULTIPLY", 1.0
            first, holder = node.inputs[1:3]
        else:
            node = feed(socket, "ShaderNodeMath")
            node.operation = "MULTIPLY"
            first, holder = node.inputs[:2]
        socket.id_data.links.new(source, first)
        source.node.location.x = node.location.x - 300
    if holder is not None:
        holder.default_value = value


def feed(socket: Any, kind: str, output: int = 0) -> Any:
    """Adds a node to the left of an input, and links it to that."""
    node = socket.id_data.nodes.new(kind)
    row = list(socket.node.inputs).index(socket)
    node.location = socket.node.location.x - 300, socket.node.location.y - 40 * row
    socket.id_data.links.new(node.outputs[output], socket)
    return node


def image_node(shader: Any, name: str) -> Any:
    socket = shader.inputs[MAPS[name][0]]
    # A picture of roughness alone, or of heights, is not the map that the editor means.
    through = {"metal_rough_map": "SEPARATE_COLOR", "normal_map": "NORMAL_MAP"}.get(
        name
    )
    return (
        upstream(socket, "TEX_IMAGE")
        if not through or upstream(socket, through)
        else None
    )


def set_map(shader: Any, name: str, image: Any) -> None:
    node, links = image_node(shader, name), shader.id_data.links
    if node is None or image is None:
        sockets = [shader.inputs[it] for it in MAPS[name]]
        factors = [(it, factor(it)) for it in sockets if it.type != "VECTOR"]
        if image is not None:
            inlet = sockets[0]
            if name == "normal_map":
                inlet = feed(inlet, "ShaderNodeNormalMap").inputs["Color"]
            elif name == "metal_rough_map":
                channels = feed(inlet, "ShaderNodeSeparateColor", 1)
                links.new(channels.outputs[2], sockets[1])
                inlet = channels.inputs[0]
            node = feed(inlet, "ShaderNodeTexImage")
        elif node is not None:
            for link in [link for socket in sockets for link in socket.links]:
                links.remove(link)
        for socket, value in factors:
            set_factor(socket, value)
    if image is not None:
        node.image = image
        if name in ("normal_map", "metal_rough_map"):
            image.colorspace_settings.name = "Non-Color"


def placement(shader: Any) -> list[float]:
    nodes = [node for name in MAPS if (node := image_node(shader, name))]
    mapping = upstream(nodes[0].inputs["Vector"], "MAPPING") if nodes else None
    if mapping is None or mapping.vector_type != "POINT":
        return UNPLACED
    offset, turn, scale = (it.default_value for it in mapping.inputs[1:4])
    return [offset[0], offset[1], scale[0], scale[1], turn[2]]


def set_placement(shader: Any, numbers: list[float]) -> None:
    for node in filter(None, (image_node(shader, name) for name in MAPS)):
        mapping = upstream(node.inputs["Vector"], "MAPPING")
        if mapping is None and numbers != UNPLACED:
            mapping = feed(node.inputs["Vector"], "ShaderNodeMapping")
            feed(mapping.inputs["Vector"], "ShaderNodeTexCoord", 2)
        if mapping is not None:
            mapping.vector_type = "POINT"
            offset, turn, scale = (it.default_value for it in mapping.inputs[1:4])
            offset[0], offset[1], scale[0], scale[1], turn[2] = numbers


def read(material: Any, pictures: Pictures) -> Properties:
    found = {"name": material.name, "one_sided": material.use_backface_culling}
    shader = principled(material)
    if shader is None:
        color = material.diffuse_color
        return found | {
            "color": colors.to_text(color, color[3]),
            "metallic": material.metallic,
            "roughness": material.roughness,
        }
    inputs = shader.inputs
    strength = max(inputs["Emission Strength"].default_value, 0.0)
    for name in MAPS:
        node = image_node(shader, name)
        found[name] = pictures.key(node and node.image)
    return found | {
        "color": colors.to_text(factor(inputs["Base Color"]), factor(inputs["Alpha"])),
        "metallic": factor(inputs["Metallic"]),
        "roughness": factor(inputs["Roughness"]),
        # Blender's usual 0.5 is what a real material has.
        "specular": min(2 * factor(inputs[SPECULAR]), 1.0),
        "emission": [colors.to_text(factor(inputs[EMISSION])), strength]
        if strength
        else ["#000000", 1.0],
        "placement": placement(shader),
    }


def create(name: str) -> Any:
    material = bpy.data.materials.new(name)
    if bpy.app.version < (5, 0):
        material.use_nodes = True
    return material


def write(material: Any, told: Properties, pictures: Pictures) -> None:
    if "one_sided" in told:
        material.use_backface_culling = told["one_sided"]
    if "color" in told:
        material.diffuse_color = colors.from_text(told["color"])
    for name in {"metallic", "roughness"} & told.keys():
        setattr(material, name, told[name])
    shader = principled(material)
    if shader is None:
        return

    inputs, placed = shader.inputs, told.get("placement", placement(shader))
    for name in MAPS.keys() & told.keys():
        set_map(shader, name, told[name] and pictures.image(told[name]))
    if placed != placement(shader) or MAPS.keys() & told.keys():
        set_placement(shader, placed)
    if node := image_node(shader, "color_map"):
        material.node_tree.nodes.active = node  # Solid shading shows this one.
    if "color" in told:
        *color, alpha = colors.from_text(told["color"])
        set_factor(inputs["Base Color"], [*color, 1.0])
        set_factor(inputs["Alpha"], alpha)
        if alpha < 1 and hasattr(material, "blend_method"):
            material.blend_method = "BLEND"
    for name in {"metallic", "roughness"} & told.keys():
        set_factor(inputs[name.title()], told[name])
    if "specular" in told:
        set_factor(inputs[SPECULAR], told["specular"] / 2)
    if "emission" in told:
        set_factor(inputs[EMISSION], colors.from_text(told["emission"][0]))
        inputs["Emission Strength"].default_value = told["emission"][1]
