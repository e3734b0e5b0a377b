"""Waiting for cancelled tasks, with the `gather` bound to a name first."""

import asyncio


async def stop(task):
    task.cancel()
    drain = asyncio.gather(task, return_exceptions=True)
    try:
        await asyncio.shield(drain)
    except asyncio.CancelledError:
        await drain
        raise
