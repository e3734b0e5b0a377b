from claude_agent_sdk import AssistantMessage, ClaudeSDKClient, ResultMessage, query


async def flagged_claude_response():
    async with ClaudeSDKClient() as client:
        async for message in client.receive_response():  # expect: ITL201
            if isinstance(message, ResultMessage):
                print(message.total_cost_usd)


async def quiet_claude_response(client: ClaudeSDKClient):
    async for message in client.receive_response():
        match message:
            case ResultMessage(is_error=True):
                raise RuntimeError("the turn failed")


async def flagged_claude_response_untyped(client):
    async for message in client.receive_response():  # expect: ITL201
        if isinstance(message, AssistantMessage):
            print(message.content)


def quiet_claude_response_untyped(socket):
    socket.receive_response()


async def flagged_claude_messages(client: ClaudeSDKClient):
    async for message in client.receive_messages():  # expect: ITL201
        if isinstance(message, ResultMessage):
            break


def quiet_claude_messages(queue):
    for message in queue.receive_messages():
        print(message.content)


async def flagged_claude_query():
    async for message in query(prompt="hi"):  # expect: ITL201
        if isinstance(message, ResultMessage):
            return message.result


async def quiet_claude_query():
    async for message in query(prompt="hi"):
        if isinstance(message, ResultMessage):
            print(message.result)
