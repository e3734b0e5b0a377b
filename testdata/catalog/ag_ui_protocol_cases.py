from collections.abc import AsyncIterator

from ag_ui.core import BaseEvent, EventType


async def flagged_ag_ui_events(events: AsyncIterator[BaseEvent]):
    async for event in events:  # expect: ITL201
        if event.type == EventType.TEXT_MESSAGE_CONTENT:
            print(event.delta)


async def quiet_ag_ui_events(events: AsyncIterator[BaseEvent]):
    async for event in events:
        if event.type == EventType.RUN_ERROR:
            raise RuntimeError(event.message)
