"""Uses the inbox through the official client. It prints "waiting" when a message should be sent, then what it saw."""

import json
import sys

import anyio
import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client


def server(way):
    if "url" not in way:
        return StdioServerParameters(**way)
    http = httpx2.AsyncClient(headers={"Authorization": f"Bearer {way['token']}"}, timeout=30)
    return streamable_http_client(way["url"], http_client=http)


async def main():
    async with Client(server(json.loads(sys.argv[1]))) as client:

        async def text(name, arguments, **options):
            return (await client.call_tool(name, arguments, **options)).content[0].text

        async def on_progress(*_):
            print("waiting", flush=True)

        cursor = (await text("get_new_messages", {})).rsplit("cursor: ", 1)[1]
        wait = {"cursor": cursor, "words": ["开会"], "wait_seconds": 60}
        with anyio.move_on_after(0.5) as cancelled:
            await text("get_new_messages", wait)
        seen = {
            "was_cancelled": cancelled.cancelled_caught,
            "instructions": client.instructions,
            "messages": await text("get_new_messages", wait, progress_callback=on_progress),
            "chats": await text("list_recent_chats", {"cursor": cursor}),
        }
        print(json.dumps(seen), flush=True)


anyio.run(main)
