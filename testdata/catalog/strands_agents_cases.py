from strands import Agent
from strands.multiagent import GraphBuilder, Status, Swarm


async def flagged_strands_multiagent(agents):
    async for event in Swarm(agents).stream_async("task"):  # expect: ITL201
        print(event.get("node_id"))


async def quiet_strands_multiagent(builder: GraphBuilder):
    async for event in builder.build().stream_async("task"):
        if event["type"] == "multiagent_result" and event["result"].status == Status.FAILED:
            raise RuntimeError("failed")


async def a_single_agent_raises():
    async for event in Agent().stream_async("task"):
        print(event.get("data"))
