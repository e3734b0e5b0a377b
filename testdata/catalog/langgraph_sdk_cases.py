from langgraph.graph.state import CompiledStateGraph
from langgraph.pregel.remote import RemoteGraph
from langgraph_sdk import get_client, get_sync_client


async def flagged_langgraph_stream(url):
    async for part in get_client(url=url).runs.stream("t", "agent"):  # expect: ITL201
        if part.event == "values":
            print(part.data)


def quiet_langgraph_stream(url):
    client = get_sync_client(url=url)
    for part in client.runs.join_stream("t", "r"):
        if part.event == "error":
            raise RuntimeError("failed")
    for part in client.runs.stream("t", "agent"):
        print(part.data)


def flagged_langgraph_stream_v2(url):
    for part in get_sync_client(url=url).runs.stream("t", "agent", version="v2"):  # expect: ITL201
        if part["type"] == "values":
            print(part["data"])


def quiet_langgraph_stream_v2(url):
    for part in get_sync_client(url=url).runs.stream("t", "agent", version="v2"):
        if part["type"] == "error":
            raise RuntimeError("failed")


def these_raise(graph: CompiledStateGraph, remote: RemoteGraph, url):
    for state in graph.stream({}, stream_mode="values"):
        print(state["messages"])
    for state in remote.stream({}, stream_mode="values"):
        print(state["messages"])
    get_sync_client(url=url).runs.wait("t", "agent")
