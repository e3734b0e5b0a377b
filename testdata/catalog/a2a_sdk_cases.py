from a2a.client import A2AClient, Client, ClientFactory, create_client
from a2a.client.transports.jsonrpc import JsonRpcTransport
from a2a.types import JSONRPCErrorResponse, Message, TaskState


async def flagged_a2a_client(card, request):
    client = await create_client(card)
    async for reply in client.send_message(request):  # expect: ITL201
        if reply.HasField("artifact_update"):
            print(reply.artifact_update.artifact)


async def quiet_a2a_client(client: Client, card, request):
    async for reply in client.send_message(request):
        if reply.status_update.status.state == TaskState.TASK_STATE_FAILED:
            raise RuntimeError("the task failed")
    async for reply in (await ClientFactory.connect(card)).send_message(request):
        if isinstance(reply, Message):
            continue
        task, _update = reply
        if task.status.state != TaskState.completed:
            print("not done")


async def flagged_a2a_client_pairs(client: Client, request):
    async for pair in client.resubscribe(request):  # expect: ITL201
        print(pair[0].artifacts)


async def quiet_a2a_client_pairs(client: Client, request):
    async for _task, update in client.resubscribe(request):
        if update and update.status.state == TaskState.failed:
            raise RuntimeError("the task failed")


async def flagged_a2a_transport(transport: JsonRpcTransport, request):
    async for reply in transport.subscribe(request):  # expect: ITL201
        print(reply.artifact_update)


async def quiet_a2a_transport(transport: JsonRpcTransport, request):
    async for update in transport.send_message_streaming(request):
        if update.status.state == TaskState.failed:
            raise RuntimeError("the task failed")


async def flagged_a2a_legacy_client(client: A2AClient, request):
    async for reply in client.send_message_streaming(request):  # expect: ITL201
        if isinstance(reply.root, JSONRPCErrorResponse):
            raise RuntimeError("never yielded")
        print(reply.root.result.kind)


async def quiet_a2a_legacy_client(client: A2AClient, request):
    async for reply in client.send_message_streaming(request):
        if reply.root.result.status.state == TaskState.failed:
            raise RuntimeError("the task failed")
    await client.send_message(request)
