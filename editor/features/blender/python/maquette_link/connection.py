"""Finding an editor that waits for Blender, and exchanging messages with it.

The editor's `protocol.rs` describes the messages.
"""

import json
import select
import socket
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any

VERSION = 1

# How many seconds the editor may stall in the middle of a message.
PATIENCE = 10.0

LENGTHS = struct.Struct("<II")

Message = dict[str, Any]


@dataclass(frozen=True)
class Card:
    """Where the editor listens for one document. Only the user can read its file."""

    document: str
    title: str
    port: int
    secret: str
    countersign: str


def cards() -> list[Card]:
    # The editor writes this file beside the add-on.
    folder = Path(__file__).with_name("cards.txt").read_text(encoding="utf-8")
    found = []
    for file in sorted(Path(folder).glob("*.json")):
        try:
            fields = json.loads(file.read_bytes())
            found.append(Card(*(fields[key] for key in Card.__annotations__)))
        except (OSError, ValueError, KeyError):
            continue  # The editor has just removed it.
    return found


class Attachments:
    """The arrays that follow a message's JSON."""

    def __init__(self) -> None:
        self.pieces: list[bytes] = []
        self.length = 0

    def add(self, data: bytes) -> list[int]:
        """Returns the start and the length by which the JSON refers to the data."""
        self.pieces.append(data)
        self.length += len(data)
        return [self.length - len(data), len(data)]


class Connection:
    """Every method raises `OSError` once the editor has gone."""

    def __init__(self, card: Card) -> None:
        self.card = card
        self.socket = socket.create_connection(("127.0.0.1", card.port), timeout=0.2)
        self.socket.settimeout(PATIENCE)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket.sendall(f"{card.secret}\n".encode())
        self.is_trusted = False

    def send(self, message: Message, attachments: Attachments) -> None:
        text = json.dumps(message, allow_nan=False).encode()
        self.socket.sendall(LENGTHS.pack(len(text), attachments.length) + text)
        for piece in attachments.pieces:
            self.socket.sendall(piece)

    def receive(self) -> tuple[Message, memoryview] | None:
        """The next message with its attachments, if one has begun to arrive."""
        if not select.select([self.socket], [], [], 0)[0]:
            return None
        # A crashed editor leaves its card, and any program may have its port now.
        if not self.is_trusted:
            expected = self.card.countersign.encode()
            if self.read(len(expected)) != expected:
                raise ConnectionError("it is not Maquette that answers")
            self.is_trusted = True
            return self.receive()
        text, attachments = LENGTHS.unpack(self.read(LENGTHS.size))
        return json.loads(bytes(self.read(text))), self.read(attachments)

    def read(self, length: int) -> memoryview:
        data, done = memoryview(bytearray(length)), 0
        while done < length:
            count = self.socket.recv_into(data[done:])
            if count == 0:
                raise ConnectionError("Maquette has closed the link")
            done += count
        return data
