"""A helper that returns every item leaves the looking to its caller."""

import asyncio


async def source():
    try:
        yield {"type": "data", "v": open("x").read()}
    except OSError as e:
        yield {"type": "error", "message": str(e)}


async def collect(stream):
    return [event async for event in stream]


async def main():
    events = await asyncio.wait_for(collect(source()), timeout=1)
    return [e["v"] for e in events if e["type"] == "data"]  # expect: ITL201
