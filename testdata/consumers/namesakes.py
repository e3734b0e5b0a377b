"""`request.messages` is not the local list `messages`."""

from claude_agent_sdk import ClaudeSDKClient


async def chat(request, audit):
    audit(request.messages)
    messages = []
    async with ClaudeSDKClient() as client:
        async for message in client.receive_response():  # expect: ITL201
            messages.append(message)
    return len(messages)
