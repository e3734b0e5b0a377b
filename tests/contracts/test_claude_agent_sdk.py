import asyncio
import json

import pytest
from claude_agent_sdk import ClaudeSDKClient, ResultMessage, Transport
from consumers import repaired

FAILED_TURN = {
    "type": "result",
    "subtype": "success",
    "is_error": True,
    "result": "API Error: overloaded",
    "duration_ms": 1,
    "duration_api_ms": 1,
    "num_turns": 1,
    "session_id": "s",
}


class FailingCli(Transport):
    """Stands in for the command-line program: accepts every control request, fails every turn."""

    async def connect(self):
        self.outbox = asyncio.Queue()

    async def write(self, data):
        request = json.loads(data)
        if request["type"] == "control_request":
            reply = {"subtype": "success", "request_id": request["request_id"], "response": {}}
            await self.outbox.put({"type": "control_response", "response": reply})
        else:
            await self.outbox.put(FAILED_TURN)

    async def read_messages(self):
        while True:
            yield await self.outbox.get()

    def is_ready(self):
        return True

    async def close(self):
        pass

    end_input = close


async def answer():
    async with ClaudeSDKClient(transport=FailingCli()) as client:
        await client.query("Dinner?")
        async for message in client.receive_response():
            if isinstance(message, ResultMessage) and message.subtype == "success":
                text = message.result
    return text


def test_an_api_error_passes_for_the_answer_until_the_loop_checks():
    assert asyncio.run(answer()) == "API Error: overloaded"
    with pytest.raises(RuntimeError, match="overloaded"):
        asyncio.run(repaired(answer, "ITL201")())
