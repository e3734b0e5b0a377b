"""Asking whether a name is in `locals()` passes nothing on."""

from claude_agent_sdk import AssistantMessage, ClaudeSDKClient


async def chat():
    try:
        async with ClaudeSDKClient() as client:
            async for message in client.receive_response():  # expect: ITL201
                if isinstance(message, AssistantMessage):
                    session = 1
    except Exception:
        print(session if "session" in locals() else None)
