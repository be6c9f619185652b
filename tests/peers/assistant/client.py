"""Has the official MCP client build a furnished level of three rooms.

Usage: client.py MAQUETTE FOLDER
"""

import asyncio
import base64
import json
import sys
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

FURNISHING = [
    "put a light in every room",
    "add a crate along the walls in each room",
    "scatter 3 enemies throughout the level",
]
MISTAKES = [
    {"command": "add.at", "arguments": {"position": 3}},
    {"command": "add.cub"},
    {"command": "file.save_to", "arguments": "../escaped.level"},
    {"command": "kotor.launch"},
]


async def call(session: Any, tool: str, **arguments: Any) -> Any:
    result = await session.call_tool(tool, arguments)
    content = result.content[0]
    assert not result.is_error, content.text
    if content.type == "image":
        return base64.b64decode(content.data)
    return json.loads(content.text)


async def check_schemas(session: Any) -> None:
    """Each command's example must fit its schema."""
    tools = (await session.list_tools()).tools
    for tool in tools:
        Draft202012Validator.check_schema(tool.input_schema)
    print("tools:", ", ".join(tool.name for tool in tools))
    commands = (await call(session, "commands"))["commands"]
    for command in commands:
        Draft202012Validator.check_schema(command["schema"])
        Draft202012Validator(command["schema"]).validate(command.get("example"))
    examples = sum("example" in command for command in commands)
    print(f"{len(commands)} commands, of which {examples} have examples that fit")


async def build(session: Any, project: Path) -> None:
    await call(session, "run", command="rooms.generate_from", arguments=[7, 3])
    for sentence in FURNISHING:
        print(*(await call(session, "ask", sentence=sentence))["steps"])
    await call(session, "run", command="add.at", arguments=["add.item", [0, 0, 0]])
    print("undone:", (await call(session, "undo"))["undone"])
    info = await call(session, "info")
    assert info["rooms"] == 3, info
    assert (await call(session, "find", **{"class": "creature"}))["count"] == 3
    assert await call(session, "check") == {"problems": []}
    picture = await call(session, "screenshot")
    assert picture.startswith(b"\x89PNG")
    (project / "three.png").write_bytes(picture)
    await call(session, "save", path="three.level")
    assert (project / "three.level").is_file()
    print(f"{info['entities']} entities in 3 rooms, no problems, and a picture")


async def main(maquette: str, folder: Path) -> None:
    project = folder / "project"
    project.mkdir()
    server = StdioServerParameters(command=maquette, args=["mcp", str(project)])
    async with stdio_client(server) as streams, ClientSession(*streams) as session:
        await session.initialize()
        await check_schemas(session)
        await build(session, project)
        for mistake in MISTAKES:
            result = await session.call_tool("run", mistake)
            assert result.is_error, mistake
            print("refused:", result.content[0].text)
    assert not (folder / "escaped.level").exists()


asyncio.run(main(sys.argv[1], Path(sys.argv[2])))
