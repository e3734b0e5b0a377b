from pydantic_ai import Agent
from pydantic_ai.ui.ag_ui import AGUIAdapter
from pydantic_ai.ui.vercel_ai import VercelAIAdapter
from pydantic_ai.ui.vercel_ai.response_types import ErrorChunk


async def flagged_pydantic_ai_ag_ui(adapter: AGUIAdapter):
    async for event in adapter.run_stream():  # expect: ITL201
        print(event.timestamp)


async def quiet_pydantic_ai_ag_ui(adapter: AGUIAdapter):
    async for event in adapter.run_stream():
        yield event


async def flagged_pydantic_ai_vercel(adapter: VercelAIAdapter):
    async for chunk in adapter.run_stream():  # expect: ITL201
        if chunk.type == "text-delta":
            print(chunk.delta)


async def quiet_pydantic_ai_vercel(adapter: VercelAIAdapter):
    async for chunk in adapter.run_stream():
        if isinstance(chunk, ErrorChunk):
            raise RuntimeError(chunk.error_text)


async def the_agent_itself_raises(agent: Agent):
    async for event in agent.run_stream_events("hi"):
        print(event.event_kind)
